// The runs of a sweep, by index. Its size in memory does not depend on their number.
#pragma once

#include <limits>

#include "cli/sweep/axis.h"
#include "common/scenario/scenario_source.h"

namespace skewlab {

inline constexpr std::int64_t most_runs = 1'000'000'000;

struct SweepShape {
  std::vector<std::string> varied;  // each as for --vary
  int seeds = 1;
  int windows = std::numeric_limits<int>::max();  // after which a run ends, if it lasts so long
};

// Run r is seed number r % seeds() of combination r / seeds(). Thread-safe.
class SweepPlan {
 public:
  // Checks every combination, on this many threads. A mistake is an InputError.
  SweepPlan(ScenarioSource source, const SweepShape& shape, int threads);

  [[nodiscard]] std::int64_t seeds() const { return seeds_; }
  [[nodiscard]] std::int64_t runs() const { return combinations_ * seeds_; }
  [[nodiscard]] int windows() const { return windows_; }
  // Differs between sweeps whose rows could differ.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  // The varied keys and their values in a combination, except `seed`, which every row has anyway.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<std::string> values(std::int64_t combination) const;
  // With the combination's first seed.
  [[nodiscard]] Scenario scenario(std::int64_t combination) const;

 private:
  struct Dimension {
    Axis axis;
    std::int64_t stride = 1;  // combinations from one of its values to the next

    [[nodiscard]] std::string value(std::int64_t combination) const {
      return axis.value(combination / stride % axis.size());
    }
  };

  void add_axis(Axis axis);
  [[nodiscard]] std::uint64_t check(std::int64_t combination) const;
  [[nodiscard]] std::uint64_t check_all(int threads) const;

  ScenarioSource source_;
  std::vector<Dimension> dimensions_;
  std::int64_t seeds_;
  int windows_;
  std::int64_t combinations_ = 1;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace skewlab
