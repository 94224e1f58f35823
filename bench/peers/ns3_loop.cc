// The loop in ns-3, on bare point-to-point devices with no IP stack. Usage: ns3_loop STEPS
#include <ns3/core-module.h>
#include <ns3/network-module.h>
#include <ns3/point-to-point-module.h>

#include "bench/peers/f16_loop.h"

namespace {

using ns3::NetDevice;
using ns3::Ptr;

template <typename Value>
void send(const Ptr<NetDevice>& device, const Value& value) {
  constexpr int ipv4 = 0x0800;  // the only kind of payload that the devices take
  device->Send(
      ns3::Create<ns3::Packet>(reinterpret_cast<const std::uint8_t*>(&value), sizeof value),
      device->GetBroadcast(), ipv4);
}

template <typename Value, typename Handler>
void on_arrival(const Ptr<NetDevice>& device, Handler handle) {
  device->SetReceiveCallback(NetDevice::ReceiveCallback(
      [handle](const Ptr<NetDevice>&, const Ptr<const ns3::Packet>& packet, std::uint16_t,
               const ns3::Address&) {
        Value value{};
        packet->CopyData(reinterpret_cast<std::uint8_t*>(&value), sizeof value);
        handle(value);
        return true;
      }));
}

struct Plant {
  void publish() {
    send(to_controller, x);
    send(to_learner, x);
    ns3::Simulator::Schedule(ns3::MilliSeconds(100), &Plant::step, this);
  }

  void step() {
    x = f16::advance(x, u);
    publish();
  }

  Ptr<NetDevice> to_controller;
  Ptr<NetDevice> to_learner;
  f16::State x = f16::x0;
  double u = 0;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  ns3::NodeContainer nodes;
  nodes.Create(3);
  ns3::PointToPointHelper wires;
  wires.SetDeviceAttribute("DataRate", ns3::StringValue("100Gbps"));
  wires.SetChannelAttribute("Delay", ns3::StringValue("1ms"));
  const ns3::NetDeviceContainer loop = wires.Install(nodes.Get(0), nodes.Get(1));
  const ns3::NetDeviceContainer states = wires.Install(nodes.Get(0), nodes.Get(2));
  const ns3::NetDeviceContainer commands = wires.Install(nodes.Get(1), nodes.Get(2));

  Plant plant{loop.Get(0), states.Get(0)};
  f16::Feedback feedback;
  long received = 0;
  on_arrival<f16::State>(loop.Get(1), [&](const f16::State& x) {
    const double u = feedback(x);
    send(loop.Get(1), u);
    send(commands.Get(0), u);
  });
  on_arrival<double>(loop.Get(0), [&](double u) { plant.u = u; });
  on_arrival<f16::State>(states.Get(1), [&](const f16::State&) { ++received; });
  on_arrival<double>(commands.Get(1), [&](double) { ++received; });

  ns3::Simulator::ScheduleNow(&Plant::publish, &plant);
  ns3::Simulator::Stop(ns3::MilliSeconds(100 * std::stol(argv[1]) + 25));
  ns3::Simulator::Run();
  f16::print_outcome(plant.x, received);
  ns3::Simulator::Destroy();
}
