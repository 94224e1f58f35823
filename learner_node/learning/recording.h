// The data that learning works on: two streams, each stamped by its own clock.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/math/problem.h"

namespace skewlab {

// Samples in the order in which they were recorded. Some may be missing, repeated or out of order.
struct Series {
  Index dimension = 0;
  std::vector<std::int64_t> stamps_ns;
  std::vector<double> values;  // `dimension` finite values per sample
  // The sender's count of its messages, from an arbitrary start; empty for logs. Where it is
  // present it rises strictly, so the samples are in the order of sending and none is repeated.
  std::vector<std::uint64_t> sequence;

  [[nodiscard]] Index size() const { return static_cast<Index>(stamps_ns.size()); }

  // A column per sample.
  [[nodiscard]] Eigen::Map<const Matrix> matrix() const {
    return {values.data(), dimension, size()};
  }

  void add(std::int64_t stamp_ns, std::span<const double> sample) {
    stamps_ns.push_back(stamp_ns);
    values.insert(values.end(), sample.begin(), sample.end());
  }
};

struct Recording {
  Series states;
  Series inputs;          // one sample per command, so one for every `hold` states
  DelayRange loop_delay;  // as the plant measured it on its own clock
};

}  // namespace skewlab
