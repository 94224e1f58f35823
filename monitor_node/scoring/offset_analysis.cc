#include "monitor_node/scoring/offset_analysis.h"

#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// The largest modulus of an eigenvalue.
double symmetric_norm(const Matrix& M) {
  const Vector values = symmetric_eigenvalues(M);
  return std::max(std::abs(values(0)), std::abs(values(values.size() - 1)));
}

// One sample in the direction of δ: A, or its inverse for a negative δ.
std::optional<Matrix> step_towards(const Matrix& A, Index delta) {
  return delta >= 0 ? A : solve_linear(A, Matrix::Identity(A.rows(), A.cols()));
}

// ‖A^δ - I‖ X + Σ ‖AⁱB‖ U, over 0 ≤ i < δ or δ ≤ i < 0. The paper takes the norm of the sum, which
// bounds the state's change only under a constant input.
std::optional<double> theorem1_measure(const LinearSystem& system, Index delta,
                                       const WindowFacts& facts) {
  constexpr Index longest_sum = 10'000;
  const auto step = step_towards(system.A, delta);
  if (!step || std::abs(delta) > longest_sum) {
    return std::nullopt;
  }
  Matrix response = delta >= 0 ? system.B : multiply(*step, system.B);
  double input_gain = 0;
  // The sum ends early once its terms have died away or overflowed.
  for (Index i = 0; i < std::abs(delta) && response.norm() > 1e-30 * input_gain; ++i) {
    input_gain += response.norm();
    response = multiply(*step, response);
  }
  Matrix change = power(*step, std::abs(delta));
  change.diagonal().array() -= 1;
  return if_finite(change.norm() * facts.state_bound + input_gain * facts.input_bound);
}

// ε₁ + ε₂ < xᵀ(Q + K̂ᵀRK̂)x for every unit x, at the last iterate. With P̂ > 0, which the paper
// takes for granted, that makes P̂ a Lyapunov function for K̂.
bool corollary1_holds(const LinearSystem& system, const Objective& objective,
                      const RiccatiSolution& optimal, const Learned& learned, double epsilon1) {
  const Matrix stage_cost = objective.Q + congruence(objective.R, learned.K);
  // A loop on the stability boundary can give equality, which round-off must not decide.
  const double round_off = 1e-12 * (optimal.P.norm() + stage_cost.norm());
  const double room = symmetric_eigenvalues(stage_cost)(0) - epsilon1 - round_off;
  if (!(room > 0) || !cholesky(learned.P)) {
    return false;
  }
  // The paper's V̂ + Q. For the optimum, V + Q is P itself.
  const Matrix backed_up =
      stage_cost + congruence(learned.P, system.A - multiply(system.B, learned.K));
  return symmetric_norm(optimal.P - backed_up) < room;
}

// The paper's ε̃, with |V*(x) - V̂(x perceived)| ≤ ε̃‖x‖² if there is no probe.
std::optional<double> theorem2_bound(const LinearSystem& system, const Matrix& behaviour_K,
                                     const Matrix& P, Index delta, double epsilon1) {
  const auto step = step_towards(system.A - multiply(system.B, behaviour_K), delta);
  if (!step) {
    return std::nullopt;
  }
  return if_finite(epsilon1 + symmetric_norm(P - congruence(P, power(*step, std::abs(delta)))));
}

}  // namespace

std::optional<double> learning_gap(const LinearSystem& system, TimeDomain time,
                                   const RiccatiSolution& optimal, const Learned& learned) {
  if (learned.P.size() == 0) {
    return std::nullopt;
  }
  const double P_gap = (learned.P - optimal.P).norm();
  if (time == TimeDomain::continuous) {
    return if_finite(std::hypot(P_gap, (learned.K - optimal.K).norm()));
  }
  if (learned.W2.size() == 0 || learned.W3.size() == 0) {
    return std::nullopt;
  }
  const Matrix BtP = multiply(system.B.transpose(), optimal.P);
  return if_finite(std::hypot(P_gap, (learned.W2 - multiply(BtP, system.A)).norm(),
                              (learned.W3 - multiply(BtP, system.B)).norm()));
}

OffsetAnalysis analyse_offset(const LinearSystem& system, const LearningSetup& setup,
                              const RiccatiSolution& optimal, const Learned& learned,
                              const WindowFacts& facts) {
  const Index delta = -Index{facts.offset_samples};
  OffsetAnalysis analysis;
  analysis.theorem1_measure = theorem1_measure(system, delta, facts);
  if (optimal.solved && learned.P.size() > 0) {
    const double epsilon1 = symmetric_norm(optimal.P - learned.P);
    analysis.corollary1_holds =
        corollary1_holds(system, setup.objective, optimal, learned, epsilon1);
    analysis.theorem2_bound = theorem2_bound(system, setup.behaviour_K, learned.P, delta, epsilon1);
  }
  return analysis;
}

}  // namespace skewlab
