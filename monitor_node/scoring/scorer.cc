#include "monitor_node/scoring/scorer.h"

#include <cmath>

#include "common/math/closed_loop.h"
#include "common/math/discretise.h"
#include "common/math/lyapunov.h"
#include "monitor_node/scoring/box_score.h"
#include "monitor_node/scoring/offset_analysis.h"

namespace skewlab {
namespace {

// Nothing where the reference is missing, or is zero and so gives no scale.
std::optional<double> relative_to(std::optional<double> value, std::optional<double> reference) {
  if (!value || !reference || !std::isfinite(*value / *reference)) {
    return std::nullopt;
  }
  return *value / *reference;
}

std::optional<double> cost_trace(const LinearSystem& system, const Objective& objective,
                                 const Matrix& K) {
  const auto P = cost_matrix(system, objective, K);
  return P ? std::optional(P->trace()) : std::nullopt;
}

LinearSystem over_one_sample(const PlantModel& plant, double sample_period_s) {
  return plant.time == TimeDomain::continuous ? discretise(plant.actual(), sample_period_s)
                                              : plant.actual();
}

}  // namespace

LinearSystem system_for_objective(const PlantModel& plant, const LearningSetup& setup) {
  return setup.objective.time == TimeDomain::discrete
             ? over_one_sample(plant, setup.sample_period_s)
             : plant.actual();
}

Scorer::Scorer(PlantModel plant, LearningSetup setup)
    : plant_(std::move(plant)),
      setup_(std::move(setup)),
      system_(system_for_objective(plant_, setup_)),
      optimal_(solve_riccati(system_, setup_.objective)) {
  if (optimal_.solved) {
    // The robust P is only a bound on the cost.
    optimal_cost_ = setup_.objective.uncertainty ? cost_trace(system_, setup_.objective, optimal_.K)
                                                 : optimal_.P.trace();
  }
  if (plant_.uncertainty) {
    PlantModel centre = plant_;
    centre.eta.setZero();
    Objective plain = setup_.objective;
    plain.uncertainty.reset();
    nominal_ = solve_riccati(system_for_objective(centre, setup_), plain);
    if (nominal_->solved) {
      nominal_box_ = score_box(plant_, setup_, nominal_->K);
    }
  }
}

double Scorer::spectral_radius(const Matrix& K, DelayRange delay) const {
  return loop_spectral_radius(setup_.objective.time == TimeDomain::discrete
                                  ? system_
                                  : discretise(system_, setup_.sample_period_s),
                              K, setup_.hold, delay);
}

std::optional<BoxComparison> Scorer::compare_over_box(const Matrix& K) const {
  if (!plant_.uncertainty) {
    return std::nullopt;
  }
  return BoxComparison{nominal_box_, score_box(plant_, setup_, K)};
}

std::optional<Truth> Scorer::score(const Learned& learned, const WindowFacts& facts) const {
  const Matrix& K = learned.K;
  if (K.size() == 0) {
    return std::nullopt;
  }
  const Objective& objective = setup_.objective;
  const bool discrete = objective.time == TimeDomain::discrete;
  Truth truth;
  truth.spectral_radius = spectral_radius(K, facts.loop_delay);
  truth.stable = truth.spectral_radius < 1;
  if (truth.stable && optimal_cost_) {
    truth.cost_ratio = relative_to(cost_trace(system_, objective, K), optimal_cost_);
    if (discrete) {
      const int delay = facts.loop_delay.most;
      truth.loop_cost_ratio =
          setup_.hold == 1 && delay == 0
              ? truth.cost_ratio
              : relative_to(loop_cost(system_, objective, K, setup_.hold, delay), optimal_cost_);
    }
  }
  if (optimal_.solved) {
    truth.gain_error = relative_to((K - optimal_.K).norm(), optimal_.K.norm());
    truth.learning_gap = learning_gap(system_, objective.time, optimal_, learned);
  }
  if (discrete) {
    truth.analysis = analyse_offset(system_, setup_, optimal_, learned, facts);
  }
  truth.box = compare_over_box(K);
  return truth;
}

}  // namespace skewlab
