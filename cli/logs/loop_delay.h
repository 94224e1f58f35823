#pragma once

#include <span>

#include "common/scenario/scenario.h"

namespace skewlab {

// Logs do not show the delay inside the loop, so the gate goes by the scenario's links to and from
// the controller. The setup's sample period must be known.
DelayRange stated_loop_delay(const Scenario& scenario);

// Where one clock stamped both logs, an input that seems to be stamped early acted late. This is
// that dead time in whole samples, or zero.
int dead_time_samples(std::span<const Learned> learned, double sample_period_s);

}  // namespace skewlab
