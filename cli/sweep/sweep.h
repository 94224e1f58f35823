// A whole sweep, from its options to its table. `skewlab sweep` and `skewlab-mpi` both are this.
#pragma once

#include "cli/sweep/schedule.h"
#include "common/scenario/scenario_arguments.h"

namespace skewlab {

struct SweepArguments {
  ScenarioArguments scenario;
  SweepShape shape;
  std::string out = "sweep.csv";
  bool json = false;

  void add_to(Command command);
  [[nodiscard]] SweepPlan plan(int threads) const;
};

// Workers in other processes. Only the thread that calls run_sweep() uses it.
class RemoteWorkers {
 public:
  virtual ~RemoteWorkers() = default;

  [[nodiscard]] virtual int count() const = 0;
  // Once the plan and the file have passed their checks.
  virtual void start(const SweepPlan& plan) = 0;
  // Collects their rows and gives them work, without waiting for any.
  virtual void serve(Schedule& schedule) = 0;
};

// Runs what the file still lacks, and prints the summary. Ctrl-C ends it with a Failure.
void run_sweep(const SweepArguments& arguments, int threads, RemoteWorkers* remote = nullptr);

}  // namespace skewlab
