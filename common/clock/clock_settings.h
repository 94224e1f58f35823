#pragma once

#include <optional>

#include "common/clock/time.h"

namespace skewlab {

// Positive means ahead, or fast.
struct ClockSettings {
  Duration offset{};
  double drift_ppm = 0;
  double wander_ppm = 0;  // the frequency's random walk, per square root of a second
  Duration jitter{};      // standard deviation of each stamp's error
  Duration resolution{};  // stamps are rounded down to a multiple of it; zero leaves them exact
};

// `reset` acts first, then the rest.
struct ClockChange {
  bool reset = false;  // back to the offset and drift that the clock began with
  std::optional<Duration> step;
  std::optional<Duration> slew;  // like a step, but spread out at `slew_rate_ppm`
  double slew_rate_ppm = 500;
  std::optional<double> drift_ppm;  // the new drift
};

}  // namespace skewlab
