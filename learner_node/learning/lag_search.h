// Finds the lag of one block of transitions, with no model to start from.
#pragma once

#include <vector>

#include "learner_node/learning/fit.h"

namespace skewlab {

struct LagCandidate {
  Index lag = 0;
  bool exact = false;
  Evidence evidence;
};

bool ranks_higher(const LagCandidate& a, const LagCandidate& b);

struct LagSearch {
  Stretch block;
  std::vector<LagCandidate> candidates;  // exact fits first, then by strength
  Index lags = 0;                        // how many were in the running
  bool unprobed = false;                 // at some lag an input is a function of the state

  // Whether the best candidate is more than the luckiest of so many lags would show.
  [[nodiscard]] bool found() const;
};

// The fewest pairs that can tell one lag from another.
Index fewest_pairs(const Streams& streams);

// Fits every lag at which the block overlaps the inputs if that is quick, and otherwise the most
// promising ones.
LagSearch search_lags(const Streams& streams, Stretch block);

// Searches blocks of growing length until one shows a lag, then the parts of that block, in case
// a step of the clock has split it. Returns the most telling search.
LagSearch find_seed(const Streams& streams);

}  // namespace skewlab
