#include "learner_node/learning/clock_estimate.h"

#include <algorithm>
#include <cmath>

#include "learner_node/learning/statistics.h"

namespace skewlab {
namespace {

// A smaller jump, as a share of the sample period, is taken for jitter or wander.
constexpr double least_step = 0.02;

// How much later each command is stamped than the first state that it acted on.
struct OffsetSeries {
  double base_s = 0;            // taken out of the offsets, so that far epochs cost no digits
  std::vector<double> offsets;  // in seconds
  std::vector<Transition> at;

  [[nodiscard]] Index size() const { return std::ssize(offsets); }
  [[nodiscard]] double slot(Index i) const { return at[i].slot; }
};

OffsetSeries offset_series(const Streams& streams, const Pairs& pairs) {
  const Recording& recording = streams.recording();
  const auto stamps = [&](Pair pair) {
    return std::pair(recording.inputs.stamps_ns[streams.input_at(pair.slot)],
                     recording.states.stamps_ns[streams.transitions()[pair.transition].from]);
  };
  const auto [last_input, last_state] = stamps(pairs.back());
  OffsetSeries series{seconds_between(last_state, last_input), {}, {}};
  series.offsets.reserve(pairs.size() / streams.hold());
  series.at.reserve(pairs.size() / streams.hold());
  int newest = -1;
  for (const Pair& pair : pairs) {
    // A command acts a second time if the next one is lost.
    if (pair.slot > newest && streams.begins_command(pair.slot)) {
      newest = pair.slot;
      const auto [input, state] = stamps(pair);
      series.offsets.push_back(seconds_between(last_input, input) -
                               seconds_between(last_state, state));
      series.at.push_back(streams.transitions()[pair.transition]);
    }
  }
  return series;
}

// Per slot. Medians keep steps and stray stamps out of it.
double typical_slope(const OffsetSeries& series) {
  const Index gap = std::clamp<Index>(series.size() / 8, 1, 32);
  return sampled_median(series.size() - gap, [&](Index i) {
    return (series.offsets[i + gap] - series.offsets[i]) / (series.slot(i + gap) - series.slot(i));
  });
}

// The standard deviation of a level's scatter. Stamps from a coarse clock mostly scatter not at
// all, so this takes a high quantile.
double scatter_of(const std::vector<double>& levels) {
  const Index stride = (std::ssize(levels) / 4096) | 1;
  std::vector<double> changes;
  for (Index i = 1; i < std::ssize(levels); i += stride) {
    changes.push_back(std::abs(levels[i] - levels[i - 1]));
  }
  if (changes.empty()) {
    return 0;
  }
  const auto quartile = changes.begin() + (std::ssize(changes) - 1) * 3 / 4;
  std::nth_element(changes.begin(), quartile, changes.end());
  return *quartile / 1.63;
}

// Replaces each level that lies `limit` or more outside both its neighbours.
void remove_spikes(std::vector<double>& levels, double limit) {
  const Index count = std::ssize(levels);
  for (Index i = 0; i < count && count > 2; ++i) {
    const double before = levels[i > 0 ? i - 1 : 2];
    const double after = levels[i + 1 < count ? i + 1 : i - 2];
    const double nearest = std::clamp(levels[i], std::min(before, after), std::max(before, after));
    levels[i] = std::abs(levels[i] - nearest) < limit ? levels[i] : nearest;
  }
}

// The places at which the level jumps. Longer and longer averages find those that jitter hides.
std::vector<Index> find_jumps(const std::vector<double>& levels, double scatter, double least) {
  const Index count = std::ssize(levels);
  std::vector<Index> edges{0, count};
  for (Index span = 1; span <= 64 && 2 * span <= count; span *= 4) {
    const double noise = 6.5 * scatter * std::sqrt(2.0 / static_cast<double>(span));
    // Stamps that wander would pass for small steps in the longer averages.
    const double limit =
        std::max(span == 1 ? least : 15 * least, noise) * static_cast<double>(span);
    std::vector<Index> found;
    for (std::size_t piece = 1; piece < edges.size(); ++piece) {
      double jump = 0;  // the sum of the `span` levels from i on, less that of those before i
      double peak = 0;
      for (Index i = edges[piece - 1] + span; i + span <= edges[piece]; ++i) {
        if (i == edges[piece - 1] + span || span == 1) {
          jump = 0;
          for (Index j = 0; j < span; ++j) {
            jump += levels[i + j] - levels[i - 1 - j];
          }
        } else {
          jump += (levels[i + span - 1] - levels[i - 1]) - (levels[i - 1] - levels[i - 1 - span]);
        }
        if (peak > 0 && i - found.back() >= span && (span == 1 || std::abs(jump) <= limit)) {
          peak = 0;
        }
        if (std::abs(jump) > std::max(limit, peak)) {
          (peak > 0 ? found.back() : found.emplace_back()) = i;
          peak = std::abs(jump);
        }
      }
    }
    edges.insert(edges.end(), found.begin(), found.end());
    std::ranges::sort(edges);
    if (noise < least) {
      break;
    }
  }
  return edges;
}

// A least-squares line with one slope, and a level of its own between each two edges.
struct BrokenLine {
  double slope = 0;
  double slope_weight = 0;  // the variance of the scatter over that of the slope
  double variance = 0;      // of the scatter
  // Of the last piece.
  double mean_slot = 0;
  double mean_level = 0;
  double points = 0;
};

BrokenLine fit_line(const OffsetSeries& series, const std::vector<double>& levels,
                    const std::vector<Index>& edges, Index from) {
  BrokenLine line;
  double product = 0;
  double squares = 0;
  double spare = -1;
  for (std::size_t piece = 1; piece < edges.size(); ++piece) {
    const Index first = std::max(edges[piece - 1], from);
    if (first >= edges[piece]) {
      continue;
    }
    line.points = static_cast<double>(edges[piece] - first);
    line.mean_slot = line.mean_level = 0;
    for (Index i = first; i < edges[piece]; ++i) {
      line.mean_slot += series.slot(i);
      line.mean_level += levels[i];
    }
    line.mean_slot /= line.points;
    line.mean_level /= line.points;
    for (Index i = first; i < edges[piece]; ++i) {
      const double slot = series.slot(i) - line.mean_slot;
      const double level = levels[i] - line.mean_level;
      line.slope_weight += slot * slot;
      product += slot * level;
      squares += level * level;
    }
    spare += line.points - 1;
  }
  line.slope_weight = std::max(line.slope_weight, 0.5);
  line.slope = product / line.slope_weight;
  line.variance = std::max(squares - line.slope * product, 0.0) / std::max(spare, 1.0);
  return line;
}

double jump_at(const OffsetSeries& series, const std::vector<double>& levels,
               const std::vector<Index>& edges, std::size_t edge, double slope) {
  const auto mean = [&](Index first, Index end) {
    double sum = 0;
    for (Index i = first; i < end; ++i) {
      sum += levels[i] - slope * series.slot(i);
    }
    return sum / static_cast<double>(end - first);
  };
  const Index at = edges[edge];
  return mean(at, std::min(edges[edge + 1], at + 64)) -
         mean(std::max(edges[edge - 1], at - 64), at);
}

}  // namespace

Alignment estimate_clocks(const Streams& streams, const Pairs& pairs, double sample_period_s,
                          Index first_new_state) {
  const OffsetSeries series = offset_series(streams, pairs);
  Alignment alignment;
  alignment.offset_s = series.base_s;
  if (series.size() < 2) {
    alignment.offset_error_s = streams.hold() * sample_period_s;
    return alignment;
  }
  const double slope = typical_slope(series);
  std::vector<double> levels(series.size());
  for (Index i = 0; i < series.size(); ++i) {
    levels[i] = series.offsets[i] - slope * series.slot(i);
  }
  const double scatter = scatter_of(levels) + 1e-9;
  const double least = least_step * sample_period_s;
  remove_spikes(levels, std::max(4 * scatter, least / 2));
  const std::vector<Index> edges = find_jumps(levels, scatter, least);

  // Wander, slewing and changes of drift bend the line, and then only its end counts.
  BrokenLine line = fit_line(series, levels, edges, 0);
  for (Index used = series.size() / 2; used >= 4 && line.variance > 4 * scatter * scatter;
       used /= 2) {
    line = fit_line(series, levels, edges, series.size() - used);
  }
  // The states may go on long after the inputs have ended.
  const double last = series.slot(series.size() - 1);
  const double end = std::min(streams.transitions().back().slot + 1.0, 2 * last - series.slot(0));
  const double ahead = end - line.mean_slot;
  alignment.offset_s += slope * end + line.mean_level + line.slope * ahead;
  alignment.offset_error_s =
      std::sqrt(line.variance * (1 / line.points + ahead * ahead / line.slope_weight));
  alignment.drift_ppm = 1e6 * (slope + line.slope) / sample_period_s;
  alignment.drift_error_ppm = 1e6 * std::sqrt(line.variance / line.slope_weight) / sample_period_s;

  // A delay that varies inside the loop moves the offset too, and is no step of a clock.
  const DelayRange delay = streams.recording().loop_delay;
  const double delay_spread_s = (delay.most - delay.least) * sample_period_s;
  for (std::size_t edge = 1; edge + 1 < edges.size(); ++edge) {
    const int state = series.at[edges[edge]].from;
    const double size_s = jump_at(series, levels, edges, edge, line.slope);
    if (state >= first_new_state && std::abs(size_s) > least + delay_spread_s) {
      alignment.steps.push_back(
          {seconds_between(0, streams.recording().states.stamps_ns[state]), size_s});
    }
  }
  return alignment;
}

}  // namespace skewlab
