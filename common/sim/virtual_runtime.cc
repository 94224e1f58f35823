#include "common/sim/virtual_runtime.h"

namespace skewlab {

VirtualRuntime::VirtualRuntime(const Scenario& scenario, bool silent)
    : hosts_{make_host(NodeId::plant, scenario, silent),
             make_host(NodeId::controller, scenario, silent),
             make_host(NodeId::learner, scenario, silent)} {}

Host VirtualRuntime::make_host(NodeId node, const Scenario& scenario, bool silent) {
  // Work takes no virtual time.
  const auto worker = [this](const EventLoop::Work& work) {
    queue_.post_call(queue_.true_now(), EventQueue::Rank::arrival, work());
  };
  return {node, scenario, node_seed(scenario, node), queue_, worker, silent};
}

void VirtualRuntime::run_until(TrueTime end, Duration report_period,
                               const std::function<bool()>& go_on) {
  while (end - queue_.true_now() > report_period) {
    queue_.run_until(queue_.true_now() + report_period);
    if (queue_.halted() || !go_on()) {
      return;
    }
    for (Host& each : hosts_) {
      each.report();
    }
  }
  queue_.run_until(end);
}

void VirtualRuntime::stop() {
  for (Host& each : hosts_) {
    each.stop();
  }
  queue_.run_until(queue_.true_now());
}

}  // namespace skewlab
