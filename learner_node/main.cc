#include "common/live/node_program.h"
#include "learner_node/learner_node.h"

int main(int argc, char** argv) {
  using namespace skewlab;
  return run_node_program(
      argc, argv, NodeId::learner,
      "The learner of a live run: pairing, policy iteration and the gate.", [](const NodeKit& kit) {
        return std::make_unique<LearnerNode>(kit.loop, kit.scenario.learner, kit.record);
      });
}
