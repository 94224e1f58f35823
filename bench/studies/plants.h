// The plants that the studies run on.
#pragma once

#include <string>
#include <vector>

#include "bench/studies/dice.h"
#include "common/math/problem.h"

namespace skewlab::studies {

struct Plant {
  std::string name;
  LinearSystem sampled;
  Objective objective;  // in discrete time
  double sample_period_s = 0.1;
  Vector state_units;  // the size of each state's start, and the unit of its noise
  Vector input_units;
};

// Those of tests/data/plants, sampled at their own periods.
const std::vector<Plant>& published_plants();

// Stable or not; dense, slow, stiff or singular; and one in three in units up to 10⁶ apart.
Plant random_plant(Dice& dice, Index states, Index inputs);

// A stabilising gain that is not the optimum. It is empty if there is none.
Matrix detuned_gain(const Plant& plant, Dice& dice);

// The trace of K's cost matrix, with each state in its own unit; infinite if the loop is unstable.
double cost_of(const Plant& plant, const Matrix& K);

}  // namespace skewlab::studies
