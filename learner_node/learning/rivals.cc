#include "learner_node/learning/rivals.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "learner_node/learning/echo.h"
#include "learner_node/learning/lag_search.h"

namespace skewlab {
namespace {

// In twice the log-likelihood. Noise puts a wrong lag this far ahead less than once in a million.
constexpr double decisive_lead = 25;

// The distance between two fits' coefficients, in the standard errors of the first, along the
// direction in which it is largest.
double distance_between(const Fit& fit, const Fit& other) {
  const Columns next = fit.layout.next;
  Moments moments = fit.moments;
  moments.add_noise(next, 100 * exact_tolerance);
  const Matrix change = multiply(moments.R.topLeftCorner(next.first, next.first),
                                 other.moments.regress(next) - fit.moments.regress(next));
  const Matrix whitened =
      multiply(change, solve_upper(moments.R.bottomRightCorner(next.count, next.count),
                                   Matrix::Identity(next.count, next.count)));
  const double distance =
      singular_value_decomposition(whitened).values(0) * std::sqrt(fit.spare_rows());
  return std::isfinite(distance) ? distance : infinity;
}

class Contest {
 public:
  Contest(const Streams& streams, const Consensus& consensus, std::span<const Matrix> gains)
      : streams_(streams), exact_(consensus.fit.exact()), gains_(gains) {
    // Enough pairs for the chosen lag to win clearly, if it can.
    const Index width = streams.layout().next.end();
    const double information = std::max(evidence(consensus.fit).information, 1e-6);
    pairs_ = thinned(consensus.pairs, exact_ ? streams.layout().next.first * 3 / 2 + 200
                                             : 4 * width + 5000 + std::lround(5000 / information));
  }

  // Whether the shift is a rival.
  bool enter(Index shift, bool nearby) {
    const Pairs moved = streams_.shifted(pairs_, shift);
    if (std::ssize(moved) < std::max(fewest_pairs(streams_), std::ssize(pairs_) / 5)) {
      return false;
    }
    const Fit rival(streams_, moved);
    if (!rival.exact() && (exact_ || !evidence(rival).significant(2.5))) {
      return false;
    }
    const Fit chosen(streams_, streams_.shifted(moved, -shift));
    const Evidence ours = evidence(chosen);
    const double lead = ours.information - evidence(rival).information;
    // A model that is not quite right favours some far lags over others by more than noise would.
    const double margin = nearby ? 0 : 0.25 * std::min(ours.information, 2.0);
    if (!exact_ && (lead - margin) * ours.rows > decisive_lead) {
      return false;
    }
    if (shift > 0 && find_echo(streams_, moved, rival.exact(), gains_)) {
      return false;
    }
    rivals_.farthest = std::max(rivals_.farthest, std::abs(shift));
    rivals_.spread = std::max(rivals_.spread, distance_between(chosen, rival));
    return true;
  }

  [[nodiscard]] const Rivals& rivals() const { return rivals_; }

 private:
  const Streams& streams_;
  bool exact_;
  std::span<const Matrix> gains_;
  Pairs pairs_;
  Rivals rivals_;
};

}  // namespace

Rivals find_rivals(const Streams& streams, const Consensus& consensus,
                   std::span<const Index> shifts, std::span<const Matrix> gains) {
  Contest contest(streams, consensus, gains);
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
