// Tells a cause from an echo. Under feedback an input is a function of the state that it answers,
// so paired with an earlier transition it "explains" the state that caused it. With a weak probe
// that fits better than the truth.
#pragma once

#include <optional>
#include <span>

#include "learner_node/learning/fit.h"

namespace skewlab {

struct Echo {
  Index samples = 0;  // from the paired state to the one that the input seems to answer
  // What the paired state tells about the input beyond that one. An echo leaves nothing to tell,
  // but a cause must be measured against where the state came from.
  Evidence against;  // none if a known gain makes the echo certain
};

// For a log, a gain of zero may only mean that nobody gave it.
inline bool gain_is_known(const Recording& recording, std::span<const Matrix> gains) {
  return !recording.inputs.sequence.empty() || !gains.front().isZero(0);
}

// Nothing if the inputs can only be causes. `gains` are those that the controller may have used;
// with none, it gives no benefit of the doubt.
std::optional<Echo> find_echo(const Streams& streams, const Pairs& pairs, bool exact,
                              std::span<const Matrix> gains);

}  // namespace skewlab
