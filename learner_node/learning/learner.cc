#include "learner_node/learning/learner.h"

#include <algorithm>

#include "learner_node/learning/aligned.h"
#include "learner_node/learning/clock_estimate.h"
#include "learner_node/learning/gate.h"
#include "learner_node/learning/naive.h"
#include "learner_node/learning/window_pool.h"

namespace skewlab {
namespace {

// What the values of one recording show, whichever method's gain is to be judged by it.
struct Findings {
  std::variant<PlantEstimate, Refusal> plant = Refusal();
  std::optional<Alignment> alignment;
  int transitions = 0;
};

std::variant<Pairing, Refusal> pair_around_any_point(const Recording& recording,
                                                     const LearningSetup& setup,
                                                     std::span<const Matrix> gains) {
  auto outcome = pair_by_values(recording, setup, gains);
  if (setup.operating_point && std::holds_alternative<Refusal>(outcome)) {
    // The constant may be the one unknown too many, and an exact fit shows that there is none.
    LearningSetup at_origin = setup;
    at_origin.operating_point = false;
    auto plain = pair_by_values(recording, at_origin, gains);
    if (const auto* pairing = std::get_if<Pairing>(&plain);
        pairing != nullptr && pairing->consensus.fit.exact()) {
      return plain;
    }
  }
  return outcome;
}

Findings examine(const Recording& recording, const LearningSetup& setup,
                 std::span<const Matrix> gains, Index first_new_state) {
  if (recording.states.size() == 0 || recording.inputs.size() == 0) {
    const std::string missing = recording.states.size() == 0 ? "states" : "inputs";
    return {Refusal{Status::insufficient_data, "there are no " + missing}, {}};
  }
  auto outcome = pair_around_any_point(recording, setup, gains);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) {
    return {*refusal, {}};
  }
  auto& pairing = std::get<Pairing>(outcome);
  const Pairs& pairs = pairing.consensus.pairs;
  Findings findings{
      estimate_plant(pairing),
      estimate_clocks(*pairing.streams, pairs, setup.sample_period_s, first_new_state),
      static_cast<int>(pairs.size())};
  Alignment& alignment = *findings.alignment;
  alignment.outliers = static_cast<int>(pairing.consensus.outliers);
  alignment.offset_error_s =
      std::hypot(alignment.offset_error_s,
                 static_cast<double>(pairing.rivals.farthest) * setup.sample_period_s / 2);
  if (const auto* estimate = std::get_if<PlantEstimate>(&findings.plant)) {
    alignment.fit = estimate->fit;
    alignment.operating_state = estimate->operating_state;
    alignment.operating_input = estimate->operating_input;
  }
  return findings;
}

Learned aligned_result(const Findings& findings, const LearningSetup& setup) {
  Learned learned;
  if (const auto* refusal = std::get_if<Refusal>(&findings.plant)) {
    learned.status = refusal->status;
    learned.reason = refusal->reason;
  } else {
    learned = learn_aligned(std::get<PlantEstimate>(findings.plant).models.front().sampled, setup);
  }
  learned.method = Method::aligned;
  learned.transitions = findings.transitions;
  learned.alignment = findings.alignment;
  return learned;
}

Verdict verdict_on(const Matrix& K, const Findings& findings, int hold, DelayRange delay) {
  if (const auto* refusal = std::get_if<Refusal>(&findings.plant)) {
    return {false, "it cannot be checked, because " + refusal->reason};
  }
  return judge_gain(std::get<PlantEstimate>(findings.plant), K, hold, delay);
}

}  // namespace

struct Learner::State {
  LearningSetup setup;
  std::vector<Method> methods;
  WindowPool pool;
  // What the controller may be using: the behaviour gain, then the latest accepted ones.
  std::vector<Matrix> gains;

  void remember(const Matrix& K) {
    constexpr std::size_t most_gains = 6;
    if (std::ranges::none_of(gains, [&](const Matrix& known) { return known.isApprox(K, 1e-3); })) {
      gains.push_back(K);
    }
    if (gains.size() > most_gains) {
      gains.erase(gains.begin() + 1);
    }
  }
};

Learner::Learner(LearningSetup setup, std::vector<Method> methods) {
  WindowPool pool(setup.pool);
  std::vector<Matrix> gains{setup.behaviour_K};
  state_ = std::make_unique<State>(
      State{std::move(setup), std::move(methods), std::move(pool), std::move(gains)});
}

Learner::~Learner() = default;

std::vector<Learned> Learner::learn(const Recording& stamped, const Recording& arrived) {
  const LearningSetup& setup = state_->setup;
  const Recording& pooled = state_->pool.add(arrived);
  std::optional<Findings> examined;
  const auto findings = [&]() -> const Findings& {
    if (!examined) {
      examined = examine(pooled, setup, state_->gains, state_->pool.first_new_state());
    }
    return *examined;
  };

  std::vector<Learned> results;
  for (const Method method : state_->methods) {
    Learned& learned = results.emplace_back(
        method == Method::naive ? learn_naive(stamped, setup) : aligned_result(findings(), setup));
    if (learned.status == Status::converged) {
      Verdict verdict = verdict_on(learned.K, findings(), setup.hold, arrived.loop_delay);
      learned.accepted = verdict.accepted;
      learned.reason = std::move(verdict.reason);
    }
    if (learned.accepted) {
      state_->remember(learned.K);
    }
  }
  return results;
}

}  // namespace skewlab
