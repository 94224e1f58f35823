#pragma once

#include "common/live/address.h"
#include "common/scenario/scenario_arguments.h"
#include "monitor_node/output_arguments.h"

namespace skewlab {

// What `skewlab run` and the monitor are both told about a live run.
struct LiveArguments {
  ScenarioArguments scenario;
  OutputArguments output;
  std::optional<std::string> speed;
  std::string listen{loopback};

  void add_to(Command command) {
    scenario.add_to(command);
    output.add_to(command);
    command.option("--speed X", speed, "Run at X times real time");
    command.option("--listen ADDRESS", listen,
                   "Serve the dashboard and the API here; anywhere but on loopback they need a "
                   "token (default: 127.0.0.1)");
  }

  [[nodiscard]] Scenario resolve() const {
    ScenarioSource source = scenario.load();
    if (speed) {
      source.set("speed", *speed, "--speed");
    }
    return source.resolve();
  }
};

}  // namespace skewlab
