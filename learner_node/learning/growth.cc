#include "learner_node/learning/growth.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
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

// Under a delay that varies, no one lag is right for most transitions. So each takes the command
// nearby that fits it best, until the model stops changing. Among so few choices chance cannot
// lower the noise as far as the right ones do.
void choose_commands(const Streams& streams, const Pairs& pairs, Consensus& consensus) {
  const DelayRange delay = streams.recording().loop_delay;
  const Index reach = std::min(delay.most - delay.least, 8);
  const Pairs sample = thinned(pairs, 2000);
  Consensus trial = fitted_to(streams, sample);
  for (int round = 0; round < 30 && !trial.fit.exact(); ++round) {
    const Residuals residuals(streams, trial.fit);
    const Matrix needs = residuals.needs(sample);
    const Index first = sample.front().slot - reach;
    const Matrix supplies = residuals.supplies(first, sample.back().slot + reach + 1 - first);
    Pairs chosen = sample;
    for (Index i = 0; i < needs.cols(); ++i) {
      double least = infinity;
      for (Index slot = sample[i].slot - reach; slot <= sample[i].slot + reach; ++slot) {
        if (const double misfit = (needs.col(i) - supplies.col(slot - first)).squaredNorm();
            misfit < least) {
          least = misfit;
          chosen[i].slot = static_cast<int>(slot);
        }
      }
    }
    if (chosen == trial.pairs) {
      break;
    }
    trial = fitted_to(streams, std::move(chosen));
  }
  trial = find_consensus(streams, trial.pairs);
  if (trial.fit.exact() || trial.fit.log_noise() < consensus.fit.log_noise() - 7) {
    consensus = std::move(trial);
  }
}

// Slight nonlinearity leaves residuals with long tails, and trimming them never ends. If most of
// the outliers are small beside what the inputs do, they are not wrong pairs.
void readmit_near_misses(const Streams& streams, const Pairs& path, Consensus& consensus) {
  const Index outliers = std::ssize(path) - std::ssize(consensus.pairs);
  if (8 * outliers < std::ssize(path) ||
      (consensus.fit.exact() && 3 * outliers < std::ssize(path))) {
    return;
  }
  Pairs kept = no_more_surprising(
      path, Residuals(streams, consensus.fit, 0.02).surprises(path, consensus.pairs), 1);
  if (2 * (std::ssize(path) - std::ssize(kept)) < outliers) {
    consensus = fitted_to(streams, std::move(kept));
  }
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

Consensus grow_pairing(const Streams& streams, Stretch block, Pairs seed, Stretch reach) {
  const Index all = reach.count;
  Consensus consensus = find_consensus(streams, seed);
  if (consensus.fit.exact() && std::ssize(consensus.pairs) >= all - 1) {
    return consensus;
  }
  if (const DelayRange delay = streams.recording().loop_delay;
      delay.most > delay.least && !consensus.fit.exact() &&
      std::ranges::is_sorted(seed, {}, &Pair::slot)) {
    choose_commands(streams, seed, consensus);
  }
  Pairs path = std::move(seed);
  Stretch stretch = block;
  for (int whole_rounds = 0; whole_rounds < 4;) {
    stretch = stretch.count * 64 >= all ? reach : streams.around(stretch, stretch.count * 16);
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
    const bool worth_another = moved && (improved || all < 2000);
    if (whole_rounds > 0 && !worth_another) {
      break;
    }
  }
  readmit_near_misses(streams, path, consensus);
  consensus.outliers = std::max<Index>(std::ssize(path) - std::ssize(consensus.pairs), 0);
  return consensus;
}

}  // namespace skewlab
