// The loop in SystemC at its fastest: methods rather than threads, and a link that holds one
// message. Usage: systemc_loop STEPS
#include <string>
#include <systemc>

#include "bench/peers/f16_loop.h"

namespace {

using sc_core::sc_time;

template <typename Value>
struct Link {
  void send(const Value& sent) {
    value = sent;
    stamp = sc_core::sc_time_stamp();
    arrival.notify(delay);
  }

  Value value{};
  sc_time stamp;
  sc_time delay{1, sc_core::SC_MS};
  sc_core::sc_event arrival;
};

struct Loop : sc_core::sc_module {
  SC_HAS_PROCESS(Loop);

  explicit Loop(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(sample);
    sensitive << timer;
    SC_METHOD(control);
    sensitive << state_to_controller.arrival;
    dont_initialize();
    SC_METHOD(actuate);
    sensitive << command_to_plant.arrival;
    dont_initialize();
    SC_METHOD(receive);
    sensitive << state_to_learner.arrival << command_to_learner.arrival;
    dont_initialize();
  }

  void sample() {
    if (std::exchange(started, true)) {
      x = f16::advance(x, u);
    }
    state_to_controller.send(x);
    state_to_learner.send(x);
    timer.notify(period);
  }

  void control() {
    const double command = feedback(state_to_controller.value);
    command_to_plant.send(command);
    command_to_learner.send(command);
  }

  void actuate() { u = command_to_plant.value; }
  void receive() { ++received; }

  sc_time period{100, sc_core::SC_MS};
  sc_core::sc_event timer;
  Link<f16::State> state_to_controller;
  Link<f16::State> state_to_learner;
  Link<double> command_to_plant;
  Link<double> command_to_learner;
  f16::Feedback feedback;
  f16::State x = f16::x0;
  double u = 0;
  bool started = false;
  long received = 0;
};

}  // namespace

int sc_main(int /*argc*/, char** argv) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  Loop loop("loop");
  sc_core::sc_start(loop.period * (std::stod(argv[1]) + 0.25));
  f16::print_outcome(loop.x, loop.received);
  return 0;
}
