#pragma once

#include <array>

#include "common/runtime/host.h"

namespace skewlab {

// Every node in one process, in virtual time. The same scenario gives the same events.
class VirtualRuntime {
 public:
  VirtualRuntime(const Scenario& scenario, bool silent);

  EventQueue& queue() { return queue_; }
  Host& host(NodeId node) { return hosts_.at(slot(node)); }

  // Runs the started hosts up to `end`, or until the queue is halted. They report to the monitor
  // once every `report_period`, and `go_on` is asked then.
  void run_until(TrueTime end, Duration report_period, const std::function<bool()>& go_on);
  // Stops the hosts, and delivers their last reports.
  void stop();

 private:
  Host make_host(NodeId node, const Scenario& scenario, bool silent);

  EventQueue queue_;
  PerNode<Host> hosts_;
};

}  // namespace skewlab
