#include "common/csv/sampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace skewlab {
namespace {

// The first stamps, without those of rows that repeat one shortly before.
std::vector<std::int64_t> distinct_stamps(std::span<const std::int64_t> stamps_ns,
                                          std::span<const double> values) {
  constexpr std::size_t enough = 20'000;
  constexpr std::size_t reach = 8;
  const std::size_t width = values.size() / std::max<std::size_t>(stamps_ns.size(), 1);
  const auto row = [&](std::size_t i) { return values.subspan(i * width, width); };
  std::vector<std::int64_t> stamps;
  for (std::size_t i = 0; i < std::min(stamps_ns.size(), enough); ++i) {
    bool repeated = false;
    for (std::size_t j = i - std::min(i, reach); j < i; ++j) {
      repeated = repeated || (stamps_ns[j] == stamps_ns[i] && std::ranges::equal(row(i), row(j)));
    }
    if (!repeated) {
      stamps.push_back(stamps_ns[i]);
    }
  }
  return stamps;
}

// Sorting short blocks undoes reordering, and does not interleave the two sides of a backward step.
std::vector<double> stamp_gaps_ns(std::vector<std::int64_t> stamps) {
  constexpr std::size_t block = 32;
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

// 1 for gaps of whole periods, and near 0 where jitter has blurred the grid or there is none.
double grid_agreement(const std::vector<double>& gaps, double period) {
  double sum = 0;
  for (const double gap : gaps) {
    sum += std::cos(2 * std::numbers::pi * gap / period);
  }
  return sum / static_cast<double>(gaps.size());
}

// Steps of the clock are left out: they are the few gaps far longer than the longest usual ones.
double average_gap(const std::vector<double>& gaps, std::vector<double>& forward) {
  const double longest = 4 * quantile(forward, 0.9);
  double time = 0;
  double count = 0;
  for (const double gap : gaps) {
    if (std::abs(gap) <= longest) {
      time += gap;
      ++count;
    }
  }
  return time / count;
}

std::optional<double> grid_period(const std::vector<double>& gaps, std::vector<double>& forward) {
  // Different rows with the same stamp mean that it is coarser than the period.
  if (20 * std::ranges::count(gaps, 0) > std::ssize(gaps)) {
    return std::nullopt;
  }
  // The lower third is still a single period when more than half of the samples are lost. The lower
  // tenth stands more loss, but less jitter.
  const double shortest = quantile(forward, 0.1);
  const double typical =
      grid_agreement(gaps, shortest) > 0.9 ? shortest : quantile(forward, 1.0 / 3);

  // Where the stamps are regular that is the exact answer, which a step would only blur.
  const auto within = [&](double share) {
    return std::ranges::count_if(
        forward, [&](double gap) { return std::abs(gap - typical) <= share * typical; });
  };
  if (100 * within(1e-6) >= 97 * within(0.5)) {
    return typical;
  }
  double period = typical;
  for (int round = 0; round < 4; ++round) {
    period = mean_period(gaps, period, 1, 1);
  }
  period = mean_period(gaps, period, -8, 8);
  return grid_agreement(gaps, period) > 0.25 ? std::optional(period) : std::nullopt;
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

std::optional<SampleSpacing> estimate_spacing(std::span<const std::int64_t> stamps_ns,
                                              std::span<const double> values) {
  const std::vector<double> gaps = stamp_gaps_ns(distinct_stamps(stamps_ns, values));
  std::vector<double> forward;
  std::ranges::copy_if(gaps, std::back_inserter(forward), [](double gap) { return gap > 0; });
  const double average = forward.empty() ? 0 : average_gap(gaps, forward);
  if (average <= 0) {
    return std::nullopt;
  }
  return SampleSpacing{grid_period(gaps, forward).value_or(average) / 1e9, average / 1e9};
}

}  // namespace skewlab
