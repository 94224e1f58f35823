// Grows a pairing of one block into a pairing of the whole recording, leaving out what does not
// fit.
#pragma once

#include "learner_node/learning/fit.h"

namespace skewlab {

// Pairs that agree on one model.
struct Consensus {
  Pairs pairs;
  Fit fit;
  Index outliers = 0;  // paired transitions that were left out
};

// The most of the `pairs` that agree on one model.
Consensus find_consensus(const Streams& streams, const Pairs& pairs);

// `seed` pairs transitions of `block`, most of them rightly. It alternates between fitting a model
// and finding each transition's lag under that model, on ever more of `reach`.
Consensus grow_pairing(const Streams& streams, Stretch block, Pairs seed, Stretch reach);

}  // namespace skewlab
