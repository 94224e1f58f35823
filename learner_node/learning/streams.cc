#include "learner_node/learning/streams.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Outside these magnitudes the squares of a table would overflow or vanish.
constexpr double largest_usable = 1e100;
constexpr double smallest_usable = 1e-100;

std::vector<double> magnitudes(const Series& series) {
  std::vector<double> result(series.size(), 0);
  const double* value = series.values.data();
  for (double& largest : result) {
    for (Index i = 0; i < series.dimension; ++i) {
      largest = std::max(largest, std::abs(*value++));
    }
  }
  return result;
}

double peak(const std::vector<double>& sizes, Index first, Index end) {
  return first < end ? *std::max_element(sizes.begin() + first, sizes.begin() + end) : 0;
}

// How many samples come before a runaway has grown so far that the probe drowns in its round-off.
// The first `needed` samples that are not zero set the scale.
Index length_before_runaway(const std::vector<double>& sizes, Index needed) {
  const auto first_above = [&](double limit) -> Index {
    return std::ranges::find_if(sizes, [&](double size) { return size > limit; }) - sizes.begin();
  };
  const Index count = first_above(largest_usable);
  if (peak(sizes, count * 3 / 4, count) <= 10 * peak(sizes, 0, count * 3 / 4)) {
    return count;
  }
  const Index settled = std::min(count, first_above(0) + needed);
  const Index length = std::min(count, first_above(1e5 * peak(sizes, 0, settled)));
  // One jump, as from rest, is not a runaway: that goes on growing.
  return peak(sizes, length, count) > 100 * peak(sizes, 0, std::min(count, length + needed))
             ? length
             : count;
}

template <typename Sample>
void copy_samples(const Series& series, std::span<const Pair> pairs, Sample sample, double* column,
                  Index stride) {
  for (const Pair& pair : pairs) {
    const double* values = series.values.data() + sample(pair) * series.dimension;
    for (Index i = 0; i < series.dimension; ++i) {
      column[i * stride] = values[i];
    }
    ++column;
  }
}

// Enough rows to pay for carrying a factor along, and few enough to stay in the cache.
std::size_t rows_at_once(Index columns) { return std::max<Index>(500, 8 * columns); }

}  // namespace

Pairs thinned(const Pairs& pairs, Index most) {
  const Index count = std::ssize(pairs);
  if (count <= most) {
    return pairs;
  }
  Pairs result(most);
  for (Index i = 0; i < most; ++i) {
    result[i] = pairs[i * count / most];
  }
  return result;
}

Streams::Streams(const Recording& recording, const LearningSetup& setup, Spacing states,
                 Spacing inputs)
    : recording_(&recording),
      layout_(recording.states.dimension, recording.inputs.dimension, setup.operating_point),
      hold_(setup.hold) {
  const Index needed = layout_.next.end();
  inputs_ =
      make_timeline(recording.inputs, length_before_runaway(magnitudes(recording.inputs), needed),
                    setup.sample_period_s, hold_, inputs);

  const std::vector<double> sizes = magnitudes(recording.states);
  const Index count = length_before_runaway(sizes, needed);
  const Timeline timeline =
      make_timeline(recording.states, count, setup.sample_period_s, 1, states);
  // States that have died away say nothing, and would only outvote those that do.
  const double negligible = std::max(1e-9 * peak(sizes, 0, count), smallest_usable);
  transitions_.reserve(count);
  for (int slot = 0; slot + 1 < std::ssize(timeline); ++slot) {
    const int from = timeline[slot];
    const int to = timeline[slot + 1];
    if (from != no_sample && to != no_sample && from != to &&
        std::max(sizes[from], sizes[to]) > negligible) {
      transitions_.push_back({from, to, slot});
    }
  }
}

Stretch Streams::around(Stretch core, Index count) const {
  count = std::min(count, all().count);
  return {std::clamp<Index>(core.first - (count - core.count) / 2, 0, all().count - count), count};
}

bool Streams::same_grids(const Streams& other) const {
  return inputs_ == other.inputs_ && transitions_ == other.transitions_;
}

void Streams::drop_operating_point() { layout_ = Layout(layout_.x.count, layout_.u.count, false); }

Index Streams::lag_changes(const Pairs& pairs) const {
  Index changes = 0;
  for (std::size_t i = 1; i < pairs.size(); ++i) {
    changes += lag_of(pairs[i]) != lag_of(pairs[i - 1]) ? 1 : 0;
  }
  return changes;
}

Pairs Streams::pairs_at(Stretch stretch, Index lag) const {
  Pairs pairs;
  pairs.reserve(stretch.count);
  for (Index k = stretch.first; k < stretch.end(); ++k) {
    const Index slot = transitions_[k].slot + lag;
    if (input_at(slot) != no_sample) {
      pairs.push_back({static_cast<int>(k), static_cast<int>(slot)});
    }
  }
  return pairs;
}

Pairs Streams::shifted(const Pairs& pairs, Index shift) const {
  Pairs result;
  result.reserve(pairs.size());
  for (const Pair& pair : pairs) {
    if (input_at(pair.slot + shift) != no_sample) {
      result.push_back({pair.transition, static_cast<int>(pair.slot + shift)});
    }
  }
  return result;
}

Pairs Streams::unpaired(Stretch stretch) {
  Pairs pairs(stretch.count);
  for (Index k = 0; k < stretch.count; ++k) {
    pairs[k].transition = static_cast<int>(stretch.first + k);
  }
  return pairs;
}

Index Streams::width(Part part) const {
  switch (part) {
    case Part::operating_point:
      return layout_.c.count;
    case Part::one:
      return 1;
    case Part::input:
      return layout_.u.count;
    default:
      return layout_.x.count;
  }
}

Index Streams::width(Parts parts) const {
  Index sum = 0;
  for (const Part part : parts) {
    sum += width(part);
  }
  return sum;
}

Matrix Streams::table(std::span<const Pair> pairs, Parts parts, Index spare_rows) const {
  const Index rows = std::ssize(pairs);
  Matrix result(rows + spare_rows, width(parts));
  result.bottomRows(spare_rows).setZero();
  Index column = 0;
  for (const Part part : parts) {
    const auto copy = [&](const Series& series, auto sample) {
      copy_samples(series, pairs, sample, result.data() + column * result.rows(), result.rows());
    };
    if (part == Part::operating_point || part == Part::one) {
      result.block(0, column, rows, width(part)).setOnes();
    } else if (part == Part::input) {
      copy(recording_->inputs, [&](Pair pair) { return inputs_[pair.slot]; });
    } else if (part == Part::next_state) {
      copy(recording_->states, [&](Pair pair) { return transitions_[pair.transition].to; });
    } else {
      const int back = part == Part::earlier_state ? 1 : 0;
      copy(recording_->states,
           [&](Pair pair) { return transitions_[pair.transition - back].from; });
    }
    column += width(part);
  }
  return result;
}

Moments Streams::moments(std::span<const Pair> pairs, Parts parts) const {
  const Index rows = std::ssize(pairs);
  const Index columns = width(parts);
  const std::size_t chunk = rows_at_once(columns);
  Moments so_far;
  while (true) {
    const bool last = pairs.size() <= chunk;
    const auto taken = pairs.first(std::min(chunk, pairs.size()));
    Matrix stacked = table(taken, parts, so_far.R.rows() + (last ? columns : 0));
    if (so_far.R.size() > 0) {
      stacked.middleRows(std::ssize(taken), so_far.R.rows()) = so_far.R;
    }
    if (last) {
      return floored_moments(std::move(stacked), rows);
    }
    so_far.R = triangular_factor(std::move(stacked));
    pairs = pairs.subspan(chunk);
  }
}

Matrix Streams::combine(std::span<const Pair> pairs, Parts parts, const Matrix& weights) const {
  const std::size_t chunk = rows_at_once(weights.rows());
  Matrix result(weights.cols(), pairs.size());
  for (std::size_t first = 0; first < pairs.size(); first += chunk) {
    const auto taken = pairs.subspan(first, std::min(chunk, pairs.size() - first));
    const Matrix product = multiply(table(taken, parts), weights);
    result.middleCols(static_cast<Index>(first), product.rows()) = product.transpose();
  }
  return result;
}

}  // namespace skewlab
