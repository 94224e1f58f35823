// What the monitor tells the parts that log, record, serve or tabulate a run.
#pragma once

#include "common/runtime/messages.h"
#include "monitor_node/scoring/scorer.h"

namespace skewlab {

struct ScoredResult {
  Learned learned;
  std::optional<Truth> truth;  // absent if there is no gain
};

struct ScoredWindow {
  TrueTime at;
  std::int64_t index = 0;
  double start_s = 0;  // on the learner's oscillator
  double end_s = 0;
  std::vector<ScoredResult> results;
  DelayRange loop_delay;
  // At the window's end.
  PerNode<ClockReading> clocks;
  double true_offset_s = 0;  // the controller's clock less the plant's
};

struct Totals {
  std::int64_t steps = 0;
  std::int64_t missed_deadlines = 0;
  std::int64_t stray_packets = 0;
  PerNode<PerNode<LinkCounters>> links;  // [from][to]
};

class RunObserver {
 public:
  virtual ~RunObserver() = default;

  virtual void on_start(const Scorer& /*scorer*/) {}
  virtual void on_window(const ScoredWindow& /*window*/) {}
  // A deployment or a fallback.
  virtual void on_gain(TrueTime /*at*/, const GainNotice& /*notice*/) {}
  virtual void on_injection(const Injected& /*injected*/) {}
  virtual void on_rows(const Rows& /*rows*/) {}
  // A node of a live run has gone away or come back.
  virtual void on_presence(TrueTime /*at*/, NodeId /*node*/, bool /*connected*/) {}
  // The run stops next.
  virtual void on_diverged(TrueTime /*at*/) {}
  virtual void on_stop(TrueTime /*at*/, const Totals& /*totals*/) {}
};

}  // namespace skewlab
