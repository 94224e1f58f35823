// A node's process in a live run: it joins, runs its node, rejoins after a break, and stops.
#pragma once

#include "common/live/address.h"
#include "common/live/node_program.h"

namespace skewlab {

struct NodePlace {
  Address monitor;
  int port = 0;                           // for UDP; 0 is any
  PerNode<std::optional<Address>> peers;  // in place of what the monitor says
  std::string alive_file;
};

// Ends the process when the run has ended, or after SIGINT or SIGTERM.
[[noreturn]] void take_part(NodeId node, const NodePlace& place, const NodeFactory& make);

}  // namespace skewlab
