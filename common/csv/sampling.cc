#include "common/csv/sampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace skewlab {
namespace {

// Sorting short blocks undoes reordering, and does not interleave the two sides of a backward step.
std::vector<double> stamp_gaps_ns(std::span<const std::int64_t> stamps_ns) {
  constexpr std::size_t block = 32;
  constexpr std::size_t enough = 100'000;
  const auto used = stamps_ns.first(std::min(stamps_ns.size(), enough));
  std::vector<std::int64_t> stamps(used.begin(), used.end());
  std::vector<double> gaps;
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    if (i % block == 0) {
      std::ranges::sort(std::span(stamps).subspan(i, std::min(block, stamps.size() - i)));
    }
    if (i > 0) {
      gaps.push_back(static_cast<double>(stamps[i] - stamps[i - 1]));
    }
  }
  return gaps;
}

double quantile(std::vector<double>& values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

// The mean of the gaps, each divided among the periods that it is nearest to. Jitter cancels in the
// sum of neighbouring gaps.
double mean_period(const std::vector<double>& gaps, double guess, double least, double most) {
  double time = 0;
  double periods = 0;
  for (const double gap : gaps) {
    const double count = std::ceil(gap / guess - 0.5);
    if (count >= least && count <= most) {
      time += gap;
      periods += count;
    }
  }
  return time > 0 && periods > 0 ? time / periods : guess;
}

// For stamps that show no grid. It counts a lost sample's time to the others.
std::optional<double> average_gap_s(const std::vector<double>& gaps) {
  // Steps of the clock are left out: they are the few gaps far longer than the longest usual ones.
  std::vector<double> sizes;
  std::ranges::copy_if(gaps, std::back_inserter(sizes), [](double gap) { return gap > 0; });
  if (sizes.empty()) {
    return std::nullopt;
  }
  const double longest = 4 * quantile(sizes, 0.9);
  double time = 0;
  double count = 0;
  for (const double gap : gaps) {
    if (std::abs(gap) <= longest) {
      time += gap;
      ++count;
    }
  }
  return time > 0 ? std::optional(time / count / 1e9) : std::nullopt;
}

}  // namespace

Direction direction_of(std::span<const std::int64_t> stamps_ns) {
  if (stamps_ns.size() < 8) {
    return Direction::forward;
  }
  // Rows this far apart are in order in spite of jitter and late samples.
  const std::size_t apart = std::clamp<std::size_t>(stamps_ns.size() / 10, 1, 32);
  std::size_t forward = 0;
  std::size_t backward = 0;
  for (std::size_t i = apart; i < stamps_ns.size(); ++i) {
    forward += stamps_ns[i] > stamps_ns[i - apart] ? 1 : 0;
    backward += stamps_ns[i] < stamps_ns[i - apart] ? 1 : 0;
  }
  return forward > 3 * backward   ? Direction::forward
         : backward > 3 * forward ? Direction::backward
                                  : Direction::neither;
}

std::optional<double> estimate_period_s(std::span<const std::int64_t> stamps_ns) {
  const std::vector<double> gaps = stamp_gaps_ns(stamps_ns);
  std::vector<double> forward;
  std::ranges::copy_if(gaps, std::back_inserter(forward), [](double gap) { return gap > 0; });
  // If every sample were there twice, half of the gaps would be zero.
  if (forward.empty() || 5 * forward.size() < 2 * gaps.size()) {
    return average_gap_s(gaps);
  }
  // The lower third is still a single period when more than half of the samples are lost.
  const double typical = quantile(forward, 1.0 / 3);

  // Where the stamps are regular that is the exact answer, which a step would only blur.
  const auto within = [&](double share) {
    return std::ranges::count_if(
        forward, [&](double gap) { return std::abs(gap - typical) <= share * typical; });
  };
  if (100 * within(1e-6) >= 97 * within(0.5)) {
    return typical / 1e9;
  }
  double period = typical;
  for (int round = 0; round < 4; ++round) {
    period = mean_period(gaps, period, 1, 1);
  }
  period = mean_period(gaps, period, -8, 8);
  // The mean is 1 for gaps of whole periods, and near 0 where jitter has blurred the grid.
  double agreement = 0;
  for (const double gap : gaps) {
    agreement += std::cos(2 * std::numbers::pi * gap / period);
  }
  return agreement > 0.25 * static_cast<double>(gaps.size()) ? period / 1e9 : average_gap_s(gaps);
}

}  // namespace skewlab
