#include "monitor_node/live/blinding.h"

#include <gtest/gtest.h>

#include "common/scenario/scenario_source.h"
#include "common/scenario/scenario_writer.h"

namespace skewlab {
namespace {

std::string told_to(NodeId node, const std::vector<std::string>& overrides) {
  return scenario_yaml(blinded(ScenarioSource::load("one-spring", overrides).resolve(), node));
}

TEST(Blinding, NothingSecretChangesWhatTheLearnersProcessIsTold) {
  for (const std::string secret :
       {"plant.A.0.0=-0.3", "plant.B.1.0=2", "plant.x0=4", "plant.eta=0.3", "plant.process_noise=1",
        "plant.measurement_noise=1", "seed=9", "name=hint", "controller.probe={bias: 2}",
        "clocks.controller.offset=1s", "clocks.plant.drift=9ppm", "clocks.controller.sync=true",
        "links.controller-learner.delay=1s", "events=[{at: 1s, clock: plant, step: 1s}]"}) {
    EXPECT_EQ(told_to(NodeId::learner, {secret}), told_to(NodeId::learner, {})) << secret;
  }
}

TEST(Blinding, EveryNodeCanReadItsPartOfEveryBuiltInScenario) {
  for (const EmbeddedFile& file : builtin_scenarios()) {
    const Scenario whole = ScenarioSource::load(std::string(builtin_name(file))).resolve();
    for (const NodeId node : loop_nodes) {
      const std::string part = scenario_yaml(blinded(whole, node));
      EXPECT_EQ(scenario_yaml(ScenarioSource::parse(part, "part").resolve()), part);
    }
  }
}

}  // namespace
}  // namespace skewlab
