#pragma once

#include "common/math/learned.h"
#include "common/math/problem.h"

namespace skewlab {

// Policy iteration on the Bellman identity between any two samples, which regression turns into a
// Lyapunov equation in `sampled`. The result has not been through the gate.
Learned learn_aligned(const LinearSystem& sampled, const LearningSetup& setup);

}  // namespace skewlab
