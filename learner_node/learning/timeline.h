// Puts one stream's samples on a grid of sample periods, from that stream alone. Offset and drift
// vanish on the grid, so two grids differ by a whole lag that changes only now and then.
#pragma once

#include <vector>

#include "learner_node/learning/recording.h"

namespace skewlab {

// Stamps may be so far apart that their difference overflows.
inline double seconds_between(std::int64_t from_ns, std::int64_t to_ns) {
  return 1e-9 * ((from_ns < 0) == (to_ns < 0)
                     ? static_cast<double>(to_ns - from_ns)
                     : static_cast<double>(to_ns) - static_cast<double>(from_ns));
}

// For each slot of the grid, the position in the series of the sample there.
using Timeline = std::vector<int>;
constexpr int no_sample = -1;

// What tells how far apart two samples are.
enum class Spacing {
  stamps,  // sees samples that were never sent, but is misled by heavy jitter
  // Takes a leap of the stamps, either way, for a step of the clock in which no sample was lost.
  stamps_without_steps,
  order,  // the sequence numbers, or the rows of a log
};

// The spacing that is more likely to be right, for samples that come every `period_s`.
Spacing likely_spacing(const Series& series, double period_s);

// The timeline of the first `count` samples, which come every `hold` slots and fill that many.
Timeline make_timeline(const Series& series, Index count, double sample_period_s, int hold,
                       Spacing spacing);

}  // namespace skewlab
