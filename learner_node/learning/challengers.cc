#include "learner_node/learning/challengers.h"

#include <algorithm>
#include <set>

#include "learner_node/learning/echo.h"
#include "learner_node/learning/rivals.h"

namespace skewlab {
namespace {

// A challenger that is credible at all shows it within this many transitions.
constexpr Index longest_growth = 2000;
constexpr int most_searched_starts = 10;

std::span<const Pair> within(const Pairs& pairs, Stretch stretch) {
  return {std::ranges::lower_bound(pairs, stretch.first, {}, &Pair::transition),
          std::ranges::lower_bound(pairs, stretch.end(), {}, &Pair::transition)};
}

double outlier_share(const Consensus& consensus) {
  return static_cast<double>(consensus.outliers) /
         static_cast<double>(consensus.outliers + std::ssize(consensus.pairs));
}

bool is_telling(const LagCandidate& candidate) {
  return candidate.exact || candidate.evidence.information > 0.3;
}

class Challenge {
 public:
  Challenge(const Streams& streams, const Consensus& chosen, const LagSearch& seed,
            std::span<const Matrix> gains)
      : streams_(streams),
        chosen_(chosen),
        gains_(gains),
        information_(evidence(chosen.fit).information),
        may_lack_probe_(seed.unprobed),
        flawless_(chosen.outliers == 0 && !seed.unprobed &&
                  10 * std::ssize(chosen.pairs) >= 7 * streams.all().count &&
                  streams.lag_changes(chosen.pairs) == 0) {}

  // A pairing that needed no step and no omission is only challenged by a start that fits well.
  [[nodiscard]] bool worth_growing(const Evidence& start) const {
    return !flawless_ || start.information > 0.25 * information_;
  }
  [[nodiscard]] bool flawless() const { return flawless_; }

  // Grows `start`, which pairs transitions of `block`. Returns its distance if it is credible.
  [[nodiscard]] std::optional<Index> from(Stretch block, Pairs start) const {
    const Stretch reach = streams_.around(block, std::max(block.count, longest_growth));
    const std::span<const Pair> ours = within(chosen_.pairs, reach);
    if (std::ssize(start) < fewest_pairs(streams_) || ours.empty() || mostly_ours(start)) {
      return std::nullopt;
    }
    const Consensus other = grow_pairing(streams_, block, std::move(start), reach);
    const double size = static_cast<double>(other.pairs.size()) / static_cast<double>(ours.size());
    const bool corrects_ours = other.fit.exact() && !chosen_.fit.exact();
    if ((mostly_ours(other.pairs) && !corrects_ours) || !is_orderly(streams_, other) ||
        distance_between(chosen_.fit, other.fit) <= Rivals::widest_agreement ||
        !is_credible(other, size)) {
      return std::nullopt;
    }
    return std::max<Index>(std::abs(streams_.middle_lag(other.pairs) - streams_.middle_lag(ours)),
                           1);
  }

 private:
  [[nodiscard]] bool mostly_ours(const Pairs& pairs) const {
    const auto shared = std::ranges::count_if(pairs, [&](Pair pair) {
      const std::span<const Pair> ours = within(chosen_.pairs, {pair.transition, 1});
      return !ours.empty() && ours.front() == pair;
    });
    return 2 * static_cast<std::size_t>(shared) >= std::min(pairs.size(), chosen_.pairs.size());
  }

  // `size` is its number of pairs over ours. Information is no fair judge between the two, because
  // an input that holds some of the later state explains noise that the true input cannot.
  [[nodiscard]] bool is_credible(const Consensus& other, double size) const {
    const bool exact = other.fit.exact();
    const bool as_tidy = outlier_share(other) < outlier_share(chosen_) + 0.1;
    if (exact && size >= 0.95 && as_tidy) {
      return true;
    }
    // Inputs that are the controller's law can give away as many states exactly.
    const Layout& layout = streams_.layout();
    if (other.fit.unprobed() && layout.x.count <= layout.u.count) {
      return true;
    }
    const Evidence theirs = evidence(other.fit);
    if (!exact && !theirs.significant(4.5)) {
      return false;
    }
    if (find_echo(streams_, other.pairs, exact, gains_)) {
      // The cause of a state that stores its input looks like an echo too.
      return size > 1.15 && theirs.information > information_;
    }
    // Where some lag leaves an input without a probe, our fit may be the controller's law.
    if (may_lack_probe_ || (exact && !chosen_.fit.exact() && size > 0.4)) {
      return true;
    }
    const Character character = character_of(streams_, other);
    return character.redundancy < 2.6 &&
           ((size > 0.4 && as_tidy && theirs.information > 0.35 * information_) ||
            (size > 1 && character.signal_to_noise > plain_signal_to_noise));
  }

  const Streams& streams_;
  const Consensus& chosen_;
  std::span<const Matrix> gains_;
  double information_;
  bool may_lack_probe_;
  bool flawless_;
};

}  // namespace

std::optional<Index> find_challenger(const Streams& streams, const Consensus& chosen,
                                     const LagSearch& seed, std::span<const Matrix> gains) {
  const Challenge challenge(streams, chosen, seed, gains);
  std::optional<Index> found;
  int starts = 0;
  for (const LagCandidate& other : seed.candidates) {
    if (!found && is_telling(other) && challenge.worth_growing(other.evidence) &&
        starts++ < most_searched_starts) {
      found = challenge.from(seed.block, streams.pairs_at(seed.block, other.lag));
    }
  }
  // The rivals have covered the nearest shifts, but not those by a whole hold.
  if (found || (challenge.flawless() && chosen.fit.exact() && streams.hold() == 1)) {
    return found;
  }
  if (const FeedbackLag& feedback = seed.feedback; feedback.block.count > 0) {
    const Index answered = feedback.lag - streams.recording().loop_delay.most;
    found = challenge.from(feedback.block, streams.pairs_at(feedback.block, answered));
  }
  // The pairing's own neighbours keep its steps, which no lag of the search has.
  const Stretch middle =
      streams.around({chosen.pairs[chosen.pairs.size() / 2].transition, 1}, longest_growth);
  const std::span<const Pair> ours = within(chosen.pairs, middle);
  for (const Index shift : std::set<Index>{-streams.hold(), -2, -1, 1, streams.hold()}) {
    Pairs moved = streams.shifted({ours.begin(), ours.end()}, shift);
    if (found || std::ssize(moved) < fewest_pairs(streams)) {
      continue;
    }
    if (challenge.worth_growing(evidence(Fit(streams, moved)))) {
      found = challenge.from(middle, std::move(moved));
    }
  }
  return found;
}

}  // namespace skewlab
