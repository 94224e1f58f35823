// The papers' policy evaluation: one least-squares problem in the entries of P, W₂ and W₃. With
// S = Q + KᵀRK, each transition in discrete time gives
//
//   xᵀPx - x⁺ᵀPx⁺ + 2(u + Kx)ᵀW₂x + (u - Kx)ᵀW₃(u + Kx) = xᵀSx,
//
// and each hold in continuous time, of length T, with the mean state x̄ and the change Δ, gives
//
//   -2x̄ᵀPΔ/T + 2(u + Kx̄)ᵀW₂x̄ = x̄ᵀSx̄.
//
// The second paper integrates the products themselves. Their quadrature errors fit no linear plant,
// and the regression amplifies them. An error in x̄ only moves the plant by as much.
#pragma once

#include "learner_node/learning/policy_iteration.h"
#include "learner_node/learning/quadratic_features.h"

namespace skewlab {

class BellmanRegression {
 public:
  // `factor` is from factor_features, with a row per unknown or more. `undriven_L` has the columns
  // of L if the data hold no fictitious input for them, and else no columns.
  BellmanRegression(const FeatureLayout& layout, Matrix factor, Matrix undriven_L);

  // A PolicyEvaluator.
  std::optional<PolicyValue> evaluate(const Matrix& K, const Matrix& cost);

  // Whether the first evaluation found that the data do not determine the unknowns.
  [[nodiscard]] bool rank_deficient() const { return rank_deficient_.value_or(false); }

 private:
  [[nodiscard]] auto xx(Index i, Index j) const {
    return factor_.col(layout_.drop_count() + triangle_place(i, j));
  }
  [[nodiscard]] Matrix times_state(const Matrix& weights, Index j) const;
  void fill_gain_columns(const Matrix& K, const Matrix& cost);
  void factor_regression(const Matrix& K);
  [[nodiscard]] Vector uncancelled_norms(const Matrix& K) const;
  [[nodiscard]] PolicyValue unpack(const Matrix& unknowns) const;

  FeatureLayout layout_;
  Matrix factor_;
  Matrix undriven_L_;
  Matrix gain_columns_;  // those of W₂ and W₃, then the right side
  Matrix triangle_;      // of the whole regression: a row per unknown, the right side last
  std::optional<bool> rank_deficient_;
};

}  // namespace skewlab
