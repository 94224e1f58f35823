#pragma once

#include "common/runtime/event_loop.h"
#include "controller_node/gain_guard.h"
#include "controller_node/probe.h"

namespace skewlab {

// Commands u = -Kx + probe, and tells the learner what it commanded.
class ControllerNode final : public Node {
 public:
  // `deployed` is the gain that an earlier process of this controller had in force.
  ControllerNode(EventLoop& loop, const ControllerSettings& settings, std::uint64_t seed,
                 const std::optional<Gain>& deployed = {});

  void start() override;
  void on_timer(int timer) override;
  void on_sample(NodeId from, const Sample& state) override;
  void on_message(const Message& message) override;

 private:
  void command(const double* state);
  void set_next_tick();
  void announce_gain(bool fallback);

  EventLoop& loop_;
  int hold_;
  Duration sample_period_;
  Trigger trigger_;
  Probe probe_;
  GainGuard guard_;
  std::int64_t first_sequence_;  // towards the learner
  bool rejoining_ = false;
  std::int64_t commands_ = 0;
  std::int64_t newest_sample_ = -1;
  std::int64_t next_tick_ = 0;
  std::vector<double> held_state_;  // for the timer
  std::vector<double> command_;
};

}  // namespace skewlab
