#include "common/live/node_program.h"
#include "controller_node/controller_node.h"

int main(int argc, char** argv) {
  using namespace skewlab;
  return run_node_program(argc, argv, NodeId::controller,
                          "The controller of a live run: feedback and probing.",
                          [](const NodeKit& kit) {
                            return std::make_unique<ControllerNode>(
                                kit.loop, kit.scenario.controller, kit.seed, kit.deployed);
                          });
}
