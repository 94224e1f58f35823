#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/reports/run_digests.h"
#include "common/math/closed_loop.h"
#include "monitor_node/scoring/box_score.h"

namespace skewlab {
namespace {

LinearSystem sampled_plant(const PlantModel& plant, double period_s) {
  LearningSetup sampled;
  sampled.sample_period_s = period_s;
  return system_for_objective(plant, sampled);
}

Json plant_json(const PlantModel& plant, double period_s) {
  const LinearSystem sampled = sampled_plant(plant, period_s);
  return {{"A", matrix_json(sampled.A)},
          {"B", matrix_json(sampled.B)},
          {"eta", std::vector(plant.eta.begin(), plant.eta.end())}};
}

// Long enough for the optimal loop's slowest mode to fall to 0.1%, and short enough to compute in
// the page without a pause.
Index response_steps(const Scenario& scenario, const RiccatiSolution& optimal, double period_s) {
  const LinearSystem sampled = sampled_plant(scenario.plant.model, period_s);
  const Matrix& K = optimal.solved ? optimal.K : scenario.controller.K;
  const double radius = loop_spectral_radius(sampled, K, scenario.controller.hold, {});
  const double settling = radius < 1 ? std::log(0.001) / std::log(radius) : 500;
  const double most = std::clamp(2e7 / static_cast<double>(sampled.A.size()), 50.0, 200'000.0);
  return std::lround(std::clamp(settling, 20.0, most));
}

}  // namespace

Json response_models(const Scenario& scenario) {
  const PlantModel& plant = scenario.plant.model;
  const double period_s = to_seconds(scenario.plant.sample_period);
  const Scorer scorer(plant, scenario.learner.setup);
  Json plants = Json::array({plant_json(plant, period_s)});
  if (scorer.nominal() && scorer.nominal()->solved) {
    PlantModel corner = plant;
    corner.eta = score_box(plant, scenario.learner.setup, scorer.nominal()->K).worst_eta;
    plants.push_back(plant_json(corner, period_s));
  }
  const Vector& given = scenario.plant.x0;
  const Vector x0 = given.isZero(0) ? Vector::Ones(given.size()) : given;
  return {{"x0", std::vector(x0.begin(), x0.end())},
          {"steps", response_steps(scenario, scorer.optimal(), period_s)},
          {"plants", std::move(plants)}};
}

}  // namespace skewlab
