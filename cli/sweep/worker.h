// Turns runs into rows, on a thread or on an MPI rank.
#pragma once

#include <functional>

#include "cli/sweep/plan.h"

namespace skewlab {

// Consecutive runs.
struct Batch {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

// A batch that turns out slow comes back with only its first runs done, so that others can share
// it.
struct BatchRows {
  Batch batch;
  std::int64_t done = 0;
  std::string lines;  // of the CSV
};

class SweepWorker {
 public:
  // `go_on` is asked now and then, also during a run.
  explicit SweepWorker(
      const SweepPlan& plan, std::function<bool()> go_on = [] { return true; });

  // Does at least one run. Nothing if `go_on` said no.
  std::optional<BatchRows> run(Batch batch);
  // How many runs to ask for next: enough to make the asking cheap, and few enough that little is
  // lost when the sweep is killed.
  [[nodiscard]] std::int64_t appetite() const { return appetite_; }

 private:
  void run_one(std::int64_t run, std::string& text);

  const SweepPlan& plan_;
  std::function<bool()> go_on_;
  std::string label_;
  std::int64_t appetite_ = 1;
  // The latest combination, which its other seeds use again.
  std::int64_t combination_ = -1;
  Scenario scenario_;
  std::uint64_t first_seed_ = 0;
  std::vector<std::string> values_;
};

}  // namespace skewlab
