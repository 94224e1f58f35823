// Both runtimes behind one face, so that one suite can hold them to the same contract.
#pragma once

#include <deque>

#include "common/live/live_runtime.h"
#include "common/sim/virtual_runtime.h"

namespace skewlab {

using NodeMaker = std::function<std::unique_ptr<Node>(NodeId, EventLoop&)>;

struct InVirtualTime {
  static void run(const Scenario& scenario, const NodeMaker& make,
                  const std::function<bool()>& done) {
    VirtualRuntime runtime(scenario, true);
    struct : Endpoint {
      void deliver_reliably(NodeId /*from*/, Message /*message*/) override {}
    } monitor;
    runtime.queue().attach(NodeId::monitor, monitor);
    for (const NodeId node : loop_nodes) {
      runtime.host(node).start(make(node, runtime.host(node)));
    }
    runtime.run_until(TrueTime(std::chrono::minutes(1)), std::chrono::milliseconds(1),
                      [&done] { return !done(); });
  }
};

// Three runtimes on one thread, with real sockets between them.
struct InRealTime {
  static void run(const Scenario& scenario, const NodeMaker& make,
                  const std::function<bool()>& done) {
    asio::io_context io;
    const auto here = asio::ip::address_v4::loopback();
    std::deque<SampleSocket> sockets;
    std::deque<LiveRuntime> runtimes;
    const auto courier = [&](NodeId to, TrueTime sent, const Message& message) {
      if (to != NodeId::monitor) {
        asio::post(io, [&, to, sent, message] { runtimes[slot(to)].receive(sent, message); });
      }
    };
    for (const NodeId node : loop_nodes) {
      runtimes.emplace_back(io, sockets.emplace_back(io, Udp::endpoint(here, 0)), node, scenario,
                            node_seed(scenario, node), 1, courier);
    }
    for (SampleSocket& socket : sockets) {
      for (const NodeId peer : loop_nodes) {
        socket.set_peer(peer, Udp::endpoint(here, sockets[slot(peer)].port()));
      }
    }
    const RunClock clock(RunClock::System::now(), 1);
    for (const NodeId node : loop_nodes) {
      runtimes[slot(node)].start(clock, false, make(node, runtimes[slot(node)].host()));
    }
    while (!done() && io.run_one_for(std::chrono::minutes(1)) > 0) {
    }
  }
};

}  // namespace skewlab
