#pragma once

#include <deque>

#include "common/clock/time.h"

namespace skewlab {

// NTP's estimate of a clock's error from request-and-reply exchanges (RFC 5905, sections 8 and 10).
// It takes the two directions to be equally long, so it is wrong by half of their difference.
class SyncFilter {
 public:
  // The step to give the clock. `served` is the server's stamp; the other two are the client's.
  Duration correction(Stamp sent, Stamp served, Stamp received);

 private:
  struct Exchange {
    Duration error;  // net of the corrections made since
    Duration round_trip;
  };
  std::deque<Exchange> recent_;  // newest first
};

}  // namespace skewlab
