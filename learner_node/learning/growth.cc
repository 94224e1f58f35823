#include "learner_node/learning/growth.h"

#include <algorithm>
#include <cmath>

#include "learner_node/learning/lag_search.h"
#include "learner_node/learning/lag_tracking.h"

namespace skewlab {
namespace {

Consensus fitted_to(const Streams& streams, Pairs pairs) {
  Fit fit(streams, pairs);
  return {std::move(pairs), std::move(fit)};
}

Pairs no_more_surprising(const Pairs& pairs, const Vector& surprises, double limit) {
  Pairs kept;
  kept.reserve(pairs.size());
  for (Index i = 0; i < surprises.size(); ++i) {
    if (surprises(i) <= limit) {
      kept.push_back(pairs[i]);
    }
  }
  return kept;
}

// Refits to those of the `candidates` that the model explains, until they stay the same.
void settle(const Streams& streams, const Pairs& candidates, Consensus& consensus) {
  for (int round = 0; round < 12; ++round) {
    const Vector surprises =
        Residuals(streams, consensus.fit).surprises(candidates, consensus.pairs);
    Pairs kept = no_more_surprising(candidates, surprises, 1);
    if (kept == consensus.pairs || std::ssize(kept) < fewest_pairs(streams)) {
      return;
    }
    Consensus next = fitted_to(streams, std::move(kept));
    if (consensus.fit.exact() && !next.fit.exact() && next.pairs.size() <= consensus.pairs.size()) {
      return;
    }
    const bool all_exact = next.fit.exact() && next.pairs.size() == candidates.size();
    // In a long record a few pairs always lie near the limit, and do not matter.
    const bool steady =
        next.pairs.size() > 500 && std::abs(next.fit.log_noise() - consensus.fit.log_noise()) < 0.3;
    consensus = std::move(next);
    if (all_exact || steady) {
      return;
    }
  }
}

// Where outliers are so many that they hide each other, dropping the worst pairs again and again
// makes the noise collapse, as it never does with right pairs.
void concentrate(const Streams& streams, const Pairs& candidates, Consensus& consensus) {
  const Layout& layout = streams.layout();
  const Index count = std::ssize(candidates);
  const Index fewest = std::max((count + layout.next.first) * 2 / 5, fewest_pairs(streams) + 2);
  if (count * layout.next.end() * layout.next.end() > 3'000'000) {
    return;
  }
  Consensus trial = consensus;
  for (Index size = std::ssize(trial.pairs); size > fewest;) {
    size = std::max(fewest, size - 1 - (size - layout.next.first) / 8);
    const Vector surprises = Residuals(streams, trial.fit).surprises(candidates, trial.pairs);
    std::vector<double> sorted(surprises.begin(), surprises.end());
    std::ranges::nth_element(sorted, sorted.begin() + size - 1);
    Pairs kept = no_more_surprising(candidates, surprises, sorted[size - 1]);
    if (std::ssize(kept) < fewest) {
      return;
    }
    trial = fitted_to(streams, std::move(kept));
    if (trial.fit.exact()) {
      break;
    }
  }
  settle(streams, candidates, trial);
  const auto directions = static_cast<double>(std::min(layout.u.count, layout.x.count));
  const bool collapsed = trial.fit.spare_rows() > static_cast<double>(layout.x.count + 12) &&
                         trial.fit.log_noise() < consensus.fit.log_noise() - 3 * directions;
  if (trial.fit.exact() || collapsed) {
    consensus = std::move(trial);
  }
}

Stretch widened(Stretch stretch, Index all) {
  const Index count = stretch.count * 64 >= all ? all : stretch.count * 16;
  return {std::clamp<Index>(stretch.first - (count - stretch.count) / 2, 0, all - count), count};
}

}  // namespace

Consensus find_consensus(const Streams& streams, const Pairs& pairs) {
  Consensus consensus = fitted_to(streams, pairs);
  if (!consensus.fit.exact()) {
    settle(streams, pairs, consensus);
  }
  if (!consensus.fit.exact()) {
    concentrate(streams, pairs, consensus);
  }
  consensus.outliers = std::ssize(pairs) - std::ssize(consensus.pairs);
  return consensus;
}

Consensus grow_pairing(const Streams& streams, Stretch block, Pairs seed) {
  const Index all = streams.all().count;
  Consensus consensus = find_consensus(streams, seed);
  if (consensus.fit.exact() && std::ssize(consensus.pairs) >= all - 1) {
    return consensus;
  }
  Pairs path = std::move(seed);
  Stretch stretch = block;
  for (int whole_rounds = 0; whole_rounds < 4;) {
    stretch = widened(stretch, all);
    const double noise_before = consensus.fit.log_noise();
    Pairs tracked = track_lags(streams, Residuals(streams, consensus.fit), stretch,
                               consensus.pairs[consensus.pairs.size() / 2]);
    const bool moved = tracked != path;
    if (moved && std::ssize(tracked) >= fewest_pairs(streams)) {
      path = std::move(tracked);
      settle(streams, path, consensus);
    }
    whole_rounds += stretch.count == all ? 1 : 0;
    const bool improved = consensus.fit.log_noise() < noise_before - 0.1 && !consensus.fit.exact();
    if (whole_rounds > 0 && !(moved && (improved || all < 2000))) {
      break;
    }
  }
  consensus.outliers = std::max<Index>(std::ssize(path) - std::ssize(consensus.pairs), 0);
  return consensus;
}

}  // namespace skewlab
