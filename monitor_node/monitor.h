#pragma once

#include "common/runtime/event_queue.h"
#include "common/scenario/scenario.h"
#include "monitor_node/run_observer.h"

namespace skewlab {

// Stands outside the loop. It knows the model and true time, scores what the learner reports, and
// tells its observers.
class Monitor final : public Endpoint {
 public:
  // `halt` is called if the plant diverges.
  Monitor(const Scenario& scenario, const TrueClock& clock, std::vector<RunObserver*> observers,
          std::function<void()> halt);

  void start();
  void deliver_reliably(NodeId from, Message message) override;
  void note_presence(NodeId node, bool connected);
  // A new process of that node counts from zero; this keeps what the last one counted.
  void note_restart(NodeId node);
  // For a monitor that takes a run over: these windows are on record already.
  void skip_windows_before(std::int64_t index) { next_window_ = index; }
  void count_stray_frame() { ++stray_frames_; }
  void stop();

  [[nodiscard]] ClockReading clock(NodeId node, TrueTime at) const;
  [[nodiscard]] std::int64_t missed_deadlines(NodeId node) const;
  [[nodiscard]] Totals totals() const;

 private:
  struct NodeFacts {
    NodeStatus status;
    NodeStatus earlier;  // the counts of the node's earlier processes
    ClockReading before_last_change;
  };

  void score(WindowReport report);
  void note_progress(const Progress& progress);
  template <typename... Parameters, typename... Arguments>
  void tell(void (RunObserver::*event)(Parameters...), const Arguments&... arguments) {
    for (RunObserver* observer : observers_) {
      (observer->*event)(arguments...);
    }
  }

  const TrueClock& clock_;
  std::vector<RunObserver*> observers_;
  std::function<void()> halt_;
  Scorer scorer_;
  Duration sample_period_;
  Duration first_start_;
  Duration window_length_;
  std::int64_t next_window_ = 0;
  PerNode<NodeFacts> nodes_;
  Progress progress_;
  std::int64_t stray_frames_ = 0;
};

}  // namespace skewlab
