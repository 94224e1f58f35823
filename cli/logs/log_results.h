// What `learn` prints.
#pragma once

#include <span>

#include "cli/logs/log_pair.h"
#include "common/math/learned.h"

namespace skewlab {

struct LogResults {
  const LogPair& logs;  // for their names and counts; the samples are in `recording`
  const Recording& recording;
  const LearningSetup& setup;
  std::span<const Learned> learned;
};

void print_log_results(const LogResults& results);
void print_log_results_json(const LogResults& results);

}  // namespace skewlab
