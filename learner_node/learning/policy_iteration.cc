#include "learner_node/learning/policy_iteration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Mispaired data can turn Newton's handful of steps into a slow, linear approach.
constexpr int most_policy_steps = 200;
// A stage of a robust problem starts near its solution, or is better cut in half.
constexpr int most_stage_steps = 20;
constexpr double least_stage = 1.0 / 8192;

// The iteration so far.
struct PolicyPath {
  Matrix K;  // with the disturbance's rows
  PolicyValue value;
  std::vector<Iterate> iterations;
};

enum class PathEnd { converged, out_of_steps, broke_down };

// The tolerance leaves room for the error of a learned P whose true value is singular.
bool bounds_a_cost(const Matrix& P) { return symmetric_eigenvalues(P)(0) >= -1e-7 * P.norm(); }

// Whether the last step changed nothing but round-off: it is tiny, or small and no longer
// shrinking.
bool has_settled(const PolicyPath& path, int steps) {
  const Iterate& last = path.iterations.back();
  const double size = last.K.norm();
  if (steps < 2) {
    return false;
  }
  const Iterate& before = path.iterations[path.iterations.size() - 2];
  return last.K_change <= 1e-10 * size || last.P_change <= 1e-14 * path.value.P.norm() ||
         (last.K_change <= 1e-7 * size && last.K_change >= before.K_change);
}

class PolicyIteration {
 public:
  PolicyIteration(const Objective& objective, const PolicyEvaluator& evaluate)
      : objective_(objective), evaluate_(evaluate), Q_(objective.Q) {
    if (const auto& uncertainty = objective.uncertainty) {
      disturbances_ = uncertainty->N.cols();
      Q_ += congruence(uncertainty->gamma * Matrix::Identity(disturbances_, disturbances_),
                       uncertainty->N.transpose());
    }
  }

  [[nodiscard]] PolicyPath start(const Matrix& first_K) const {
    PolicyPath path{Matrix::Zero(first_K.rows() + disturbances_, first_K.cols()), {}, {}};
    path.K.topRows(first_K.rows()) = first_K;
    path.value.P = Matrix::Zero(Q_.rows(), Q_.cols());
    return path;
  }

  // Iterates with L scaled by `reach`. That is the same as weighting w by -γ / reach², and at zero
  // it is plain LQR.
  PathEnd follow(PolicyPath& path, double reach) const {
    const Index m = objective_.R.rows();
    Matrix R = Matrix::Identity(m + disturbances_, m + disturbances_);
    R.topLeftCorner(m, m) = objective_.R;
    if (reach > 0) {
      R.diagonal().tail(disturbances_) *= -objective_.uncertainty->gamma / (reach * reach);
    }
    for (int step = 1; step <= (reach > 0 ? most_stage_steps : most_policy_steps); ++step) {
      std::optional<PolicyValue> value = evaluate_(path.K, Q_ + congruence(R, path.K));
      if (!value || (reach > 0 && !bounds_a_cost(value->P))) {
        return PathEnd::broke_down;
      }
      std::optional<Matrix> K = solve_linear(value->W3.size() > 0 ? R + value->W3 : R, value->W2);
      if (!K || !std::isfinite(K->norm() + value->P.norm())) {
        return PathEnd::broke_down;
      }
      if (reach == 0) {
        K->bottomRows(disturbances_).setZero();
      }
      path.iterations.push_back(
          {K->topRows(m), (*K - path.K).topRows(m).norm(), (value->P - path.value.P).norm()});
      const bool disturbance_settled =
          (*K - path.K).bottomRows(disturbances_).norm() <= 1e-6 * K->norm();
      path.K = std::move(*K);
      path.value = std::move(*value);
      if (disturbance_settled && has_settled(path, step)) {
        return PathEnd::converged;
      }
    }
    return PathEnd::out_of_steps;
  }

  // Lyapunov's test: a loop is stable if a positive cost has a positive value.
  [[nodiscard]] bool is_stabilising(const PolicyPath& path) const {
    const auto value = evaluate_(path.K, Matrix::Identity(Q_.rows(), Q_.cols()));
    return value && bounds_a_cost(value->P);
  }

  // With an indefinite weight the iteration converges only from nearby, so L grows in stages, each
  // starting from the last one's solution. Returns the reach of the last stage that was solved.
  double grow_uncertainty(PolicyPath& path) const {
    double reach = 0;
    for (double stage = 0.5; reach < 1 && stage >= least_stage;) {
      stage = std::min(stage, 1 - reach);
      PolicyPath trial = path;
      if (follow(trial, reach + stage) == PathEnd::converged && is_stabilising(trial)) {
        path = std::move(trial);
        reach += stage;
      } else {
        stage /= 2;
      }
    }
    return reach;
  }

 private:
  const Objective& objective_;
  const PolicyEvaluator& evaluate_;
  Matrix Q_;  // Q + γNNᵀ
  Index disturbances_ = 0;
};

Learned without_solution(std::string reason) {
  Learned learned;
  learned.status = Status::no_solution;
  learned.reason = std::move(reason);
  return learned;
}

}  // namespace

Learned iterate_policy(const Objective& objective, const Matrix& first_K,
                       const PolicyEvaluator& evaluate) {
  const PolicyIteration iteration(objective, evaluate);
  PolicyPath path = iteration.start(first_K);
  const PathEnd end = iteration.follow(path, 0);
  if (end == PathEnd::broke_down) {
    return without_solution(
        fmt::format("policy iteration broke down in step {}: its gain has no "
                    "finite value in these data",
                    path.iterations.size() + 1));
  }
  if (end == PathEnd::converged && objective.uncertainty) {
    if (!iteration.is_stabilising(path)) {
      return without_solution(
          "even without the uncertainty these data give no stabilising gain; they may be mispaired "
          "or noisy, or the behaviour gain may not stabilise the plant");
    }
    if (const double reach = iteration.grow_uncertainty(path); reach < 1) {
      return without_solution(fmt::format(
          "at gamma = {} these data have a robust solution only up to {:.1f}% of the uncertainty",
          objective.uncertainty->gamma, std::floor(1000 * reach) / 10));
    }
  }

  Learned learned;
  learned.status = end == PathEnd::converged ? Status::converged : Status::not_converged;
  if (end != PathEnd::converged) {
    learned.reason = fmt::format("the gain still moves by {:.3g} after {} iterations",
                                 path.iterations.back().K_change, path.iterations.size());
  }
  learned.K = path.iterations.back().K;
  learned.iterations = std::move(path.iterations);
  learned.P = std::move(path.value.P);
  if (objective.time == TimeDomain::discrete) {
    learned.W2 = std::move(path.value.W2);
    learned.W3 = std::move(path.value.W3);
  }
  return learned;
}

}  // namespace skewlab
