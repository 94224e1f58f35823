#include "learner_node/learning/lag_search.h"

#include <algorithm>
#include <cmath>

#include "learner_node/learning/lag_screen.h"

namespace skewlab {
namespace {

// The floating-point operations that one search may spend on fits.
constexpr double search_budget = 1e7;

double cost_of_fit(const Streams& streams, Index rows) {
  const auto columns = static_cast<double>(streams.layout().next.end());
  return 2 * static_cast<double>(rows) * (columns + 8) * (columns + 8);
}

class LagTrials {
 public:
  LagTrials(const Streams& streams, Stretch block)
      : streams_(streams),
        needed_(std::max(fewest_pairs(streams),
                         std::min({block.count, std::ssize(streams.inputs()), Index{8000}}) / 5)) {
    found_.block = block;
  }

  // The lags at which enough of the block may overlap the inputs.
  [[nodiscard]] LagRange range() const {
    const auto& transitions = streams_.transitions();
    const Stretch block = found_.block;
    return {-transitions[block.end() - needed_].slot,
            std::ssize(streams_.inputs()) - 1 - transitions[block.first + needed_ - 1].slot};
  }

  void fit(Index lag) {
    if (std::ranges::count(found_.candidates, lag, &LagCandidate::lag) > 0) {
      return;
    }
    const Pairs pairs = streams_.pairs_at(found_.block, lag);
    if (std::ssize(pairs) >= needed_) {
      const Fit fit(streams_, pairs);
      found_.unprobed = found_.unprobed || fit.unprobed();
      found_.candidates.push_back({lag, fit.exact(), evidence(fit)});
    }
  }

  [[nodiscard]] bool has_exact() const {
    return std::ranges::any_of(found_.candidates, &LagCandidate::exact);
  }

  // A smooth input has a broad peak of correlation, whose top need not be the best fit.
  void climb() {
    for (int steps = 0; steps < 64 && !found_.candidates.empty() && !has_exact(); ++steps) {
      const Index top = std::ranges::min_element(found_.candidates, ranks_higher)->lag;
      const std::size_t before = found_.candidates.size();
      fit(top - 1);
      fit(top + 1);
      if (found_.candidates.size() == before) {
        return;
      }
    }
  }

  LagSearch finish() && {
    std::ranges::stable_sort(found_.candidates, ranks_higher);
    found_.lags = range().count();
    return std::move(found_);
  }

 private:
  const Streams& streams_;
  Index needed_;
  LagSearch found_;
};

// Whether the inputs explain so much that no step can hide in the block.
bool is_clean(const Streams& streams, const LagSearch& search) {
  const auto directions =
      static_cast<double>(std::min(streams.layout().u.count, streams.layout().x.count));
  return search.found() &&
         (search.candidates[0].exact || search.candidates[0].evidence.strength() > 3 * directions);
}

void keep_better(LagSearch& best, LagSearch other) {
  const bool unprobed = best.unprobed || other.unprobed;
  if (best.candidates.empty() ||
      (other.found() && (!best.found() || ranks_higher(other.candidates[0], best.candidates[0])))) {
    best = std::move(other);
  }
  best.unprobed = unprobed;
}

void search_parts(const Streams& streams, LagSearch& best) {
  const Stretch block = best.block;
  for (const Index parts : {2, 3, 5}) {
    const Index size = block.count / parts;
    const bool quick = cost_of_fit(streams, size) < search_budget / 20;
    if (size < (quick ? fewest_pairs(streams) : streams.layout().next.end() * 3 / 2)) {
      return;
    }
    // Under noise, short parts say less than the whole does in spite of a step.
    if (parts > 2 && best.found() && best.block.count == block.count &&
        best.candidates[0].evidence.significant(12)) {
      return;
    }
    for (Index part = 0; part < parts && !is_clean(streams, best); ++part) {
      keep_better(best, search_lags(streams, {block.first + part * size, size}));
    }
  }
}

}  // namespace

bool ranks_higher(const LagCandidate& a, const LagCandidate& b) {
  if (a.exact || b.exact) {
    return a.exact != b.exact ? a.exact : a.evidence.pairs > b.evidence.pairs;
  }
  return a.evidence.strength() > b.evidence.strength();
}

bool LagSearch::found() const {
  // Unrelated data pass about once in a million searches.
  const double z = std::sqrt(22 + 2 * std::log(static_cast<double>(std::max<Index>(lags, 1))));
  return !candidates.empty() && (candidates[0].exact || candidates[0].evidence.significant(z));
}

Index fewest_pairs(const Streams& streams) {
  const Layout& layout = streams.layout();
  // Any m + 1 commands can be mapped onto any others, so they alone would fit at every lag.
  const Index commands = layout.c.count + layout.u.count + 2;
  return std::max(layout.next.first + 2, commands * streams.hold());
}

LagSearch search_lags(const Streams& streams, Stretch block) {
  if (block.count < fewest_pairs(streams) || std::ssize(streams.inputs()) < fewest_pairs(streams)) {
    return {.block = block, .candidates = {}};
  }
  LagTrials trials(streams, block);
  const LagRange lags = trials.range();
  const auto affordable = static_cast<Index>(search_budget / cost_of_fit(streams, block.count));
  const auto peaks = promising_lags(streams, block, lags, std::clamp<Index>(affordable / 4, 4, 32));
  for (const LagScore& peak : peaks) {
    // A peak far below the first is neither the lag nor a rival to it.
    if (peak.score < peaks[0].score / 2 && (trials.has_exact() || affordable < 16)) {
      break;
    }
    trials.fit(peak.lag);
  }
  if (!trials.has_exact()) {
    trials.fit(0);  // both streams began at once
    trials.climb();
  }
  if (!trials.has_exact() && lags.count() <= affordable) {
    for (Index lag = lags.least; lag <= lags.most; ++lag) {
      trials.fit(lag);
    }
  }
  return std::move(trials).finish();
}

LagSearch find_seed(const Streams& streams) {
  const Index all = streams.all().count;
  LagSearch best;
  for (Index size =
           std::max({Index{256}, 4 * streams.layout().next.end(), 8 * fewest_pairs(streams)});
       ; size *= 8) {
    if (3 * size >= 2 * all) {
      keep_better(best, search_lags(streams, streams.all()));
      break;
    }
    for (const Index first : {(all - size) / 2, Index{0}, all - size}) {
      keep_better(best, search_lags(streams, {first, size}));
      if (is_clean(streams, best) ||
          (best.found() && best.candidates[0].evidence.significant(12))) {
        break;
      }
    }
    if (is_clean(streams, best) || (best.found() && best.candidates[0].evidence.significant(12))) {
      break;
    }
  }
  search_parts(streams, best);
  return best;
}

}  // namespace skewlab
