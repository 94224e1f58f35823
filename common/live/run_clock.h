#pragma once

#include <algorithm>
#include <chrono>

#include "common/clock/time.h"
#include "common/scenario/limits.h"

namespace skewlab {

// True time in a live run. Processes agree on its start by the system clock, and then go by the
// steady clock, which nobody can set.
class RunClock {
 public:
  using Steady = std::chrono::steady_clock;
  using System = std::chrono::system_clock;

  RunClock() = default;
  RunClock(System::time_point epoch, double speed)
      : epoch_(Steady::now() + (epoch - System::now())), speed_(speed) {}

  // Negative before the start.
  [[nodiscard]] TrueTime now() const { return TrueTime(to_run_time(Steady::now() - epoch_)); }

  [[nodiscard]] Duration to_run_time(Duration real) const { return scaled(real, speed_); }

  // The first real moment at which it is `time`.
  [[nodiscard]] Steady::time_point when(TrueTime time) const {
    return epoch_ + scaled(time.time_since_epoch(), 1 / speed_) + Duration(1);
  }

 private:
  static Duration scaled(Duration duration, double factor) {
    constexpr auto longest = static_cast<double>(limits::duration.count());
    const double ns = static_cast<double>(duration.count()) * factor;
    return Duration(static_cast<std::int64_t>(std::clamp(ns, -longest, longest)));
  }

  Steady::time_point epoch_;
  double speed_ = 1;
};

}  // namespace skewlab
