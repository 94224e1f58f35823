#include "cli/logs/loop_delay.h"

#include <algorithm>

namespace skewlab {
namespace {

constexpr int longest_loop_delay = 1'000'000;  // samples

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
  const std::size_t plant = slot(NodeId::plant);
  const std::size_t controller = slot(NodeId::controller);
  const LatencyRange there = latency_range(scenario.links[plant][controller]);
  const LatencyRange back = latency_range(scenario.links[controller][plant]);
  const Duration period =
      std::max(from_seconds(scenario.learner.setup.sample_period_s), Duration(1));
  const auto samples = [&](Duration time) {
    return static_cast<int>(std::min<std::int64_t>(time / period, longest_loop_delay));
  };
  return {samples(there.least + back.least), samples(there.most + back.most)};
}

int dead_time_samples(std::span<const Learned> learned, double sample_period_s) {
  const auto aligned = std::ranges::find(learned, Method::aligned, &Learned::method);
  if (aligned == learned.end() || !aligned->alignment) {
    return 0;
  }
  const double samples = std::round(-aligned->alignment->offset_s / sample_period_s);
  return static_cast<int>(std::clamp<double>(samples, 0, longest_loop_delay));
}

}  // namespace skewlab
