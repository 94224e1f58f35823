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

  // xxᵀ - x⁺x⁺ᵀ, or -(x̄Δᵀ + Δx̄ᵀ) for a hold with the mean state x̄ and the change Δ.
  [[nodiscard]] Index drop_count() const { return states * (states + 1) / 2; }
  // xxᵀ, or x̄x̄ᵀ.
  [[nodiscard]] Index xx_count() const { return drop_count(); }
  // xuᵀ, or x̄uᵀ, column by column.
  [[nodiscard]] Index xu_count() const { return states * inputs; }
  // uuᵀ, in discrete time only.
  [[nodiscard]] Index uu_count() const {
    return time == TimeDomain::discrete ? inputs * (inputs + 1) / 2 : 0;
  }

  [[nodiscard]] Index count() const { return drop_count() + unknowns(); }
  // The entries of P, W₂ and W₃.
  [[nodiscard]] Index unknowns() const { return xx_count() + xu_count() + uu_count(); }
};

// The place of entry (i, j) in the list of a symmetric matrix's upper triangle.
constexpr Index triangle_place(Index i, Index j) {
  return i <= j ? j * (j + 1) / 2 + i : triangle_place(j, i);
}

// The triangular factor R of the matrix F that has a row of features per equation. Since
// ‖Fv‖ = ‖Rv‖, it stands for all the data in any least-squares problem, in bounded memory. In
// continuous time every input of `pairing` must span the whole hold.
Matrix factor_features(const Recording& recording, const NearestPairing& pairing,
                       const FeatureLayout& layout);

}  // namespace skewlab
