#include "learner_node/learning/aligned.h"

#include "common/math/linalg.h"
#include "common/math/lyapunov.h"
#include "common/math/riccati.h"
#include "common/math/stability.h"
#include "learner_node/learning/continuous_model.h"
#include "learner_node/learning/policy_iteration.h"

namespace skewlab {
namespace {

// Beyond this many states, each step of policy iteration costs as much as the doubling algorithm
// takes to finish.
constexpr Index most_states_to_iterate = 24;

Learned without_gain(std::string reason) {
  Learned learned;
  learned.status = Status::no_solution;
  learned.reason = std::move(reason);
  return learned;
}

// `model` has the controls alone.
Learned iterate_on(const LinearSystem& model, const Objective& objective, const Matrix& first_K) {
  Matrix B = model.B;
  if (const auto& uncertainty = objective.uncertainty) {
    B.conservativeResize(Eigen::NoChange, B.cols() + uncertainty->L.cols());
    B.rightCols(uncertainty->L.cols()) = uncertainty->L;
  }
  return iterate_policy(
      objective, first_K, [&](const Matrix& K, const Matrix& cost) -> std::optional<PolicyValue> {
        auto P = solve_lyapunov(objective.time, model.A - multiply(B, K), cost);
        if (!P) {
          return std::nullopt;
        }
        Matrix BtP = multiply(B.transpose(), *P);
        if (objective.time == TimeDomain::continuous) {
          return PolicyValue{std::move(*P), std::move(BtP), {}};
        }
        return PolicyValue{std::move(*P), multiply(BtP, model.A), symmetrised(multiply(BtP, B))};
      });
}

bool stabilises(const LinearSystem& model, TimeDomain time, const Matrix& K) {
  return stability_margin(time, eigenvalues(model.A - multiply(model.B, K))) > 1e-9;
}

Learned in_one_step(const LinearSystem& model, const LearningSetup& setup,
                    RiccatiSolution solution) {
  Learned learned;
  learned.status = Status::converged;
  learned.iterations.push_back(
      {solution.K, (solution.K - setup.behaviour_K).norm(), solution.P.norm()});
  if (setup.objective.time == TimeDomain::discrete) {
    learned.W2 = multiply(multiply(model.B.transpose(), solution.P), model.A);
    learned.W3 = congruence(solution.P, model.B);
  }
  learned.K = std::move(solution.K);
  learned.P = std::move(solution.P);
  return learned;
}

}  // namespace

Learned learn_aligned(const LinearSystem& sampled, const LearningSetup& setup) {
  const Objective& objective = setup.objective;
  std::optional<LinearSystem> model{{sampled.A, sampled.B.leftCols(objective.R.rows())}};
  if (objective.time == TimeDomain::continuous) {
    model = continuous_model(*model, setup.sample_period_s);
    if (!model) {
      return without_gain(
          "no continuous plant gives these samples; sample faster, or learn in discrete time");
    }
  }
  if (model->A.rows() <= most_states_to_iterate &&
      stabilises(*model, objective.time, setup.behaviour_K)) {
    Learned learned = iterate_on(*model, objective, setup.behaviour_K);
    if (learned.status == Status::converged) {
      return learned;
    }
  }
  RiccatiSolution solution = solve_riccati(*model, objective);
  if (!solution.solved) {
    return without_gain("for the plant that these data show, " + solution.reason);
  }
  return in_one_step(*model, setup, std::move(solution));
}

}  // namespace skewlab
