#include "learner_node/learning/rivals.h"

#include <algorithm>
#include <cmath>

#include "learner_node/learning/echo.h"
#include "learner_node/learning/lag_search.h"

namespace skewlab {
namespace {

// In twice the log-likelihood. Noise puts a wrong lag this far ahead less than once in a million.
constexpr double decisive_lead = 25;

class Contest {
 public:
  Contest(const Streams& streams, const Consensus& consensus, const Character& character,
          std::span<const Matrix> gains)
      : streams_(streams),
        consensus_(consensus),
        character_(character),
        exact_(consensus.fit.exact()),
        gains_(gains) {
    // Enough pairs for the chosen lag to win clearly, if it can.
    const Index width = streams.layout().next.end();
    const double information = std::max(evidence(consensus.fit).information, 1e-6);
    pairs_ = thinned(consensus.pairs, exact_ ? streams.layout().next.first * 3 / 2 + 200
                                             : 4 * width + 5000 + std::lround(5000 / information));
  }

  // Whether the shift is a rival.
  bool enter(Index shift, bool nearby) {
    Pairs moved = streams_.shifted(pairs_, shift);
    if (std::ssize(moved) < std::max(fewest_pairs(streams_), std::ssize(pairs_) / 5)) {
      return false;
    }
    Fit rival(streams_, moved);
    if (!rival.exact() && evidence(rival).information > 1.5) {
      trim_alike(moved, rival, shift, nearby);
    }
    if (!rival.exact() && (exact_ || !evidence(rival).significant(2.5))) {
      return false;
    }
    // Over a short overlap nothing leads by much, and chance alone explains a little.
    const Evidence overall = evidence(consensus_.fit);
    if (!nearby && !rival.exact() && evidence(rival).information < 0.4 * overall.information &&
        !evidence(rival).significant(4.5) && overall.significant(9)) {
      return false;
    }
    const Pairs unmoved = streams_.shifted(moved, -shift);
    const Fit chosen(streams_, unmoved);
    if (!exact_ && leads(evidence(chosen), evidence(rival), nearby) &&
        (shift < 0 || !nearby || character_.signal_to_noise > plain_signal_to_noise ||
         leads(evidence_given_past(streams_, unmoved), evidence_given_past(streams_, moved),
               nearby))) {
      return false;
    }
    if (shift > 0 && shift <= 2 * streams_.hold() + streams_.recording().loop_delay.most &&
        find_echo(streams_, moved, rival.exact(), gains_)) {
      return false;
    }
    rivals_.farthest = std::max(rivals_.farthest, std::abs(shift));
    rivals_.spread = std::max(rivals_.spread, distance_between(chosen, rival) /
                                                  std::sqrt(std::min(character_.redundancy, 4.0)));
    return true;
  }

  [[nodiscard]] const Rivals& rivals() const { return rivals_; }

 private:
  [[nodiscard]] bool leads(const Evidence& ours, const Evidence& theirs, bool nearby) const {
    // A model that is not quite right favours some lags over others by more than noise would.
    double margin = std::max(0.15 * (ours.information - 3),
                             nearby ? 0 : 0.25 * std::min(ours.information, 2.0));
    if (character_.redundancy > 3) {
      margin =
          std::max(margin, std::min(ours.information / 2, 4 * std::log(character_.redundancy)));
    }
    return (ours.information - theirs.information - margin) * ours.rows >
           decisive_lead * std::min(character_.redundancy, 4.0);
  }

  // Lets a rival leave out as many pairs as the chosen pairing did, and those beside a step.
  void trim_alike(Pairs& pairs, Fit& fit, Index shift, bool nearby) const {
    if (exact_ && consensus_.outliers == 0 && streams_.lag_changes(pairs) == 0) {
      return;
    }
    Consensus trimmed = find_consensus(streams_, pairs);
    const Index allowed =
        2 * consensus_.outliers * std::ssize(pairs) / std::ssize(consensus_.pairs);
    if (trimmed.outliers <=
        allowed + std::max(4 * std::abs(shift) + 4, exact_ || nearby ? 0 : std::ssize(pairs) / 5)) {
      pairs = std::move(trimmed.pairs);
      fit = std::move(trimmed.fit);
    }
  }

  const Streams& streams_;
  const Consensus& consensus_;
  Character character_;
  bool exact_;
  std::span<const Matrix> gains_;
  Pairs pairs_;
  Rivals rivals_;
};

}  // namespace

Rivals find_rivals(const Streams& streams, const Consensus& consensus, const Character& character,
                   std::span<const Index> shifts, std::span<const Matrix> gains) {
  Contest contest(streams, consensus, character, gains);
  Index covered = 1;
  for (const Index direction : {-1, 1}) {
    for (Index distance = 1;
         !contest.rivals().disagree() && contest.enter(direction * distance, true);
         distance += (distance + 1) / 2) {
      covered = std::max(covered, 2 * distance);
    }
  }
  for (const Index shift : shifts) {
    if (std::abs(shift) > covered && !contest.rivals().disagree()) {
      contest.enter(shift, false);
    }
  }
  return contest.rivals();
}

}  // namespace skewlab
