// Writes scenarios so that reading them gives back the same values, bit for bit.
#pragma once

#include <string>

#include "common/scenario/scenario.h"

namespace skewlab {

// Self-contained, and with every default spelled out.
std::string scenario_yaml(const Scenario& scenario);

// One entry of `events` on one line, such as "{at: 30s, clock: controller, step: -250ms}".
std::string injection_yaml(const Injection& injection);

}  // namespace skewlab
