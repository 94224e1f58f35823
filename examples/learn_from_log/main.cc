// Learns a gain with skewlab's library, from a log whose inputs are stamped 300 ms late.
#include <iostream>
#include <random>

#include "learner_node/learning/learner.h"

int main() {
  using namespace skewlab;

  // x⁺ = 2x + u, held stable by u = -1.5x + probe.
  constexpr std::int64_t period_ns = 100'000'000;
  Recording log;
  log.states.dimension = 1;
  log.inputs.dimension = 1;
  std::mt19937 random(1);
  double x = 1;
  for (int k = 0; k < 100; ++k) {
    const double u = -1.5 * x + std::normal_distribution<double>()(random);
    log.states.add(k * period_ns, {&x, 1});
    log.inputs.add((k + 3) * period_ns, {&u, 1});
    x = 2 * x + u;
  }

  LearningSetup setup;
  setup.objective.Q = Matrix::Identity(1, 1);
  setup.objective.R = Matrix::Identity(1, 1);
  setup.sample_period_s = 0.1;
  setup.behaviour_K = Matrix::Constant(1, 1, 1.5);
  const Learned learned = Learner(setup, {Method::aligned}).learn(log, log).front();
  if (!learned.accepted) {
    std::cerr << "no safe gain: " << learned.reason << '\n';
    return 1;
  }
  // The optimum is the golden ratio.
  std::cout << "K = " << learned.K << ", offset " << learned.alignment->offset_s << " s\n";
}
