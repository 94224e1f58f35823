// The least-squares fit of x⁺ = c + Ax + Bu under one pairing, and how much it speaks for it.
#pragma once

#include "learner_node/learning/streams.h"

namespace skewlab {

// A residual below this share of the data is round-off.
constexpr double exact_tolerance = 1e-11;

struct Fit {
  Fit(const Streams& streams, std::span<const Pair> pairs);

  Layout layout;
  Moments moments;

  // The rows that are left over once the unknowns of one state's equation are fixed.
  [[nodiscard]] double spare_rows() const;
  // The logarithm of the determinant of the residual's covariance.
  [[nodiscard]] double log_noise() const;
  // The same for what the state leaves of the input.
  [[nodiscard]] double log_probe() const;
  // Whether the model fits to round-off, and would not without the inputs.
  [[nodiscard]] bool exact() const;
  // Whether some input is, to round-off, a function of the state.
  [[nodiscard]] bool unprobed() const;
  // Whether some input is mostly a function of the state.
  [[nodiscard]] bool follows_state() const;
};

// The distance between two fits' coefficients, in the standard errors of the first, along the
// direction in which it is largest.
double distance_between(const Fit& fit, const Fit& other);

// How much one group of columns tells about another, weighed against chance.
struct Evidence {
  double information = 0;  // per row, beyond what unrelated columns would show
  double rows = 0;         // the effective number; zero if there are too few to tell anything
  double degrees = 0;      // of the χ² distribution that chance would give
  Index pairs = 0;

  // Whether chance gives as much only `z` standard deviations out.
  [[nodiscard]] bool significant(double z) const;
  // A lower confidence bound on the information, to rank pairings of unlike length.
  [[nodiscard]] double strength() const;
};

// What `source` tells about the `targets` that follow it, given all columns before it.
Evidence evidence(const Moments& moments, Columns source, Columns targets);

// What the inputs tell about the next state.
inline Evidence evidence(const Fit& fit) {
  return evidence(fit.moments, fit.layout.u, fit.layout.next);
}

// The same, given the state before as well. Under measurement noise an earlier input tells where
// the state really was, and so seems to act on it; the state before tells that too.
Evidence evidence_given_past(const Streams& streams, const Pairs& pairs);

// Inputs that explain this many times the noise's variance do more than that could.
constexpr double plain_signal_to_noise = 30;

}  // namespace skewlab
