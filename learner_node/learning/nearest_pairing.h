// Pairing by stamps alone, which is right only while the two clocks agree.
#pragma once

#include <vector>

#include "learner_node/learning/recording.h"

namespace skewlab {

// One input and the unbroken run of states that it is taken to have driven.
struct HeldInput {
  Index input = 0;        // its column in the recording's inputs
  Index first = 0;        // the place in `NearestPairing::states` of the state that it answers
  Index transitions = 0;  // `hold`, unless a lost state or the next input cuts it short
};

struct NearestPairing {
  std::vector<Index> states;  // columns of the recording's states, by stamp and without repeats
  std::vector<HeldInput> inputs;
};

// Gives each input to the state whose stamp is nearest, if that is within half a sample period.
// Two states are consecutive if the gap between their stamps rounds to one period.
NearestPairing pair_by_nearest_stamp(const Recording& recording, double sample_period_s, int hold);

}  // namespace skewlab
