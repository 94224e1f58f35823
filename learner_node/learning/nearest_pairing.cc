#include "learner_node/learning/nearest_pairing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skewlab {
namespace {

std::vector<Index> in_stamp_order(const Series& series) {
  const auto stamp = [&](Index sample) { return series.stamps_ns[sample]; };
  std::vector<Index> order(series.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::is_sorted(series.stamps_ns.begin(), series.stamps_ns.end())) {
    std::sort(order.begin(), order.end(),
              [&](Index a, Index b) { return std::pair(stamp(a), a) < std::pair(stamp(b), b); });
  }
  order.erase(std::unique(order.begin(), order.end(),
                          [&](Index a, Index b) { return stamp(a) == stamp(b); }),
              order.end());
  return order;
}

// Exact for stamps that are close, however far both are from zero, and it cannot overflow.
double stamp_distance(std::int64_t a, std::int64_t b) {
  return static_cast<double>(static_cast<std::uint64_t>(std::max(a, b)) -
                             static_cast<std::uint64_t>(std::min(a, b)));
}

}  // namespace

NearestPairing pair_by_nearest_stamp(const Recording& recording, double sample_period_s, int hold) {
  NearestPairing pairing{in_stamp_order(recording.states), {}};
  const auto count = static_cast<Index>(pairing.states.size());
  if (count == 0) {
    return pairing;
  }
  const double period_ns = std::round(sample_period_s * 1e9);
  const auto distance = [&](Index place, std::int64_t stamp) {
    return stamp_distance(recording.states.stamps_ns[pairing.states[place]], stamp);
  };
  const auto stamp_at = [&](Index place) {
    return recording.states.stamps_ns[pairing.states[place]];
  };

  pairing.inputs.reserve(recording.inputs.size());
  Index nearest = 0;
  for (const Index input : in_stamp_order(recording.inputs)) {
    const std::int64_t stamp = recording.inputs.stamps_ns[input];
    // A tie goes to the earlier state, because a command follows the state that it answers.
    while (nearest + 1 < count && (stamp_at(nearest + 1) <= stamp ||
                                   distance(nearest + 1, stamp) < distance(nearest, stamp))) {
      ++nearest;
    }
    if (distance(nearest, stamp) > period_ns / 2) {
      continue;
    }
    // A later input ends the one before it, as it does at the plant.
    if (!pairing.inputs.empty()) {
      HeldInput& previous = pairing.inputs.back();
      previous.transitions = std::min(previous.transitions, nearest - previous.first);
    }
    Index last = nearest;
    while (last - nearest < hold && last + 1 < count &&
           std::abs(distance(last, stamp_at(last + 1)) - period_ns) < period_ns / 2) {
      ++last;
    }
    pairing.inputs.push_back({input, nearest, last - nearest});
  }
  std::erase_if(pairing.inputs, [](const HeldInput& held) { return held.transitions == 0; });
  return pairing;
}

}  // namespace skewlab
