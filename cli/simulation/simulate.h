// A whole run in virtual time.
#pragma once

#include <functional>

#include "common/scenario/scenario.h"
#include "monitor_node/run_observer.h"

namespace skewlab {

// For a scenario that gives none.
constexpr Duration default_virtual_duration = std::chrono::seconds(60);

struct SimulationOptions {
  std::vector<RunObserver*> observers;
  bool silent = true;   // the nodes log nothing
  bool record = false;  // the observers get every row of every table
  // Asked now and then; the run stops early if it says no.
  std::function<bool()> go_on = [] { return true; };
};

struct SimulationEnd {
  TrueTime at;
  Totals totals;
};

SimulationEnd simulate(const Scenario& scenario, const SimulationOptions& options);

// Silent, and safe to call from several threads at once.
void simulate(const Scenario& scenario, RunObserver& observer);

}  // namespace skewlab
