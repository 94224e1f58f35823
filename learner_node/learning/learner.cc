#include "learner_node/learning/learner.h"

#include "learner_node/learning/naive.h"

namespace skewlab {

struct Learner::State {
  LearningSetup setup;
  std::vector<Method> methods;
};

Learner::Learner(LearningSetup setup, std::vector<Method> methods)
    : state_(std::make_unique<State>(State{std::move(setup), std::move(methods)})) {}

Learner::~Learner() = default;

std::vector<Learned> Learner::learn(const Recording& stamped, const Recording& /*arrived*/) {
  std::vector<Learned> results;
  for (const Method method : state_->methods) {
    results.push_back(method == Method::naive ? learn_naive(stamped, state_->setup) : Learned());
    results.back().method = method;
  }
  return results;
}

}  // namespace skewlab
