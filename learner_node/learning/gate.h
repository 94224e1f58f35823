// Decides from the data alone whether a gain is safe to deploy.
#pragma once

#include <string>

#include "learner_node/learning/plant_estimate.h"

namespace skewlab {

struct Verdict {
  bool accepted = false;
  std::string reason;
};

// Accepts K if it stabilises every model that the estimate leaves plausible, in the loop as it
// runs: sampled, held, and under each delay of the range.
Verdict judge_gain(const PlantEstimate& estimate, const Matrix& K, int hold, DelayRange delay);

}  // namespace skewlab
