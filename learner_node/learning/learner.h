// The entry point of the learning library.
#pragma once

#include <memory>
#include <vector>

#include "common/math/learned.h"
#include "learner_node/learning/recording.h"

namespace skewlab {

// Learns from one window after another, and remembers as many as the setup pools.
class Learner {
 public:
  Learner(LearningSetup setup, std::vector<Method> methods);
  ~Learner();

  // A result for each method, in their order, each judged by the gate. `stamped` has the samples
  // stamped inside the window, for the naive method. `arrived` has those that arrived during it,
  // for the aligned method and the gate. For a log, pass the same recording twice.
  std::vector<Learned> learn(const Recording& stamped, const Recording& arrived);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skewlab
