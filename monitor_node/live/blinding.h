#pragma once

#include "common/scenario/scenario.h"

namespace skewlab {

// The scenario as one node's process gets it. Only the plant's has the model, only the controller's
// the probe, and each has only its own clock, the links that leave it, and their events. The seed
// is zero.
Scenario blinded(Scenario scenario, NodeId node);

}  // namespace skewlab
