#include "bench/studies/plants.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "common/math/discretise.h"
#include "common/math/linalg.h"
#include "common/math/lyapunov.h"
#include "common/math/riccati.h"

namespace skewlab::studies {
namespace {

Matrix matrix_from(const nlohmann::json& rows) {
  Matrix M(rows.size(), rows.at(0).size());
  for (Index i = 0; i < M.rows(); ++i) {
    for (Index j = 0; j < M.cols(); ++j) {
      M(i, j) = rows.at(i).at(j);
    }
  }
  return M;
}

Plant read_plant(const std::filesystem::path& path) {
  const auto json = nlohmann::json::parse(std::ifstream(path));
  const LinearSystem system{matrix_from(json.at("A")), matrix_from(json.at("B"))};
  const double period_s = json.at("sample_time");
  return {json.at("name"),
          json.at("time") == "continuous" ? discretise(system, period_s) : system,
          {TimeDomain::discrete, matrix_from(json.at("Q")), matrix_from(json.at("R")), {}},
          period_s,
          Vector::Ones(system.A.rows()),
          Vector::Ones(system.B.cols())};
}

Vector random_units(Dice& dice, Index count, double widest) {
  Vector units(count);
  for (double& unit : units) {
    unit = dice.log_uniform(1 / widest, widest);
  }
  return units;
}

}  // namespace

const std::vector<Plant>& published_plants() {
  static const std::vector<Plant> plants = [] {
    std::vector<Plant> all;
    for (const auto& entry : std::filesystem::directory_iterator(SKEWLAB_PLANTS_DIR)) {
      all.push_back(read_plant(entry.path()));
    }
    std::ranges::sort(all, {}, &Plant::name);
    return all;
  }();
  return plants;
}

Plant random_plant(Dice& dice, Index states, Index inputs) {
  Plant plant;
  plant.name = dice.one_of({"dense", "dense", "dense", "slow", "slow", "stiff", "singular"});
  Matrix A = dice.normal(states, states);
  Matrix B = dice.normal(states, inputs);
  if (plant.name == "slow") {
    plant.sampled = discretise({A / std::sqrt(states), B}, dice.log_uniform(0.02, 0.3));
  } else if (plant.name == "stiff") {
    const Vector speeds = random_units(dice, states, 30);
    A = 0.5 * A / std::sqrt(states) - Matrix::Identity(states, states);
    plant.sampled = discretise({speeds.asDiagonal() * A, speeds.asDiagonal() * B}, 0.3);
  } else {
    if (plant.name == "singular" && states > 1) {
      A.row(0).setZero();  // the first state is the input, one sample late
    }
    plant.sampled = {A * dice.uniform(0.5, 1.3) / spectral_radius(A), B};
  }
  const double widest = dice.one_of({1.0, 1.0, 1e3});
  plant.state_units = random_units(dice, states, widest);
  plant.input_units = random_units(dice, inputs, widest);
  const Vector per_state = plant.state_units.cwiseInverse();
  const Vector per_input = plant.input_units.cwiseInverse();
  plant.sampled.A = plant.state_units.asDiagonal() * plant.sampled.A * per_state.asDiagonal();
  plant.sampled.B = plant.state_units.asDiagonal() * plant.sampled.B * per_input.asDiagonal();
  plant.objective.Q = per_state.cwiseAbs2().asDiagonal();
  plant.objective.R = (dice.log_uniform(0.1, 10) * per_input.cwiseAbs2()).asDiagonal();
  return plant;
}

Matrix detuned_gain(const Plant& plant, Dice& dice) {
  if (spectral_radius(plant.sampled.A) < 0.999 && dice.chance(0.5)) {
    return Matrix::Zero(plant.sampled.B.cols(), plant.sampled.A.rows());
  }
  Objective other = plant.objective;
  other.R *= dice.one_of({0.1, 10.0, 30.0});
  return solve_riccati(plant.sampled, other).K;
}

double cost_of(const Plant& plant, const Matrix& K) {
  const auto P = K.size() > 0 ? cost_matrix(plant.sampled, plant.objective, K) : std::nullopt;
  return P ? P->diagonal().dot(plant.state_units.cwiseAbs2()) : infinity;
}

}  // namespace skewlab::studies
