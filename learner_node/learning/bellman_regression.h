// The papers' policy evaluation: one least-squares problem in the entries of P, W₂ and W₃. With
// S = Q + KᵀRK, each transition in discrete time gives
//
//   xᵀPx - x⁺ᵀPx⁺ + 2(u + Kx)ᵀW₂x + (u - Kx)ᵀW₃(u + Kx) = xᵀSx,
//
// and each hold in continuous time, of length T, with the mean state x̄ and the change Δ, gives
//
//   -2x̄ᵀPΔ + 2T(u + Kx̄)ᵀW₂x̄ = T x̄ᵀSx̄.
//
// The second paper integrates the products themselves. Their quadrature errors fit no linear plant,
// and the regression amplifies them. An error in x̄ only moves the plant by as much.
#pragma once

#include "learner_node/learning/policy_iteration.h"
#include "learner_node/learning/quadratic_features.h"

namespace skewlab {

class BellmanRegression {
 public:
  // `factor` is from factor_features, with a row per unknown or more. An equation lasts `span`:
  // seconds in continuous time, else 1. `undriven_L` has the columns of L if the data hold no
  // fictitious input for them, and else no columns.
  BellmanRegression(const FeatureLayout& layout, const Matrix& factor, double span,
                    Matrix undriven_L);

  // A PolicyEvaluator.
  std::optional<PolicyValue> evaluate(const Matrix& K, const Matrix& cost);

  // Whether the first evaluation found that the data do not determine the unknowns.
  [[nodiscard]] bool rank_deficient() const { return rank_deficient_.value_or(false); }

 private:
  [[nodiscard]] Matrix gain_columns(const Matrix& K, const Matrix& Kxx, const Matrix& cost) const;
  [[nodiscard]] Matrix triangularise(const Matrix& Kxx, const Matrix& columns) const;
  [[nodiscard]] Vector uncancelled_norms(const Matrix& K) const;
  [[nodiscard]] PolicyValue unpack(const Matrix& unknowns) const;

  FeatureLayout layout_;
  double span_;
  Matrix undriven_L_;
  // The factor's columns by group. The last three are multiplied by the span.
  Matrix drop_;
  Matrix xx_;  // column i stacks the features x_i·x_j for every j, so that K applies in one product
  Matrix xu_;
  Matrix uu_;
  std::optional<bool> rank_deficient_;
};

}  // namespace skewlab
