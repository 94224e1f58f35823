#include "learner_node/learning/pairing.h"

#include <fmt/core.h>

#include <algorithm>

#include "learner_node/learning/echo.h"
#include "learner_node/learning/lag_search.h"

namespace skewlab {
namespace {

using Outcome = std::variant<Pairing, Refusal>;

Refusal too_few(const Streams& streams, Index needed) {
  return {Status::insufficient_data,
          fmt::format("there are {} usable transitions and {} inputs, and finding which belong "
                      "together takes at least {} pairs",
                      streams.all().count, streams.recording().inputs.size(), needed)};
}

Refusal unprobed() {
  return {Status::not_exciting,
          "the data are not exciting enough: an input is constant or follows from the state, so "
          "its effect cannot be told apart; probe every input, with noise or with more sines"};
}

Refusal without_lag(const Streams& streams, const LagSearch& seed) {
  if (seed.candidates.empty()) {
    return too_few(streams, fewest_pairs(streams));
  }
  if (seed.unprobed) {
    return unprobed();
  }
  if (seed.candidates[0].evidence.rows <= 0) {
    Refusal refusal = too_few(streams, streams.layout().next.end() + 2);
    refusal.reason += " when no model fits exactly";
    return refusal;
  }
  return {Status::ambiguous,
          "at no offset do the inputs explain the states better than chance: they may be "
          "unrelated, or the probe too weak for the noise in so few samples"};
}

// The lags, relative to the best, that a search could not rule out.
std::vector<Index> runners_up(const LagSearch& seed, Index lag) {
  const LagCandidate& best = seed.candidates[0];
  std::vector<Index> shifts;
  for (const LagCandidate& other : seed.candidates) {
    const bool close =
        other.exact || (!best.exact && other.evidence.significant(2.5) &&
                        other.evidence.information > std::min(best.evidence.information / 3, 1.0));
    // A peak's flanks say nothing new.
    const bool flank = std::ranges::any_of(
        shifts, [&](Index shift) { return std::abs(other.lag - lag - shift) <= 1; });
    if (close && !flank && std::abs(other.lag - lag) > 1 && shifts.size() < 8) {
      shifts.push_back(other.lag - lag);
    }
  }
  return shifts;
}

// The shift, to before the state that an echo answers, at which the inputs explain the most.
LagCandidate best_cause(const Streams& streams, const Pairs& pairs, const Echo& echo) {
  const Pairs sample = thinned(pairs, 100'000);
  const Index reach = std::min(streams.recording().loop_delay.most + 2 * streams.hold() + 8, 200);
  LagCandidate best;
  for (Index shift = -echo.samples; shift >= -echo.samples - reach; --shift) {
    const Fit fit(streams, streams.shifted(sample, shift));
    if (const LagCandidate candidate{shift, fit.exact(), evidence(fit)};
        candidate.evidence.pairs >= fewest_pairs(streams) &&
        (best.lag == 0 || ranks_higher(candidate, best))) {
      best = candidate;
    }
  }
  return best;
}

Outcome pair_streams(Streams streams, std::span<const Matrix> gains) {
  const LagSearch seed = find_seed(streams);
  if (!seed.found()) {
    return without_lag(streams, seed);
  }
  Index lag = seed.candidates[0].lag;
  Consensus consensus = grow_pairing(streams, seed.block, streams.pairs_at(seed.block, lag));
  for (int tries = 0;; ++tries) {
    const auto echo = find_echo(streams, consensus.pairs, consensus.fit.exact(), gains);
    if (!echo) {
      break;
    }
    const LagCandidate cause = best_cause(streams, consensus.pairs, *echo);
    if (echo->against.significant(4.5) && !cause.exact &&
        echo->against.information > 3 * cause.evidence.information) {
      break;
    }
    const bool clear = cause.evidence.significant(5) &&
                       cause.evidence.information > 1.5 * echo->against.information;
    if (tries == 2 || !(cause.exact || clear)) {
      return seed.unprobed
                 ? unprobed()
                 : Refusal{Status::not_exciting,
                           "the inputs fit best as the controller's answer to the states, and not "
                           "as their cause: the probe is too weak for the noise"};
    }
    lag += cause.lag;
    consensus = grow_pairing(streams, streams.all(), streams.shifted(consensus.pairs, cause.lag));
  }
  if (consensus.fit.unprobed()) {
    return unprobed();
  }
  const Rivals rivals = find_rivals(streams, consensus, runners_up(seed, lag), gains);
  if (rivals.disagree()) {
    return seed.unprobed
               ? unprobed()
               : Refusal{Status::ambiguous,
                         fmt::format("offsets {} sample{} apart fit about equally well and give "
                                     "different models: the inputs are too smooth or periodic, or "
                                     "the noise too strong; add noise to the probe",
                                     rivals.farthest, rivals.farthest == 1 ? "" : "s")};
  }
  return Pairing{std::move(streams), std::move(consensus), rivals};
}

// How much a pairing explains in all.
double worth(const Outcome& outcome) {
  const auto* pairing = std::get_if<Pairing>(&outcome);
  if (pairing == nullptr) {
    return -1;
  }
  const Fit& fit = pairing->consensus.fit;
  return static_cast<double>(fit.moments.rows) * (fit.exact() ? 1e6 : evidence(fit).information);
}

bool leaves_little(const Outcome& outcome) {
  const auto* pairing = std::get_if<Pairing>(&outcome);
  return pairing != nullptr && pairing->consensus.fit.exact() &&
         4 * pairing->consensus.outliers < std::ssize(pairing->consensus.pairs);
}

}  // namespace

std::variant<Pairing, Refusal> pair_by_values(const Recording& recording,
                                              const LearningSetup& setup,
                                              std::span<const Matrix> gains) {
  const double period_s = setup.sample_period_s;
  // The plant numbers every sample, but a controller numbers only those that it answers.
  const Spacing states = recording.states.sequence.empty()
                             ? likely_spacing(recording.states, period_s)
                             : Spacing::order;
  const Spacing inputs = likely_spacing(recording.inputs, setup.hold * period_s);
  Outcome best = pair_streams(Streams(recording, setup, states, inputs), gains);
  if (leaves_little(best)) {
    return best;
  }
  // Steps and heavy jitter put gaps into the stamps that the streams do not have.
  Streams by_order(recording, setup, Spacing::order, Spacing::order);
  const auto* first = std::get_if<Pairing>(&best);
  if (!by_order.same_grids(first != nullptr ? first->streams
                                            : Streams(recording, setup, states, inputs))) {
    if (Outcome other = pair_streams(std::move(by_order), gains); worth(other) > worth(best)) {
      return other;
    }
  }
  return best;
}

}  // namespace skewlab
