#include "common/live/node_program.h"

#include <fmt/format.h>

#include "common/live/node_process.h"
#include "common/program/command.h"

namespace skewlab {
namespace {

struct NodeArguments {
  std::string monitor{loopback};
  std::optional<std::string> port;
  PerNode<std::optional<std::string>> peers;
  std::string alive_file;
};

std::string option_for(NodeId node) { return fmt::format("--{}", name(node)); }

NodePlace place_from(const NodeArguments& arguments) {
  NodePlace place{.monitor = parse_address(arguments.monitor, "--monitor", default_node_port()),
                  .port = arguments.port ? parse_port(*arguments.port, "--port") : 0,
                  .peers = {},
                  .alive_file = arguments.alive_file};
  for (const NodeId peer : loop_nodes) {
    if (const std::optional<std::string>& given = arguments.peers[slot(peer)]) {
      place.peers[slot(peer)] = parse_address(*given, option_for(peer));
    }
  }
  return place;
}

}  // namespace

int run_node_program(int argc, char** argv, NodeId node, const std::string& description,
                     const NodeFactory& make) {
  const std::string program = fmt::format("{}_node", name(node));
  NodeArguments arguments;
  return run_program(argc, argv, program, description, [&](Command command) {
    command.option("--monitor HOST[:PORT]", arguments.monitor,
                   "Where the monitor listens for nodes (default: 127.0.0.1, SKEWLAB_PORT + 1)");
    command.option("--port PORT", arguments.port, "This node's UDP port (default: any free one)");
    for (const NodeId peer : loop_nodes) {
      if (peer != node) {
        command.option(
            option_for(peer) + " HOST:PORT", arguments.peers[slot(peer)],
            fmt::format("Send to the {} here (default: where the monitor sees it)", name(peer)));
      }
    }
    command.option("--alive-file FILE", arguments.alive_file,
                   "Touch this file every second while connected, for a health check");
    command.examples(fmt::format("  {0}\n  {0} --monitor lab-server:8471 --port 9000", program));
    command.action([&]() -> int { take_part(node, place_from(arguments), make); });
  });
}

}  // namespace skewlab
