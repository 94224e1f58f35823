// Reads the timing of a scenario: `clocks`, `links` and `events`.
#pragma once

#include "common/scenario/field.h"
#include "common/scenario/scenario.h"
#include "common/scenario/trace_file.h"

namespace skewlab {

// Fills in the scenario's clocks, synchronisation, links and events.
void read_network(const Field& root, TraceFiles& traces, Scenario& scenario);

// One entry of `events`. Without `at`, its time is zero.
Injection read_injection(const Field& event);

}  // namespace skewlab
