#pragma once

#include "common/runtime/row_buffer.h"
#include "plant_node/physics.h"

namespace skewlab {

// Samples the plant on its own timer, and applies the newest command that has arrived.
class PlantNode final : public Node {
 public:
  // The monitor gets the true state of every `trace_every`-th sample; of none if that is zero.
  PlantNode(EventLoop& loop, const TrueClock& true_clock, const PlantSettings& settings,
            std::uint64_t seed, std::int64_t trace_every);

  void start() override;
  void on_timer(int timer) override;
  void on_sample(NodeId from, const Sample& command) override;
  void flush() override;
  void stop() override;

 private:
  void publish();
  // A row waits until its sample's command is known, which is when the next sample is due.
  void trace_last_sample();

  EventLoop& loop_;
  const TrueClock& true_clock_;
  Physics physics_;
  Duration period_;
  std::int64_t first_sequence_;  // towards the learner
  std::int64_t next_sample_ = 0;
  std::optional<TrueTime> sampled_at_;
  std::int64_t newest_command_ = -1;
  int loop_delay_ = unknown_delay;
  std::int64_t trace_every_;
  RowBuffer trace_;
};

}  // namespace skewlab
