#include "learner_node/learning/timeline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace skewlab {
namespace {

// A longer gap is shortened to this many samples, which only changes the lag.
constexpr Index longest_gap = 256;
// With sequence numbers, a longer silence is taken for a step of the clock.
constexpr Index longest_silence = 12;

double gap_before(const Series& series, Index sample) {
  return seconds_between(series.stamps_ns[sample - 1], series.stamps_ns[sample]);
}

// 1 if the stamps are whole periods apart, and about exp(-4π²σ²) under a jitter of σ periods.
double regularity(const Series& series, double period_s) {
  const Index count = std::min<Index>(series.size() - 1, 1000);
  double sum = 0;
  for (Index i = 0; i < count; ++i) {
    sum += std::cos(2 * std::numbers::pi * gap_before(series, i + 1) / period_s);
  }
  return count > 0 ? sum / static_cast<double>(count) : 1;
}

// Counts periods along the stamps. It rounds against a smoothed phase, so that one stray stamp
// does not shift all that follow it. Samples are due every `hold` periods.
std::vector<Index> count_periods(const Series& series, Index count, double period_s, Index hold,
                                 Spacing spacing) {
  constexpr double smoothing = 0.2;
  std::vector<Index> periods(count, 0);
  double lateness = 0;  // of the previous stamp against the grid, in periods
  for (Index i = 1; i < count; ++i) {
    const double elapsed = lateness + std::clamp(gap_before(series, i) / period_s, -1e9, 1e9);
    const auto whole = static_cast<Index>(elapsed + (elapsed < 0 ? -0.5 : 0.5));
    const bool step = spacing == Spacing::stamps_without_steps &&
                      (elapsed < 0 || elapsed > static_cast<double>(3 * hold) + 0.5);
    lateness = step ? 0 : (1 - smoothing) * (elapsed - static_cast<double>(whole));
    periods[i] = periods[i - 1] + (step ? hold : whole);
  }
  return periods;
}

bool same_sample(const Series& series, Index a, Index b) {
  return series.stamps_ns[a] == series.stamps_ns[b] &&
         series.matrix().col(a) == series.matrix().col(b);
}

// Marks the slot at which each sample begins.
class Grid {
 public:
  Grid(Index count, Index hold) : hold_(hold), spare_(8 * hold * (count + longest_gap)) {
    starts_.reserve(count * hold + count * hold / 4);
  }

  [[nodiscard]] Index newest() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] int at(Index slot) const { return starts_[slot]; }
  void put(Index slot, Index sample) { starts_[slot] = static_cast<int>(sample); }

  // Puts a sample `gap` slots after the newest, or nearer where that would waste memory.
  void append(Index sample, Index gap) {
    gap = starts_.empty() ? 1 : std::min(gap, (spare_ > 0 ? longest_gap : 2) * hold_);
    spare_ -= gap;
    starts_.resize(starts_.size() + gap - 1, no_sample);
    starts_.push_back(static_cast<int>(sample));
  }

  // Lets each sample fill `hold` slots, or all up to the next if `stays(sample, next)`.
  template <typename Stays>
  Timeline fill(Stays stays) && {
    starts_.resize(starts_.size() + hold_ - 1, no_sample);
    const Index slots = std::ssize(starts_);
    for (Index slot = 0, next = 1; slot < slots; slot = next++) {
      while (next < slots && starts_[next] == no_sample) {
        ++next;
      }
      const bool to_next = next - slot <= hold_ || stays(starts_[slot], starts_[next]);
      std::fill(starts_.begin() + slot + 1, starts_.begin() + (to_next ? next : slot + hold_),
                starts_[slot]);
    }
    return std::move(starts_);
  }

 private:
  Timeline starts_;
  Index hold_;
  Index spare_;  // slots left for gaps
};

// `slots` has each sample's place by its stamp, or is empty if stamps are not to be used.
Timeline place_by_sequence(const Series& series, Index count, Index hold,
                           const std::vector<Index>& slots) {
  const auto messages_between = [&](Index from, Index to) {
    return static_cast<Index>(
        std::clamp<std::uint64_t>(series.sequence[to] - series.sequence[from], 1, longest_gap));
  };
  Grid grid(count, hold);
  Index borrowed = 0;  // slots by which the previous sample was put later than its stamp said
  grid.append(0, 1);
  for (Index i = 1; i < count; ++i) {
    const Index messages = messages_between(i - 1, i);
    Index gap = messages * hold;
    if (!slots.empty()) {
      const Index stamped = slots[i] - slots[i - 1] - borrowed;
      if (stamped >= messages && stamped <= gap + longest_silence * hold) {
        gap = stamped;
      }
      borrowed = borrowed == 0 && gap - stamped == hold ? hold : 0;
    }
    grid.append(i, gap);
  }
  // Between two messages that follow each other nothing was sent, so the plant held the first.
  return std::move(grid).fill(
      [&](Index sample, Index next) { return messages_between(sample, next) == 1; });
}

// The rows of a log are in order of arrival, so a stamp may go back for four reasons: a late
// sample, a repeated one, jitter, or a step of the clock.
Timeline place_by_stamps(const Series& series, Index count, Index hold,
                         const std::vector<Index>& slots, bool on_change) {
  Grid grid(count, hold);
  Index shift = 0;
  grid.append(0, 1);
  for (Index i = 1; i < count; ++i) {
    const Index slot = slots[i] + shift;
    const Index ahead = slot - grid.newest();
    if (ahead > 0) {
      grid.append(i, ahead);
      shift = grid.newest() - slots[i];
    } else if (slot >= 0 && grid.at(slot) == no_sample) {
      grid.put(slot, i);
    } else if (slot >= 0 ? same_sample(series, grid.at(slot), i) : slot >= -longest_silence) {
      continue;  // repeated, or sent just before the first row
    } else if (ahead == 0 && slot >= hold && grid.at(slot - hold) == no_sample) {
      grid.put(slot - hold, grid.at(slot));  // the one before was stamped late
      grid.put(slot, i);
    } else {
      const bool stamped_early = ahead == 0 && i + 1 < count && slots[i + 1] - slots[i] > hold;
      grid.append(i, hold);
      shift = stamped_early ? shift : grid.newest() - slots[i];
    }
  }
  return std::move(grid).fill([&](Index, Index) { return on_change; });
}

Timeline place_by_rows(const Series& series, Index count, Index hold) {
  Grid grid(count, hold);
  for (Index i = 0; i < count; ++i) {
    if (i == 0 || !same_sample(series, i - 1, i)) {
      grid.append(i, hold);
    }
  }
  return std::move(grid).fill([](Index, Index) { return false; });
}

// A held input whose rows seldom come one hold apart is taken to be logged only when it changes.
bool logged_on_change(const std::vector<Index>& slots, Index hold) {
  Index regular = 0;
  for (std::size_t i = 1; i < slots.size(); ++i) {
    regular += slots[i] - slots[i - 1] == hold ? 1 : 0;
  }
  return hold > 1 && 3 * regular < std::ssize(slots);
}

}  // namespace

Spacing likely_spacing(const Series& series, double period_s) {
  // Sequence numbers already show what was lost, so beside them stamps must be better to help.
  const double needed = series.sequence.empty() ? 0.05 : 0.3;
  return regularity(series, period_s) > needed ? Spacing::stamps : Spacing::order;
}

Timeline make_timeline(const Series& series, Index count, double sample_period_s, int hold,
                       Spacing spacing) {
  if (count == 0) {
    return {};
  }
  std::vector<Index> slots;
  if (spacing != Spacing::order) {
    // Stamps that resolve single samples also show a hold that changes its phase.
    const int unit = hold > 1 && regularity(series, sample_period_s) < 0.6 ? hold : 1;
    slots = count_periods(series, count, unit * sample_period_s, hold / unit, spacing);
    for (Index& slot : slots) {
      slot *= unit;
    }
  }
  if (!series.sequence.empty()) {
    return place_by_sequence(series, count, hold, slots);
  }
  return slots.empty() ? place_by_rows(series, count, hold)
                       : place_by_stamps(series, count, hold, slots, logged_on_change(slots, hold));
}

}  // namespace skewlab
