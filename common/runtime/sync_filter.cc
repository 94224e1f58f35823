#include "common/runtime/sync_filter.h"

#include <algorithm>

namespace skewlab {

Duration SyncFilter::correction(Stamp sent, Stamp served, Stamp received) {
  constexpr std::size_t remembered = 8;
  const Duration round_trip = received - sent;
  const Exchange latest{served - sent - round_trip / 2, std::max(round_trip, Duration())};
  // An exchange is right to within half its round trip. Those that contradict the latest are from
  // before the clock moved.
  std::erase_if(recent_, [&](const Exchange& old) {
    return std::chrono::abs(old.error - latest.error) > (old.round_trip + latest.round_trip) / 2;
  });
  recent_.push_front(latest);
  recent_.resize(std::min(recent_.size(), remembered));
  const Duration step = std::ranges::min(recent_, {}, &Exchange::round_trip).error;
  for (Exchange& exchange : recent_) {
    exchange.error -= step;
  }
  return step;
}

}  // namespace skewlab
