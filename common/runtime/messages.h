// What travels over the reliable channel: whole, once and in order, whatever the links do.
#pragma once

#include <variant>
#include <vector>

#include "common/clock/clock.h"
#include "common/math/learned.h"
#include "common/math/problem.h"
#include "common/scenario/network.h"

namespace skewlab {

// Learner to monitor.
struct WindowReport {
  std::int64_t index = 0;
  Duration age{};  // since the window's end, on the learner's oscillator
  std::vector<Learned> results;
  DelayRange loop_delay;
  double state_bound = 0;  // the largest norm of a state in the window
  double input_bound = 0;
};

// The window of a gain that was not learned.
constexpr std::int64_t behaviour_window = -1;

// Learner to controller.
struct Gain {
  std::int64_t window = 0;
  Method method = Method::aligned;
  Matrix K;
  Matrix P;
};

// Controller to learner and monitor: the gain that is now in force.
struct GainNotice {
  bool fallback = false;  // the state ran away, and this is the gain that it returned to
  Gain gain;
};

// To the monitor, for the run folder and the dashboard.
enum class Table { states, inputs, truth };
struct Rows {
  Table table = Table::truth;
  std::vector<std::int64_t> times_ns{};
  std::vector<double> values{};  // the same number for each row
};

// Plant to monitor.
struct Progress {
  std::int64_t steps = 0;
  bool diverged = false;
};

struct LinkCounters {
  // Counted by the sender.
  std::int64_t sent = 0;
  std::int64_t lost = 0;
  // Counted by the receiver.
  std::int64_t late = 0;  // arrived after one that was sent later
  std::int64_t repeated = 0;
  std::int64_t malformed = 0;
};

// Each node's host to the monitor.
struct NodeStatus {
  ClockReading clock;
  PerNode<LinkCounters> links;     // by peer: what was sent to it, and what came from it
  std::int64_t stray_packets = 0;  // malformed, and from no peer of this run
  std::int64_t missed_deadlines = 0;
};

// A host to the monitor, when an injection has taken effect.
struct Injected {
  Injection injection;
  std::uint64_t ticket = 0;  // of a live injection; zero for one from the timetable
  ClockReading before;
  ClockReading after;
};

using Message = std::variant<WindowReport, Gain, GainNotice, Rows, Progress, NodeStatus, Injected>;

// The visitor for a variant that is made of one lambda for each alternative.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace skewlab
