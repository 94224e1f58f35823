#include "learner_node/learning/lag_tracking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// The cost of giving a transition a lag: its misfit less the mean for a right pair, so that a right
// lag costs nothing on average. It is capped, because a command may never have reached the plant.
class LagCosts {
 public:
  LagCosts(const Streams& streams, const Residuals& residuals, Stretch stretch, Index lag)
      : transitions_(std::span(streams.transitions()).subspan(stretch.first, stretch.count)),
        mean_(static_cast<double>(residuals.directions())),
        cap_(residuals.limit() - mean_),
        wrong_(std::min(cap_, residuals.separation())),
        price_(std::max(0.8 * cap_, 8 + 2 * std::log(static_cast<double>(stretch.count)))),
        near_(2 * streams.hold()),
        needs_(residuals.needs(Streams::unpaired(stretch))) {
    // A short stretch is only a step towards the whole, and need not look far.
    const Index slots = std::ssize(streams.inputs());
    const Index reach = stretch.count == streams.all().count ? slots : 2 * stretch.count;
    first_slot_ = std::clamp<Index>(transitions_.front().slot + lag - reach, 0, slots);
    const Index end = std::clamp<Index>(transitions_.back().slot + lag + reach, first_slot_, slots);
    supplies_ = residuals.supplies(first_slot_, end - first_slot_);
  }

  [[nodiscard]] Index count() const { return std::ssize(transitions_); }
  [[nodiscard]] Index slots() const { return supplies_.cols(); }
  // The mean cost of a wrong lag.
  [[nodiscard]] double wrong() const { return wrong_; }

  // The price of a change of lag. There are more far lags than near ones for noise to pick from.
  [[nodiscard]] double price(Index from, Index to) const {
    return price_ + (std::abs(to - from) > near_ ? 14 + 2 * cap_ : 0);
  }

  [[nodiscard]] double operator()(Index k, Index lag) const {
    const Index slot = transitions_[k].slot + lag - first_slot_;
    if (slot < 0 || slot >= slots()) {
      return wrong_ / 2;
    }
    double misfit = 0;
    for (Index i = 0; i < needs_.rows(); ++i) {
      const double difference = needs_(i, k) - supplies_(i, slot);
      misfit += difference * difference;
    }
    return std::isnan(misfit) ? wrong_ / 2 : std::min(misfit - mean_, cap_);
  }

  // The cost of a whole chunk, or at least `enough` if it is clear early that it is higher.
  [[nodiscard]] double sum(Stretch chunk, Index lag, double enough) const {
    double total = 0;
    for (Index k = chunk.first; k < chunk.end() && total < enough; ++k) {
      total += (*this)(k, lag);
    }
    return total;
  }

  [[nodiscard]] bool meets_inputs(Stretch chunk, Index lag) const {
    return transitions_[chunk.end() - 1].slot + lag >= first_slot_ &&
           transitions_[chunk.first].slot + lag < first_slot_ + slots();
  }

  // The distance from `lag` beyond which the chunk meets no input.
  [[nodiscard]] Index farthest(Stretch chunk, Index lag) const {
    const Index slot = transitions_[chunk.first].slot + lag - first_slot_;
    return std::max(std::abs(slot), std::abs(slots() - slot)) + chunk.count;
  }

 private:
  std::span<const Transition> transitions_;
  double mean_;
  double cap_;
  double wrong_;
  double price_;  // grows with the number of places at which noise could suggest a change
  Index near_;
  Matrix needs_;
  Index first_slot_ = 0;
  Matrix supplies_;
};

// Proposes a lag for each chunk of transitions: that of its neighbour while it fits, and otherwise
// the nearest that does.
class LagScout {
 public:
  LagScout(const LagCosts& costs, Index chunk_size)
      : costs_(costs), size_(chunk_size), budget_(4 * costs.slots() + 20'000) {}

  std::vector<Index> propose(Index anchor, Index anchor_lag) {
    const Index chunks = (costs_.count() + size_ - 1) / size_;
    std::vector<Index> lags(chunks);
    for (const Index direction : {1, -1}) {
      Index lag = anchor_lag;
      Index failures = 0;
      for (Index c = anchor / size_; c >= 0 && c < chunks; c += direction) {
        const Index first = std::max<Index>(0, std::min(c * size_, costs_.count() - size_));
        lags[c] = lag = look({first, std::min(size_, costs_.count())}, lag, failures);
      }
    }
    return lags;
  }

 private:
  Index look(Stretch chunk, Index lag, Index& failures) {
    const double all_wrong = costs_.wrong() * static_cast<double>(chunk.count);
    const double good = 0.3 * all_wrong;
    double least = costs_.sum(chunk, lag, infinity);
    if (least <= good) {
      failures = 0;
      return lag;
    }
    // One bad chunk is most often bad luck, and a long run of them means that the inputs have
    // ended. So the far search comes at the 2nd, 4th, 8th … in a row, while its budget lasts.
    ++failures;
    const bool far = failures > 1 && (failures & (failures - 1)) == 0 && budget_ > 0;
    const Index reach = std::min(costs_.farthest(chunk, lag), far            ? budget_
                                                              : failures < 4 ? 64
                                                                             : 8);
    least = std::min(least - costs_.price(0, 0), 0.45 * all_wrong);
    Index best = lag;
    Index distance = 1;
    for (;
         distance <= reach && (best == lag || least > good || distance <= std::abs(best - lag) + 1);
         ++distance) {
      for (const Index trial : {lag - distance, lag + distance}) {
        if (!costs_.meets_inputs(chunk, trial)) {
          continue;
        }
        const double cost = costs_.sum(chunk, trial, least + costs_.price(0, 0));
        if (cost < least) {
          least = cost;
          best = trial;
        }
      }
    }
    budget_ -= far ? distance : 0;
    return best;
  }

  const LagCosts& costs_;
  Index size_;
  Index budget_;  // lags that far searches may still try
};

class LagTrellis {
 public:
  LagTrellis(const LagCosts& costs, Index lag) : costs_(costs), paths_{{lag, 0, {0, none}, none}} {}

  // Goes through a chunk with the lags near the best so far and near the proposed ones.
  void advance(Stretch chunk, std::span<const Index> proposed) {
    choose_lags(chunk.first, proposed);
    for (Index k = chunk.first; k < chunk.end(); ++k) {
      Path& leader = paths_[best_];
      const double lead = leader.cost;
      const Index lead_lag = leader.lag;
      const Index ending = record(leader);
      double least = infinity;
      for (std::size_t i = 0; i < paths_.size(); ++i) {
        Path& path = paths_[i];
        const double switched = lead + costs_.price(lead_lag, path.lag);
        if (switched < path.cost) {
          path = {path.lag, switched, {k, ending}, none};
        }
        path.cost += costs_(k, path.lag);
        if (path.cost < least) {
          least = path.cost;
          best_ = i;
        }
      }
    }
  }

  // The lag of each transition along the cheapest path.
  std::vector<int> lags() && {
    std::vector<int> result(costs_.count());
    auto end = result.end();
    for (Index leg = record(paths_[best_]); leg != none; leg = legs_[leg].start.before) {
      const auto begin = result.begin() + legs_[leg].start.transition;
      std::fill(begin, end, static_cast<int>(legs_[leg].lag));
      end = begin;
    }
    return result;
  }

 private:
  static constexpr Index none = -1;

  struct Start {
    Index transition;
    Index before;  // the leg that ends there
  };
  // A run of one lag on a path that has been in the lead.
  struct Leg {
    Index lag;
    Start start;
  };
  struct Path {
    Index lag;
    double cost;
    Start start;  // of its last leg
    Index leg;    // that leg's place in `legs_`, once it has one
  };

  Index record(Path& path) {
    if (path.leg == none) {
      path.leg = std::ssize(legs_);
      legs_.push_back({path.lag, path.start});
    }
    return path.leg;
  }

  void choose_lags(Index first, std::span<const Index> proposed) {
    const Index lead_lag = paths_[best_].lag;
    const auto near = [](Index a, Index b) { return std::abs(a - b) <= 1; };
    std::erase_if(paths_, [&](const Path& path) {
      return !near(path.lag, lead_lag) &&
             std::ranges::none_of(proposed, [&](Index lag) { return near(path.lag, lag); });
    });
    const auto add_near = [&](Index centre) {
      for (Index lag = centre - 1; lag <= centre + 1; ++lag) {
        if (std::ranges::find(paths_, lag, &Path::lag) == paths_.end()) {
          paths_.push_back({lag, first == 0 ? 0 : infinity, {first, none}, none});
        }
      }
    };
    add_near(lead_lag);
    std::ranges::for_each(proposed, add_near);
    best_ = std::ranges::find(paths_, lead_lag, &Path::lag) - paths_.begin();
  }

  const LagCosts& costs_;
  std::vector<Path> paths_;
  std::size_t best_ = 0;
  std::vector<Leg> legs_;
};

// Commands act in the order in which they were sent. Where inputs are missing, the cheapest path
// borrows some that belong elsewhere, so longer runs of one lag claim theirs first.
void keep_in_order(const Streams& streams, Pairs& pairs) {
  const DelayRange delay = streams.recording().loop_delay;
  const Index slack = 2 * streams.hold() + delay.most - delay.least;
  std::vector<Stretch> runs;
  for (Index i = 0; i < std::ssize(pairs); ++i) {
    if (i == 0 || streams.lag_of(pairs[i]) != streams.lag_of(pairs[i - 1])) {
      runs.push_back({i, 0});
    }
    ++runs.back().count;
  }
  if (runs.size() < 2) {
    return;
  }
  std::ranges::stable_sort(runs, std::greater(), &Stretch::count);
  std::map<Index, Index> claimed;  // the first and the last position of each run
  for (const Stretch run : runs) {
    Index first = run.first;
    Index last = run.end() - 1;
    const auto next = claimed.lower_bound(first);
    while (next != claimed.end() && first <= last &&
           pairs[last].slot > pairs[next->first].slot + slack) {
      --last;
    }
    while (next != claimed.begin() && first <= last &&
           pairs[first].slot + slack < pairs[std::prev(next)->second].slot) {
      ++first;
    }
    // The remnant of a run that mostly borrowed is no better than the rest.
    if (last - first + 1 >= std::min(run.count, 8 * slack)) {
      claimed.emplace(first, last);
    }
  }
  Pairs kept;
  kept.reserve(pairs.size());
  for (const auto& [first, last] : claimed) {
    kept.insert(kept.end(), pairs.begin() + first, pairs.begin() + last + 1);
  }
  pairs = std::move(kept);
}

}  // namespace

Pairs track_lags(const Streams& streams, const Residuals& residuals, Stretch stretch, Pair anchor) {
  const LagCosts costs(streams, residuals, stretch, streams.lag_of(anchor));
  // A chunk is long enough for a wrong lag to cost several times the price of leaving it.
  const double needed = std::max(60 / costs.wrong(), 6.0 + 4 * streams.hold());
  const auto size = static_cast<Index>(std::min(static_cast<double>(stretch.count), needed));
  const std::vector<Index> proposed =
      LagScout(costs, size).propose(anchor.transition - stretch.first, streams.lag_of(anchor));

  LagTrellis trellis(costs, proposed.front());
  const Index chunks = std::ssize(proposed);
  for (Index c = 0; c < chunks; ++c) {
    // The scout may notice a change a little late, from either side.
    const Index first = std::max<Index>(c - 2, 0);
    trellis.advance({c * size, std::min(size, stretch.count - c * size)},
                    std::span(proposed).subspan(first, std::min(c + 3, chunks) - first));
  }

  const std::vector<int> lags = std::move(trellis).lags();
  Pairs pairs;
  pairs.reserve(stretch.count);
  for (Index k = stretch.first; k < stretch.end(); ++k) {
    const int slot = streams.transitions()[k].slot + lags[k - stretch.first];
    if (streams.input_at(slot) != no_sample) {
      pairs.push_back({static_cast<int>(k), slot});
    }
  }
  keep_in_order(streams, pairs);
  return pairs;
}

}  // namespace skewlab
