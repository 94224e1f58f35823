#pragma once

#include "monitor_node/live_arguments.h"

namespace skewlab {

struct MonitorArguments {
  LiveArguments live;
  std::string runs;  // a folder in which each run gets a folder of its own
  std::string nodes{loopback};
  int nodes_descriptor = -1;
  bool fresh = false;
};

// Returns when the run has ended and is on record.
void run_monitor(const MonitorArguments& arguments);

}  // namespace skewlab
