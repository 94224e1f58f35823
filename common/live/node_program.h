// The `main` of plant_node, controller_node and learner_node.
#pragma once

#include <functional>
#include <memory>

#include "common/runtime/event_loop.h"
#include "common/scenario/scenario.h"

namespace skewlab {

// What a node is made from, once the monitor has set its process up.
struct NodeKit {
  EventLoop& loop;
  const TrueClock& true_clock;
  const Scenario& scenario;  // with blanks for whatever this node may not know
  std::uint64_t seed;
  bool record;
  std::int64_t trace_every;
  std::optional<Gain> deployed;
};

using NodeFactory = std::function<std::unique_ptr<Node>(const NodeKit&)>;

int run_node_program(int argc, char** argv, NodeId node, const std::string& description,
                     const NodeFactory& make);

}  // namespace skewlab
