// The table at a sweep's end: for each method, the shares of its rows that were stable, optimal and
// accepted.
#pragma once

#include <array>
#include <string>

#include "cli/sweep/rows.h"

namespace skewlab {

struct Share {
  double value = 0;
  // Its 95% confidence interval.
  double low = 0;
  double high = 0;
};

// Wilson's score interval for a share of this many independent trials.
Share wilson_share(double value, double trials);

struct MethodTally {
  std::int64_t rows = 0;
  std::int64_t stable = 0;
  std::int64_t optimal = 0;
  std::int64_t accepted = 0;
  std::int64_t unsafe = 0;  // accepted, though unstable
  std::int64_t failed = 0;
  std::int64_t run = -1;  // the latest
  std::int64_t rows_of_run = 0;
  double squared_rows = 0;  // the sum over the runs of their number of rows, squared

  [[nodiscard]] Share share(std::int64_t count) const;
};

class SweepSummary {
 public:
  // In the order of the file.
  void add(const RowFacts& row);

  [[nodiscard]] const MethodTally& tally(Method method) const {
    return tallies_.at(static_cast<std::size_t>(method));
  }
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string json(std::int64_t runs, std::int64_t resumed_runs) const;

 private:
  [[nodiscard]] std::vector<Method> methods() const;

  std::array<MethodTally, 2> tallies_;
};

}  // namespace skewlab
