#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace skewlab {

enum class Direction { forward, backward, neither };

// Which way most of the stamps run. Too few to tell run forward.
Direction direction_of(std::span<const std::int64_t> stamps_ns);

// The time between samples, in seconds, from stamps that may be jittered, rounded, stepped, lost,
// repeated or a little out of order. Nothing if they do not advance.
std::optional<double> estimate_period_s(std::span<const std::int64_t> stamps_ns);

}  // namespace skewlab
