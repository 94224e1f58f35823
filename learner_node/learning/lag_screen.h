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

struct LagScreen {
  // Where the inputs correlate best with what the states do not predict about themselves.
  std::vector<LagScore> peaks;  // best first
  // Where they correlate best with the states, as they do under strong feedback.
  LagScore feedback;
  // Whether the first peak is one lag wide and towers over the rest, as under a random probe.
  bool sharp = false;
};

// Scores every lag of `block` without a model, in time O(lags × log(block)) for each of the
// `states` that it looks at.
LagScreen screen_lags(const Streams& streams, Stretch block, LagRange lags, Index states,
                      Index wanted_peaks);

}  // namespace skewlab
