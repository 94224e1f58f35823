#include "common/live/node_program.h"
#include "plant_node/plant_node.h"

int main(int argc, char** argv) {
  using namespace skewlab;
  return run_node_program(
      argc, argv, NodeId::plant, "The plant of a live run: physics, sensor and actuator.",
      [](const NodeKit& kit) {
        return std::make_unique<PlantNode>(kit.loop, kit.true_clock, kit.scenario.plant, kit.seed,
                                           kit.trace_every);
      });
}
