// Finds the lag of one block of transitions, with no model to start from.
#pragma once

#include <limits>
#include <vector>

#include "learner_node/learning/fit.h"

namespace skewlab {

struct LagCandidate {
  Index lag = 0;
  bool exact = false;
  Evidence evidence;
};

bool ranks_higher(const LagCandidate& a, const LagCandidate& b);

// The lag at which the states explain the inputs best, if anywhere they explain most of them.
struct FeedbackLag {
  Stretch block;
  Index lag = 0;
  double log_probe = std::numeric_limits<double>::infinity();  // as in Fit
};

struct LagSearch {
  Stretch block;
  std::vector<LagCandidate> candidates;  // exact fits first, then by strength
  Index lags = 0;                        // how many were in the running
  bool unprobed = false;                 // at some lag an input is a function of the state

  bool is_echo = false;  // that is so in this very block, and no lag fits it exactly
  FeedbackLag feedback;
  bool unrivalled = false;  // the inputs resemble themselves at no other lag

  // In standard deviations, what the luckiest of so many lags stays below.
  [[nodiscard]] double chance() const;
  [[nodiscard]] bool found() const;
};

// The fewest pairs that can tell one lag from another.
Index fewest_pairs(const Streams& streams);

// Searches blocks of growing length until one shows a lag, then the parts of that block, in case
// a step of the clock has split it. Returns the most telling search.
LagSearch find_seed(const Streams& streams);

}  // namespace skewlab
