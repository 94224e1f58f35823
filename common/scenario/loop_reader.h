// Reads the control problem: `plant`, `cost`, `uncertainty`, `controller` and `learner`.
#pragma once

#include <optional>

#include "common/scenario/field.h"
#include "common/scenario/scenario.h"

namespace skewlab {

// The numbers of columns in a pair of logs, which stand in for the plant's matrices.
struct LogShape {
  Index states = 0;
  Index input_columns = 0;
};

// Fills in the scenario's plant, controller and learner.
void read_loop(const Field& root, const std::optional<LogShape>& logs, Scenario& scenario);

}  // namespace skewlab
