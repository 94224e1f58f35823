// The two logs that `learn` is given, and the timing that they show.
#pragma once

#include <string>

#include "common/csv/log.h"
#include "learner_node/learning/recording.h"

namespace skewlab {

struct LogSource {
  std::string path;
  LogSelection selection;
};

struct LogPair {
  Log states;
  Log inputs;
  bool one_clock = false;  // both take their stamps from one column of one file
};

// The two may be one file.
LogPair read_log_pair(const LogSource& states, const LogSource& inputs);

// Fills in the setup's sample period and hold from the stamps where they are zero, and refuses
// values that the stamps contradict. An input that is logged again while it is held is thinned to
// one row for each command.
void settle_timing(LogPair& logs, LearningSetup& setup);

// Moves the samples out of the log.
Series take_series(Log& log);

}  // namespace skewlab
