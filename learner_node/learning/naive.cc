#include "learner_node/learning/naive.h"

#include <fmt/core.h>

#include <cmath>

#include "learner_node/learning/bellman_regression.h"

namespace skewlab {
namespace {

// About 90 states. The regression's memory grows as the square of this, to 2 GB here.
constexpr Index most_regression_unknowns = 5000;

Learned without_regression(Status status, std::string reason) {
  Learned learned;
  learned.status = status;
  learned.reason = std::move(reason);
  return learned;
}

Learned regress(const Recording& recording, const LearningSetup& setup,
                const NearestPairing& pairing, Index transitions) {
  const Objective& objective = setup.objective;
  const bool discrete = objective.time == TimeDomain::discrete;
  const auto& uncertainty = objective.uncertainty;
  const bool excite = uncertainty && uncertainty->excite;
  const FeatureLayout layout{objective.Q.rows(),
                             objective.R.rows() + (excite ? uncertainty->L.cols() : 0),
                             objective.time, discrete ? 1 : setup.hold * setup.sample_period_s};

  const Index needed = layout.unknowns() * (discrete ? 1 : setup.hold);
  if (transitions < needed) {
    return without_regression(
        Status::insufficient_data,
        fmt::format("{} transitions have an input stamped near them, and the regression needs {}",
                    transitions, needed));
  }
  if (layout.unknowns() > most_regression_unknowns) {
    return without_regression(
        Status::no_solution,
        fmt::format("the regression would have {} unknowns, and its limit is {}; use `aligned`",
                    layout.unknowns(), most_regression_unknowns));
  }
  Matrix factor = factor_features(recording, pairing, layout);
  if (!std::isfinite(factor.squaredNorm())) {
    return without_regression(
        Status::not_exciting,
        "the samples are too large to regress on; the plant may be diverging");
  }

  BellmanRegression regression(layout, std::move(factor),
                               uncertainty && !excite ? uncertainty->L : Matrix());
  Learned learned = iterate_policy(
      objective, setup.behaviour_K,
      [&](const Matrix& K, const Matrix& cost) { return regression.evaluate(K, cost); });
  if (regression.rank_deficient()) {
    return without_regression(
        Status::not_exciting,
        fmt::format("the data do not determine the regression's {} unknowns: it needs a probe that "
                    "excites every mode, and a behaviour gain that stabilises the plant",
                    layout.unknowns()));
  }
  return learned;
}

}  // namespace

Learned learn_naive(const Recording& recording, const LearningSetup& setup) {
  NearestPairing pairing = pair_by_nearest_stamp(recording, setup.sample_period_s, setup.hold);
  if (setup.objective.time == TimeDomain::continuous) {
    // A hold that is cut short would need a cruder rule, whose error would swamp the others'.
    std::erase_if(pairing.inputs,
                  [&](const HeldInput& held) { return held.transitions < setup.hold; });
  }
  Index transitions = 0;
  for (const HeldInput& held : pairing.inputs) {
    transitions += held.transitions;
  }
  Learned learned = regress(recording, setup, pairing, transitions);
  learned.method = Method::naive;
  learned.transitions = static_cast<int>(transitions);
  return learned;
}

}  // namespace skewlab
