#pragma once

#include "learner_node/learning/residuals.h"

namespace skewlab {

// Finds the lag of every transition of `stretch`, given a model and one pair that is thought to be
// right. It is Viterbi's algorithm with a price for each change of lag, over the lags near the best
// so far and those that a wider search proposes, so it takes time linear in the transitions.
// Transitions whose input is missing are left out.
Pairs track_lags(const Streams& streams, const Residuals& residuals, Stretch stretch, Pair anchor);

}  // namespace skewlab
