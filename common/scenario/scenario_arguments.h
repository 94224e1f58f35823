#pragma once

#include <string>
#include <vector>

#include "common/program/command.h"
#include "common/scenario/scenario_source.h"

namespace skewlab {

// The SCENARIO argument and --set, which most commands share.
struct ScenarioArguments {
  std::string scenario = "demo";
  std::vector<std::string> overrides;

  void add_to(Command command, bool required = false) {
    command.option("SCENARIO", scenario, "A file, or a name from `skewlab scenarios`", required);
    command.option("--set KEY=VALUE", overrides, "Override a key of the scenario; repeatable");
  }

  [[nodiscard]] ScenarioSource load() const { return ScenarioSource::load(scenario, overrides); }
};

}  // namespace skewlab
