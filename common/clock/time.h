// Time is integer nanoseconds since the run began. Its three kinds do not convert to each other.
#pragma once

#include <chrono>
#include <cmath>

namespace skewlab {

using Duration = std::chrono::nanoseconds;

// What the physics and the monitor go by.
using TrueTime = std::chrono::time_point<struct TrueScale, Duration>;
// A node's oscillator, which paces its timers. It drifts but never jumps.
using LocalTime = std::chrono::time_point<struct OscillatorScale, Duration>;
// A node's wall clock, which stamps its messages: the oscillator plus offset and steps.
using Stamp = std::chrono::time_point<struct WallScale, Duration>;

constexpr double to_seconds(Duration duration) {
  return static_cast<double>(duration.count()) / 1e9;
}

template <typename Scale>
constexpr double to_seconds(std::chrono::time_point<Scale, Duration> time) {
  return to_seconds(time.time_since_epoch());
}

inline Duration from_seconds(double seconds) { return Duration(std::llround(seconds * 1e9)); }

// How many of the ticks at 0, period, 2·period and so on lie before `time`.
constexpr std::int64_t ticks_before(LocalTime time, Duration period) {
  const Duration passed = time.time_since_epoch();
  return passed > Duration() ? (passed - Duration(1)) / period + 1 : 0;
}

}  // namespace skewlab
