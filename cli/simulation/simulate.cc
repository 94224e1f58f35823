#include "cli/simulation/simulate.h"

#include "common/sim/virtual_runtime.h"
#include "controller_node/controller_node.h"
#include "learner_node/learner_node.h"
#include "monitor_node/monitor.h"
#include "plant_node/plant_node.h"

namespace skewlab {

SimulationEnd simulate(const Scenario& scenario, const SimulationOptions& options) {
  VirtualRuntime runtime(scenario, options.silent);
  EventQueue& queue = runtime.queue();
  Monitor monitor(scenario, queue, options.observers, [&queue] { queue.halt(); });
  queue.attach(NodeId::monitor, monitor);
  monitor.start();

  Host& plant = runtime.host(NodeId::plant);
  Host& controller = runtime.host(NodeId::controller);
  Host& learner = runtime.host(NodeId::learner);
  plant.start(std::make_unique<PlantNode>(
      plant, queue, scenario.plant, node_seed(scenario, NodeId::plant), options.record ? 1 : 0));
  controller.start(std::make_unique<ControllerNode>(controller, scenario.controller,
                                                    node_seed(scenario, NodeId::controller)));
  learner.start(std::make_unique<LearnerNode>(learner, scenario.learner, options.record));

  // Between reports the monitor extrapolates the clocks, which it needs only for scoring.
  const int samples_per_report = scenario.learner.methods.empty() ? 10'000 : 100;
  const Duration duration = scenario.duration.value_or(default_virtual_duration);
  const Duration period = scenario.plant.sample_period;
  runtime.run_until(end_of_run(scenario, duration),
                    std::min<std::int64_t>(samples_per_report, duration / period + 1) * period,
                    options.go_on);
  runtime.stop();
  monitor.stop();
  return {queue.true_now(), monitor.totals()};
}

void simulate(const Scenario& scenario, RunObserver& observer) {
  simulate(scenario, {.observers = {&observer}});
}

}  // namespace skewlab
