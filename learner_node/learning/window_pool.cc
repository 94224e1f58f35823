#include "learner_node/learning/window_pool.h"

#include <algorithm>

namespace skewlab {
namespace {

// A sender that has started again counts from somewhere else.
bool continues(const Series& pooled, const Series& window) {
  constexpr std::uint64_t longest_outage = 1 << 24;
  return pooled.sequence.empty() || window.sequence.empty() ||
         (window.sequence.back() >= pooled.sequence.front() &&
          window.sequence.back() < pooled.sequence.back() + longest_outage);
}

// Adds the samples that are new, each in its place, and returns their number.
Index merge_into(Series& pooled, const Series& window) {
  const Index before = pooled.size();
  pooled.dimension = std::max(pooled.dimension, window.dimension);
  for (Index i = 0; i < window.size(); ++i) {
    Index place = pooled.size();
    if (!window.sequence.empty()) {
      const auto later = std::ranges::lower_bound(pooled.sequence, window.sequence[i]);
      if (later != pooled.sequence.end() && *later == window.sequence[i]) {
        continue;
      }
      place = later - pooled.sequence.begin();
      pooled.sequence.insert(later, window.sequence[i]);
    }
    pooled.stamps_ns.insert(pooled.stamps_ns.begin() + place, window.stamps_ns[i]);
    const auto values = window.values.begin() + i * window.dimension;
    pooled.values.insert(pooled.values.begin() + place * window.dimension, values,
                         values + window.dimension);
  }
  return pooled.size() - before;
}

void drop_first(Series& series, Index count) {
  const auto drop = [](auto& items, Index dropped) {
    items.erase(items.begin(), items.begin() + std::min(dropped, std::ssize(items)));
  };
  drop(series.stamps_ns, count);
  drop(series.sequence, count);
  drop(series.values, count * series.dimension);
}

}  // namespace

const Recording& WindowPool::add(const Recording& window) {
  if (capacity_ <= 1) {
    return window;
  }
  if (!continues(pooled_.states, window.states) || !continues(pooled_.inputs, window.inputs)) {
    pooled_ = {};
    shares_.clear();
  }
  if (std::ssize(shares_) == capacity_) {
    drop_first(pooled_.states, shares_.front().states);
    drop_first(pooled_.inputs, shares_.front().inputs);
    shares_.pop_front();
  }
  // A step shows only once two commands have followed it.
  first_new_state_ = std::max<Index>(pooled_.states.size() - 2, 0);
  shares_.push_back(
      {merge_into(pooled_.states, window.states), merge_into(pooled_.inputs, window.inputs)});
  pooled_.loop_delay = window.loop_delay;
  return pooled_;
}

}  // namespace skewlab
