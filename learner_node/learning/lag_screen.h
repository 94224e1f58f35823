#pragma once

#include <vector>

#include "learner_node/learning/streams.h"

namespace skewlab {

struct LagRange {
  Index least = 0;
  Index most = 0;

  [[nodiscard]] Index count() const { return most - least + 1; }
};

struct LagScore {
  Index lag = 0;
  double score = 0;
};

// The `wanted` lags at which the inputs correlate best with what the states of `block` do not
// predict about themselves, best first. It takes time O(lags × log(block)), without a model.
std::vector<LagScore> promising_lags(const Streams& streams, Stretch block, LagRange lags,
                                     Index wanted);

}  // namespace skewlab
