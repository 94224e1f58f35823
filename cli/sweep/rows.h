// The lines of a sweep's CSV, written and read back. docs/sweeps.md describes the columns.
#pragma once

#include <optional>

#include "cli/sweep/plan.h"
#include "common/csv/row.h"
#include "common/math/learned.h"

namespace skewlab {

struct ScoredResult;
struct ScoredWindow;

// With its line end.
std::string sweep_header(const SweepPlan& plan);
// What stands in the column `sweep`.
std::string sweep_label(const SweepPlan& plan);

// Gathers the rows of one run, which cannot be finished until their number is known.
class RunRows {
 public:
  explicit RunRows(const Scenario& scenario) : scenario_(scenario) {}

  void add_window(const ScoredWindow& window);
  void add_failure(std::string_view reason);
  [[nodiscard]] bool empty() const { return middles_.empty(); }

  void append_to(std::string& text, const std::vector<std::string>& values, std::int64_t run,
                 std::string_view label) const;

 private:
  [[nodiscard]] bool is_optimal(const ScoredResult& result) const;

  const Scenario& scenario_;
  std::vector<std::string> middles_;  // from `window` to `reason`
  std::int64_t next_window_ = 0;
};

// What the summary and resuming need of a row.
struct RowFacts {
  std::optional<Method> method;
  bool failed = false;
  bool accepted = false;
  bool stable = false;
  bool optimal = false;
  bool unstable = false;
  std::int64_t run = 0;
  std::int64_t run_rows = 0;
  std::string_view label;
};

// Nothing unless it is a row as RunRows writes them, with this many varied keys.
std::optional<RowFacts> read_row_facts(const CsvRow& row, std::size_t keys);

}  // namespace skewlab
