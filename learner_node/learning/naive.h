#pragma once

#include "common/math/learned.h"
#include "learner_node/learning/recording.h"

namespace skewlab {

// What the papers do: pairs each input with the state whose stamp is nearest, then runs their
// policy iteration from the behaviour gain. The result has not been through the gate.
Learned learn_naive(const Recording& recording, const LearningSetup& setup);

}  // namespace skewlab
