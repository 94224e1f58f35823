// The products of states and inputs that both papers regress on. None depends on the gain.
#pragma once

#include "learner_node/learning/nearest_pairing.h"

namespace skewlab {

// An equation covers one transition in discrete time, and one whole hold in continuous time. Its
// features come in four groups. A symmetric product lists its upper triangle column by column.
struct FeatureLayout {
  Index states = 0;
  Index inputs = 0;  // with the fictitious ones, if they were driven
  TimeDomain time = TimeDomain::discrete;
  double span = 1;  // of an equation: the hold's length T in seconds, or 1 in discrete time

  // xxᵀ - x⁺x⁺ᵀ, or -(x̄Δᵀ + Δx̄ᵀ)/T for a hold with the mean state x̄ and the change Δ.
  [[nodiscard]] Index drop_count() const { return states * (states + 1) / 2; }
  // xxᵀ, or x̄x̄ᵀ.
  [[nodiscard]] Index xx_count() const { return drop_count(); }
  // xuᵀ, or x̄uᵀ, column by column.
  [[nodiscard]] Index xu_count() const { return states * inputs; }
  // uuᵀ, in discrete time only.
  [[nodiscard]] Index uu_count() const {
    return time == TimeDomain::discrete ? inputs * (inputs + 1) / 2 : 0;
  }

  [[nodiscard]] Index xu_first() const { return drop_count() + xx_count(); }
  [[nodiscard]] Index uu_first() const { return xu_first() + xu_count(); }
  [[nodiscard]] Index count() const { return drop_count() + unknowns(); }
  // The entries of P, W₂ and W₃.
  [[nodiscard]] Index unknowns() const { return xx_count() + xu_count() + uu_count(); }
};

// The place of entry (i, j) in the list of a symmetric matrix's upper triangle.
constexpr Index triangle_place(Index i, Index j) {
  return i <= j ? j * (j + 1) / 2 + i : triangle_place(j, i);
}

// R = QᵀF, where F has a row of features per equation, and Q makes the first group upper
// triangular. Since ‖Fv‖ = ‖Rv‖, it stands for all the data in any least-squares problem, with no
// more rows than features. In continuous time every input of `pairing` must span the whole hold.
Matrix factor_features(const Recording& recording, const NearestPairing& pairing,
                       const FeatureLayout& layout);

}  // namespace skewlab
