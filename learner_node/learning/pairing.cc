#include "learner_node/learning/pairing.h"

#include <fmt/core.h>

#include <algorithm>

#include "learner_node/learning/challengers.h"
#include "learner_node/learning/echo.h"
#include "learner_node/learning/lag_search.h"
#include "learner_node/learning/statistics.h"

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
  if (seed.candidates[0].evidence.rows <= 0) {
    Refusal refusal = too_few(streams, streams.layout().next.end() + 2);
    refusal.reason += " when no model fits exactly";
    return refusal;
  }
  return {Status::ambiguous,
          "at no offset do the inputs explain the states better than chance: they may be unrelated "
          "or from another time, or the probe too weak for the noise in so few samples"};
}

Refusal undecided(Index samples) {
  return {
      Status::ambiguous,
      fmt::format("offsets {} sample{} apart fit about equally well and give different models: "
                  "the inputs are too smooth or periodic, or the noise too strong; add noise to "
                  "the probe",
                  samples, samples == 1 ? "" : "s"),
      true};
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

// The pairs at the lag that most have, if some have another.
Pairs at_usual_lag(const Streams& streams, const Pairs& pairs) {
  const double usual = sampled_median(
      std::ssize(pairs), [&](Index i) { return static_cast<double>(streams.lag_of(pairs[i])); });
  Pairs same;
  std::ranges::copy_if(pairs, std::back_inserter(same), [&](Pair pair) {
    return static_cast<double>(streams.lag_of(pair)) == usual;
  });
  return 2 * same.size() > pairs.size() && same.size() < pairs.size() ? same : Pairs();
}

std::optional<Echo> echo_in(const Streams& streams, const Consensus& consensus,
                            std::span<const Matrix> gains) {
  const bool exact = consensus.fit.exact();
  // Pairs that were picked from many may resemble any gain.
  const bool picked = 5 * consensus.outliers > 2 * std::ssize(consensus.pairs);
  gains = gains.first(picked ? 0 : gains.size());
  auto echo = find_echo(streams, consensus.pairs, exact, gains);
  // A few pairs at another lag blur an echo.
  if (const Pairs usual = exact ? Pairs() : at_usual_lag(streams, consensus.pairs);
      !usual.empty()) {
    const auto plainer = find_echo(streams, usual, exact, gains);
    return plainer ? plainer : echo;
  }
  return echo;
}

// Moves a pairing that is an echo back to its cause, and returns by how much. Nothing if no cause
// shows.
std::optional<Index> escape_echoes(const Streams& streams, Consensus& consensus,
                                   std::span<const Matrix> gains) {
  Index shift = 0;
  for (int tries = 0; tries < 3; ++tries) {
    const auto echo = echo_in(streams, consensus, gains);
    if (!echo) {
      return shift;
    }
    const LagCandidate cause = best_cause(streams, consensus.pairs, *echo);
    // What an echo explains is noise, which is not smooth.
    const double lead = character_of(streams, consensus).smoothness > 0.6 ? 0.5 : 3;
    if (echo->against.significant(4.5) && !cause.exact &&
        echo->against.information > std::max(lead * cause.evidence.information,
                                             0.05 * evidence(consensus.fit).information)) {
      return shift;
    }
    // An echo that fits exactly leaves no room for a probe.
    const bool clear = !consensus.fit.exact() && cause.evidence.significant(5) &&
                       cause.evidence.information > 1.5 * echo->against.information;
    if (!cause.exact && !clear) {
      break;
    }
    shift += cause.lag;
    consensus = grow_pairing(streams, streams.all(), streams.shifted(consensus.pairs, cause.lag),
                             streams.all());
  }
  return std::nullopt;
}

// Whether some block has inputs that are exactly the controller's answers, and the pairing does not
// rest on a probe elsewhere. Noise then makes other lags look like causes.
bool lacks_probe(const Streams& streams, const Consensus& consensus, const FeedbackLag& feedback,
                 std::span<const Matrix> gains) {
  const Pairs answers = streams.pairs_at(feedback.block, feedback.lag);
  if (consensus.fit.exact() || answers.empty() || !Fit(streams, answers).unprobed()) {
    return false;
  }
  const Index lag = feedback.lag - streams.recording().loop_delay.most;
  const auto agreeing = std::ranges::count_if(
      consensus.pairs, [&](Pair pair) { return streams.lag_of(pair) == lag; });
  // A state that stores the input fixes it just as exactly.
  return 2 * agreeing < std::ssize(consensus.pairs) &&
         find_echo(streams, streams.shifted(answers, 1), true, gains).has_value();
}

// Grows a pairing from one lag of a block and puts it through every check. `z` is how far beyond
// chance it must come.
Outcome pair_from(const std::shared_ptr<Streams>& shared, const LagSearch& seed, Stretch block,
                  Index lag, double z, std::span<const Matrix> gains) {
  const Streams& streams = *shared;
  Pairs pairs = streams.pairs_at(block, lag);
  if (std::ssize(pairs) < fewest_pairs(streams)) {
    return without_lag(streams, seed);
  }
  Consensus consensus = grow_pairing(streams, block, std::move(pairs), streams.all());
  if (!consensus.fit.exact() && !evidence(consensus.fit).significant(z)) {
    return without_lag(streams, seed);
  }
  const std::optional<Index> shift = escape_echoes(streams, consensus, gains);
  if (!shift && consensus.fit.exact()) {
    return unprobed();
  }
  const Character character = character_of(streams, consensus);
  if (!shift || contradicts(streams, consensus, seed.feedback) ||
      (!gain_is_known(streams.recording(), gains) &&
       trails_feedback(streams, consensus, character, seed.feedback))) {
    return Refusal{Status::not_exciting,
                   "the inputs fit best as the controller's answer to the states, and not as their "
                   "cause: the probe is too weak for the noise"};
  }
  // Across a change of lag the search cannot see the whole of a controller's law, nor rule it out.
  const bool may_be_law =
      !gain_is_known(streams.recording(), gains) && streams.lag_changes(consensus.pairs) > 0;
  if (consensus.fit.unprobed() ||
      (seed.unprobed && (may_be_law || lacks_probe(streams, consensus, seed.feedback, gains)))) {
    return unprobed();
  }
  if (!is_orderly(streams, consensus)) {
    return Refusal{Status::ambiguous,
                   "no steady offset lets one linear model explain most of the samples: the inputs "
                   "may be unrelated to the states, or too many commands were lost or late"};
  }
  if (!beats_chance(streams, consensus, character, *shift == 0 ? z : 5) ||
      is_contrived(streams, consensus, character)) {
    return without_lag(streams, seed);
  }
  if (seed.unrivalled && *shift == 0) {
    return Pairing{shared, std::move(consensus), character, {}};
  }
  const Rivals rivals =
      find_rivals(streams, consensus, character, runners_up(seed, lag + *shift), gains);
  if (rivals.disagree()) {
    return undecided(rivals.farthest);
  }
  if (const auto distance = find_challenger(streams, consensus, seed, gains)) {
    return undecided(*distance);
  }
  return Pairing{shared, std::move(consensus), character, rivals};
}

bool far_ahead_of(const Pairing& pairing, const LagCandidate& candidate) {
  const Fit& fit = pairing.consensus.fit;
  return fit.exact() || (pairing.character.signal_to_noise > plain_signal_to_noise &&
                         evidence(fit).information > candidate.evidence.information + 2);
}

Outcome pair_streams(const std::shared_ptr<Streams>& streams, std::span<const Matrix> gains) {
  const LagSearch seed = find_seed(*streams);
  if (seed.candidates.empty()) {
    return too_few(*streams, fewest_pairs(*streams));
  }
  // Outliers can hide a lag from the search. One that shows only without them must be far clearer.
  const double without_search = 2 * seed.chance();
  const Index lag = seed.candidates[0].lag;
  Outcome outcome = pair_from(streams, seed, seed.block, lag,
                              seed.found() ? seed.chance() : without_search, gains);
  const FeedbackLag& feedback = seed.feedback;
  const Index answered = feedback.lag - streams->recording().loop_delay.most;
  const auto* refusal = std::get_if<Refusal>(&outcome);
  // Under strong feedback one lost command outweighs the probe, but the feedback marks the lag.
  if (refusal != nullptr && !refusal->conclusive && !seed.candidates[0].exact &&
      feedback.block.count > 0 && answered != lag) {
    Outcome other = pair_from(streams, seed, feedback.block, answered, without_search, gains);
    if (const auto* pairing = std::get_if<Pairing>(&other);
        pairing != nullptr && far_ahead_of(*pairing, seed.candidates[0])) {
      return other;
    }
  }
  return refusal != nullptr && seed.unprobed ? unprobed() : std::move(outcome);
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

// Whether the pairing kept nearly every transition that has an input.
bool leaves_little(const Outcome& outcome, Index pairs_per_outlier) {
  const auto* pairing = std::get_if<Pairing>(&outcome);
  return pairing != nullptr && pairing->character.signal_to_noise > plain_signal_to_noise &&
         pairs_per_outlier * pairing->consensus.outliers < std::ssize(pairing->consensus.pairs);
}

// Whether more pairs could hardly matter: it has very many, or nearly every one that fits.
bool misses_little(const Outcome& outcome) {
  const auto* pairing = std::get_if<Pairing>(&outcome);
  return pairing != nullptr &&
         (pairing->consensus.pairs.size() > 1000 || leaves_little(outcome, 16));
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
  const auto by_stamps = std::make_shared<Streams>(recording, setup, states, inputs);
  Outcome best = pair_streams(by_stamps, gains);
  const auto is_conclusive = [&] {
    const auto* refusal = std::get_if<Refusal>(&best);
    return refusal != nullptr && refusal->conclusive;
  };
  // A step in a short log may leave too little on either side of it to start from.
  if (recording.inputs.sequence.empty() && !is_conclusive() && !misses_little(best)) {
    const auto without_steps = [](Spacing spacing) {
      return spacing == Spacing::stamps ? Spacing::stamps_without_steps : spacing;
    };
    const auto joined =
        std::make_shared<Streams>(recording, setup, without_steps(states), without_steps(inputs));
    if (!joined->same_grids(*by_stamps)) {
      if (Outcome other = pair_streams(joined, gains); worth(other) > worth(best)) {
        best = std::move(other);
      }
    }
  }
  if (leaves_little(best, 4) || is_conclusive()) {
    return best;
  }
  // Steps and heavy jitter put gaps into the stamps that the streams do not have.
  const auto by_order = std::make_shared<Streams>(recording, setup, Spacing::order, Spacing::order);
  if (by_order->same_grids(*by_stamps)) {
    return best;
  }
  // The order of a log's rows hides its losses, so it is believed only where it fits very well.
  Outcome other = pair_streams(by_order, gains);
  const bool credible = !recording.states.sequence.empty() || leaves_little(other, 12);
  return credible && worth(other) > worth(best) ? std::move(other) : std::move(best);
}

}  // namespace skewlab
