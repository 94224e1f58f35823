#pragma once

#include "common/scenario/scenario.h"
#include "monitor_node/run_observer.h"

namespace skewlab {

// Such as "controller clock: step +100 ms".
std::string describe(const Injection& injection);

// The monitor's lines in the run's log.
class RunLog final : public RunObserver {
 public:
  explicit RunLog(const Scenario& scenario) : scenario_(scenario) {}

  void on_start(const Scorer& scorer) override;
  void on_window(const ScoredWindow& window) override;
  void on_injection(const Injected& injected) override;
  void on_presence(TrueTime at, NodeId node, bool connected) override;
  void on_diverged(TrueTime at) override;
  void on_stop(TrueTime at, const Totals& totals) override;

 private:
  const Scenario& scenario_;
};

}  // namespace skewlab
