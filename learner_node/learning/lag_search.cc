#include "learner_node/learning/lag_search.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "learner_node/learning/lag_screen.h"

namespace skewlab {
namespace {

// The floating-point operations that one search may spend on fits.
constexpr double search_budget = 6e6;

double cost_of_fit(const Streams& streams, Index rows) {
  const auto columns = static_cast<double>(streams.layout().next.end());
  return 2 * static_cast<double>(rows) * (columns + 8) * (columns + 8);
}

// Whether every input changes at most commands.
bool keeps_moving(const Streams& streams, const Pairs& pairs) {
  const auto inputs = streams.recording().inputs.matrix();
  const Pairs sample = thinned(pairs, 32);
  for (Index channel = 0; channel < inputs.rows(); ++channel) {
    const auto still = std::ranges::count_if(sample, [&](Pair pair) {
      const int command = streams.input_at(pair.slot);
      return command > 0 && inputs(channel, command) == inputs(channel, command - 1);
    });
    if (2 * still > std::ssize(sample)) {
      return false;
    }
  }
  return true;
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
    if (std::ranges::find(tried_, lag) != tried_.end()) {
      return;
    }
    tried_.push_back(lag);
    const Pairs pairs = streams_.pairs_at(found_.block, lag);
    if (std::ssize(pairs) >= needed_) {
      const Fit fit(streams_, pairs);
      found_.candidates.push_back({lag, fit.exact(), evidence(fit)});
      // Inputs that merely stand still for a while are not feedback.
      const bool follows = fit.follows_state() && keeps_moving(streams_, pairs);
      found_.unprobed =
          found_.unprobed ||
          (fit.unprobed() && (follows || 2 * std::ssize(pairs) > streams_.all().count));
      if (follows && fit.spare_rows() >= 10 && fit.log_probe() < found_.feedback.log_probe) {
        found_.feedback = {found_.block, lag, fit.log_probe()};
      }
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
    found_.is_echo = found_.unprobed && !found_.candidates[0].exact;
    return std::move(found_);
  }

 private:
  const Streams& streams_;
  Index needed_;
  LagSearch found_;
  std::vector<Index> tried_;
};

// Fits every lag at which the block overlaps the inputs if the budget allows, and otherwise the
// most promising ones.
LagSearch search_lags(const Streams& streams, Stretch block, double budget = search_budget) {
  if (std::min(block.count, std::ssize(streams.inputs())) < fewest_pairs(streams)) {
    return {};
  }
  LagTrials trials(streams, block);
  const LagRange lags = trials.range();
  if (lags.count() < 1) {
    return {};
  }
  const auto affordable = static_cast<Index>(budget / cost_of_fit(streams, block.count));
  const LagScreen screen = screen_lags(streams, block, lags, streams.layout().x.count,
                                       std::clamp<Index>(affordable / 4, 4, 32));
  for (const LagScore& peak : screen.peaks) {
    // A peak far below the first is neither the lag nor a rival to it.
    if (peak.score < screen.peaks[0].score / 2 && (trials.has_exact() || affordable < 16)) {
      break;
    }
    trials.fit(peak.lag);
  }
  // At lag 0 both streams began at once.
  for (const Index lag : {Index{0}, screen.feedback.lag, screen.feedback.lag + 1,
                          screen.feedback.lag - streams.recording().loop_delay.most}) {
    if (!trials.has_exact()) {
      trials.fit(lag);
    }
  }
  trials.climb();
  // Lost samples blur the screen under a smooth probe, so the nearer lags are tried one by one.
  const Index farthest = std::max(-lags.least, lags.most);
  const Index reach = lags.count() <= affordable ? farthest : screen.sharp ? 0 : affordable / 2;
  const bool settled = trials.has_exact();
  for (Index lag = std::max(lags.least, -reach); !settled && lag <= std::min(lags.most, reach);
       ++lag) {
    trials.fit(lag);
  }
  return std::move(trials).finish();
}

// Whether the inputs explain so much that no step can hide in the block.
bool is_clean(const Streams& streams, const LagSearch& search) {
  const auto directions =
      static_cast<double>(std::min(streams.layout().u.count, streams.layout().x.count));
  if (!search.found() || (search.is_echo && !search.candidates[0].exact)) {
    return false;
  }
  // Sines fit well over a short overlap at many a wrong lag.
  const LagCandidate& best = search.candidates[0];
  return best.exact || (best.evidence.strength() > 3 * directions &&
                        3 * best.evidence.pairs > 2 * search.block.count);
}

// Most recordings begin at about the same time and have a random probe. Then a few states and the
// nearer lags are enough to show one peak, and one fit confirms it.
std::optional<LagSearch> glance(const Streams& streams, Stretch block) {
  constexpr Index reach = 10'000;
  if (std::min(block.count, std::ssize(streams.inputs())) < fewest_pairs(streams)) {
    return std::nullopt;
  }
  LagTrials trials(streams, block);
  const LagRange lags{std::max(trials.range().least, -reach), std::min(trials.range().most, reach)};
  if (lags.count() < 3) {
    return std::nullopt;
  }
  const LagScreen screen =
      screen_lags(streams, block, lags, std::min<Index>(streams.layout().x.count, 6), 2);
  if (!screen.sharp) {
    return std::nullopt;
  }
  trials.fit(screen.peaks[0].lag);
  if (!trials.has_exact()) {
    trials.fit(screen.peaks[0].lag - 1);  // which shows whether the peak is an echo without a probe
  }
  LagSearch search = std::move(trials).finish();
  search.unrivalled = true;
  return is_clean(streams, search) ? std::optional(std::move(search)) : std::nullopt;
}

bool is_beyond_doubt(const LagSearch& search) {
  return search.found() && (search.candidates[0].exact ||
                            (!search.is_echo && search.candidates[0].evidence.significant(12)));
}

void keep_better(LagSearch& best, LagSearch other) {
  const bool unprobed = best.unprobed || other.unprobed;
  const FeedbackLag feedback =
      std::ranges::min(best.feedback, other.feedback, {}, &FeedbackLag::log_probe);
  if (best.candidates.empty() ||
      (other.found() &&
       (!best.found() ||
        (best.is_echo != other.is_echo ? best.is_echo
                                       : ranks_higher(other.candidates[0], best.candidates[0]))))) {
    best = std::move(other);
  }
  best.unprobed = unprobed;
  best.feedback = feedback;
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
    if (parts > 2 && best.block.count == block.count && is_beyond_doubt(best)) {
      return;
    }
    for (Index part = 0; part < parts && !is_clean(streams, best); ++part) {
      keep_better(best, search_lags(streams, {block.first + part * size, size},
                                    search_budget / static_cast<double>(parts * parts)));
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

double LagSearch::chance() const {
  // Unrelated data pass about once in a million searches.
  return std::sqrt(22 + 2 * std::log(static_cast<double>(std::max<Index>(lags, 1))));
}

bool LagSearch::found() const {
  return !candidates.empty() &&
         (candidates[0].exact || candidates[0].evidence.significant(chance()));
}

Index fewest_pairs(const Streams& streams) {
  const Layout& layout = streams.layout();
  // Any m + 1 commands can be mapped onto any others, so they alone would fit at every lag.
  const Index commands = layout.c.count + layout.u.count + 2;
  return std::max(layout.next.first + 2, commands * streams.hold());
}

LagSearch find_seed(const Streams& streams) {
  const Index all = streams.all().count;
  const Index first_size =
      std::max({Index{256}, 4 * streams.layout().next.end(), 8 * fewest_pairs(streams)});
  const auto is_most = [&](Index size) { return 3 * size >= 2 * all; };
  // A small search is so quick that a glance would save nothing.
  if (cost_of_fit(streams, all) > search_budget / 20) {
    if (auto search =
            glance(streams, is_most(first_size) ? streams.all()
                                                : Stretch{(all - first_size) / 2, first_size})) {
      return std::move(*search);
    }
  }
  LagSearch best;
  for (Index size = first_size;; size *= 8) {
    if (is_most(size)) {
      keep_better(best, search_lags(streams, streams.all()));
      break;
    }
    for (const Index first : {(all - size) / 2, Index{0}, all - size}) {
      // A long recording is worth a longer search.
      keep_better(best,
                  search_lags(streams, {first, size},
                              std::clamp(4e4 * static_cast<double>(all), search_budget, 2e8)));
      if (is_beyond_doubt(best)) {
        break;
      }
    }
    if (is_beyond_doubt(best)) {
      break;
    }
  }
  search_parts(streams, best);
  return best;
}

}  // namespace skewlab
