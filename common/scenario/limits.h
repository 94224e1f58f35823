// What a scenario may ask for. docs/scenario.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/text/units.h"

namespace skewlab::limits {

inline constexpr std::size_t file_bytes = std::size_t{64} << 20;
inline constexpr int nesting = 16;
inline constexpr std::size_t values = 4'000'000;  // in a document, with its aliases expanded
inline constexpr std::size_t keys = 64;           // of one map
inline constexpr std::size_t anchors = 10'000;
inline constexpr std::size_t text_bytes = 1000;  // of a name or a description

// Of the states, of the inputs, and of the uncertain parameters.
inline constexpr int dimension = 512;
inline constexpr double magnitude = 1e100;  // so that squares and their sums stay finite

inline constexpr Duration duration = std::chrono::hours(24 * 365 * 10);
inline constexpr Duration shortest_period = std::chrono::microseconds(1);
inline constexpr Duration longest_period = std::chrono::hours(24);
inline constexpr Duration offset = longest_duration;       // with every step and slew added
inline constexpr Duration delay = std::chrono::hours(24);  // also of jitter and resolution
inline constexpr double drift_ppm = 100'000;
inline constexpr double wander_ppm = 1000;
inline constexpr double slowest_slew_ppm = 1e-3;
inline constexpr Duration shortest_sync_interval = std::chrono::milliseconds(1);
inline constexpr double slowest_speed = 1e-3;
inline constexpr double fastest_speed = 1e6;

inline constexpr int window = 1'000'000;
inline constexpr int pool = 1000;
inline constexpr int hold = 10'000;
// window × pool × (states + inputs): the numbers that the learner keeps.
inline constexpr std::int64_t learner_values = 50'000'000;

inline constexpr double burst = 1e6;
inline constexpr std::size_t sines = 1000;
inline constexpr std::size_t events = 100'000;
inline constexpr std::size_t trace_delays = 200'000;

}  // namespace skewlab::limits
