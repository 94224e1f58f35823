#include "monitor_node/live/blinding.h"

#include "common/runtime/host.h"

namespace skewlab {

Scenario blinded(Scenario scenario, NodeId node) {
  scenario.name = name(node);
  scenario.description.clear();
  scenario.seed = 0;
  if (node != NodeId::plant) {
    PlantSettings& plant = scenario.plant;
    plant.model.nominal.A.setZero();
    plant.model.nominal.B.setZero();
    for (Vector* secret :
         {&plant.model.eta, &plant.x0, &plant.process_noise, &plant.measurement_noise}) {
      secret->setZero();
    }
  }
  if (node != NodeId::controller) {
    ProbeSettings& probe = scenario.controller.probe;
    probe = {Vector::Zero(probe.gaussian.size()), Vector::Zero(probe.bias.size()), {}, {}};
  }
  for (const NodeId other : loop_nodes) {
    if (other != node) {
      scenario.clocks[slot(other)] = {};
      scenario.sync[slot(other)].reset();
      scenario.links[slot(other)] = {};
    }
  }
  std::erase_if(scenario.events, [node](const Injection& event) { return owner(event) != node; });
  return scenario;
}

}  // namespace skewlab
