#pragma once

#include <deque>

#include "common/runtime/row_buffer.h"
#include "common/scenario/scenario.h"
#include "learner_node/inbox.h"
#include "learner_node/learning/learner.h"

namespace skewlab {

// Cuts the two streams into windows, learns from each, and deploys what the gate accepts.
//
//   end of a window    cut                 close                   close + compute_time
//   ------|-------------|--------------------|-----------------------------|--------->
//                 what has arrived    what is stamped inside,      the gain is sent
//                                     and learning starts
class LearnerNode final : public Node {
 public:
  // With `record`, the monitor gets every sample as it was received.
  LearnerNode(EventLoop& loop, const LearnerSettings& settings, bool record);

  void start() override;
  void on_timer(int timer) override;
  void on_sample(NodeId from, const Sample& sample) override;
  void on_message(const Message& message) override;
  void flush() override;
  void stop() override;

 private:
  enum Timer : int { cut_timer, close_timer, deploy_timer };

  [[nodiscard]] LocalTime end_of(std::int64_t window) const;
  [[nodiscard]] LocalTime close_of(std::int64_t window) const;
  void cut();
  void close();
  void conclude(WindowReport report);
  void log_results(const WindowReport& report);
  void choose_gain(const WindowReport& report);
  void send_gain();

  EventLoop& loop_;
  LearnerSettings settings_;
  Duration length_;
  Duration cut_lag_;
  Learner learner_;  // touched only by offloaded work
  Inbox states_;
  Inbox inputs_;
  std::int64_t next_to_cut_ = 0;
  std::int64_t next_to_close_ = 0;
  std::deque<Recording> arrived_;  // of the windows that are cut but not closed
  int computing_ = 0;
  std::deque<Gain> to_send_;
  Matrix K_in_force_;  // as the controller last confirmed
  bool record_;
  RowBuffer state_rows_;
  RowBuffer input_rows_;
};

}  // namespace skewlab
