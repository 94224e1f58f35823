// Asks whether the search would have ended elsewhere had it started elsewhere. A rival only shifts
// the chosen pairs, so it inherits their steps and omissions. A challenger is grown afresh, with
// all the freedom that the chosen pairing had.
#pragma once

#include <optional>
#include <span>

#include "learner_node/learning/scrutiny.h"

namespace skewlab {

// How many samples from the chosen pairing a credible one with another model lies, if any does.
std::optional<Index> find_challenger(const Streams& streams, const Consensus& chosen,
                                     const LagSearch& seed, std::span<const Matrix> gains);

}  // namespace skewlab
