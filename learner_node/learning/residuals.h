// Measures pairs against a fitted model, in units of its noise.
#pragma once

#include "learner_node/learning/fit.h"

namespace skewlab {

// A wrong input shows only in the directions in which inputs move the state, so a pair's misfit is
// the squared distance there between what the transition needs and what the input supplies. For a
// right pair it is χ² with one degree of freedom per direction.
class Residuals {
 public:
  // With a `tolerance`, the noise counts as at least that share of what x leaves of x⁺.
  Residuals(const Streams& streams, const Fit& fit, double tolerance = 0);

  [[nodiscard]] Index directions() const { return directions_.cols(); }
  // The misfit that a right pair exceeds about once in ten thousand.
  [[nodiscard]] double limit() const;
  // How much an unrelated input adds to the misfit, on average.
  [[nodiscard]] double separation() const { return separation_; }

  // What each pair's transition needs, in a column.
  [[nodiscard]] Matrix needs(const Pairs& pairs) const;
  // What each of `count` slots supplies, in a column; NaN where the input is missing.
  [[nodiscard]] Matrix supplies(Index first_slot, Index count) const;

  // For each pair, how badly the model would predict it had it not been among the `fitted` ones;
  // above 1 is an outlier. The scale is that of a typical fitted pair, so that outliers among
  // those do not hide themselves.
  [[nodiscard]] Vector surprises(const Pairs& pairs, const Pairs& fitted) const;

 private:
  const Streams& streams_;
  bool tolerant_;
  Matrix inverse_;     // R⁻¹, which takes the table to orthonormal columns
  Matrix whitened_;    // takes a row (1, x, u, x⁺) to its residual, of unit covariance
  Matrix directions_;  // orthonormal, in the space of that residual
  double separation_;
  double spare_rows_;
  double inflation_;  // of the variance, for a pair that the model was not fitted to
};

}  // namespace skewlab
