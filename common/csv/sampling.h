#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace skewlab {

enum class Direction { forward, backward, neither };

// Which way most of the stamps run. Too few to tell run forward.
Direction direction_of(std::span<const std::int64_t> stamps_ns);

struct SampleSpacing {
  double period_s = 0;   // of the grid that the stamps lie on, where they show one
  double average_s = 0;  // from one row to the next, so longer by the share that was lost
};

// From stamps that may be jittered, rounded, stepped, lost, repeated or a little out of order.
// Nothing if they do not advance. `values` has a whole row for each stamp, or is empty.
std::optional<SampleSpacing> estimate_spacing(std::span<const std::int64_t> stamps_ns,
                                              std::span<const double> values);

}  // namespace skewlab
