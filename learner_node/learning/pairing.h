// Pairs inputs with transitions by their values: the right pairing is the one under which the next
// state is a linear function of the state and the input.
#pragma once

#include <memory>
#include <span>
#include <variant>

#include "learner_node/learning/growth.h"
#include "learner_node/learning/refusal.h"
#include "learner_node/learning/rivals.h"

namespace skewlab {

struct Pairing {
  std::shared_ptr<Streams> streams;
  Consensus consensus;
  Character character;
  Rivals rivals;
};

// `gains` are those that the controller may have been using. The recording must outlive the result.
std::variant<Pairing, Refusal> pair_by_values(const Recording& recording,
                                              const LearningSetup& setup,
                                              std::span<const Matrix> gains);

}  // namespace skewlab
