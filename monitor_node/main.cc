#include "monitor_node/live/monitor_process.h"

int main(int argc, char** argv) {
  using namespace skewlab;
  MonitorArguments arguments;
  return run_program(
      argc, argv, "monitor_node",
      "The monitor of a live run: it sets the nodes up, scores and records what they do, and "
      "serves the dashboard on port SKEWLAB_PORT (default 8470).",
      [&](Command command) {
        arguments.live.add_to(command);
        command.option("--runs DIR", arguments.runs,
                       "Record the run in a new folder inside DIR, named by the time");
        command.option("--nodes ADDRESS[:PORT]", arguments.nodes,
                       "Listen for nodes here, on a network that you trust (default: 127.0.0.1, "
                       "SKEWLAB_PORT + 1)");
        command.option("--nodes-fd N", arguments.nodes_descriptor,
                       "Listen for nodes on this inherited socket instead");
        command.flag("--new", arguments.fresh,
                     "Begin a new run, even if the same command was killed a moment ago");
        command.examples(
            "  monitor_node demo --out my-run\n"
            "  monitor_node my-plant.yaml --nodes 0.0.0.0 --listen 0.0.0.0");
        command.action([&] {
          run_monitor(arguments);
          return 0;
        });
      });
}
