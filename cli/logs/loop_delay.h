#pragma once

#include "common/scenario/scenario.h"

namespace skewlab {

// Logs do not show the delay inside the loop, so the gate goes by the scenario's links to and from
// the controller. The setup's sample period must be known.
DelayRange stated_loop_delay(const Scenario& scenario);

}  // namespace skewlab
