#pragma once

#include "common/math/learned.h"
#include "learner_node/learning/streams.h"

namespace skewlab {

// The offset, drift and steps that the stamps of paired samples show. Steps before the state at
// position `first_new_state` have been reported already, and are left out.
Alignment estimate_clocks(const Streams& streams, const Pairs& pairs, double sample_period_s,
                          Index first_new_state);

}  // namespace skewlab
