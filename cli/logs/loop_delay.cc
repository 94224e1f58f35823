#include "cli/logs/loop_delay.h"

#include <algorithm>

namespace skewlab {
namespace {

struct LatencyRange {
  Duration least{};
  Duration most{};
};

// It holds all but about 1% of the messages.
LatencyRange latency_range(const LinkSettings& link) {
  const bool exponential = link.distribution == Distribution::exponential;
  const int jitters = exponential ? 5 : link.distribution == Distribution::normal ? 3 : 1;
  LatencyRange range{link.delay - (exponential ? 0 : jitters) * link.jitter,
                     link.delay + jitters * link.jitter};
  if (!link.trace.empty()) {
    range.least += std::ranges::min(link.trace);
    range.most += std::ranges::max(link.trace);
  }
  return {std::max(range.least, Duration(0)), range.most};
}

}  // namespace

DelayRange stated_loop_delay(const Scenario& scenario) {
  constexpr std::int64_t most_samples = 1'000'000;
  const std::size_t plant = slot(NodeId::plant);
  const std::size_t controller = slot(NodeId::controller);
  const LatencyRange there = latency_range(scenario.links[plant][controller]);
  const LatencyRange back = latency_range(scenario.links[controller][plant]);
  const Duration period =
      std::max(from_seconds(scenario.learner.setup.sample_period_s), Duration(1));
  const auto samples = [&](Duration time) {
    return static_cast<int>(std::min<std::int64_t>(time / period, most_samples));
  };
  return {samples(there.least + back.least), samples(there.most + back.most)};
}

}  // namespace skewlab
