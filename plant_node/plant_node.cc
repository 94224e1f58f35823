#include "plant_node/plant_node.h"

#include <algorithm>

namespace skewlab {

PlantNode::PlantNode(EventLoop& loop, const TrueClock& true_clock, const PlantSettings& settings,
                     std::uint64_t seed, std::int64_t trace_every)
    : loop_(loop),
      true_clock_(true_clock),
      physics_(settings, seed),
      period_(settings.sample_period),
      first_sequence_(random_first_sequence(seed)),
      trace_every_(trace_every),
      trace_(loop, Table::truth) {}

void PlantNode::start() {
  next_sample_ = ticks_before(loop_.now(), period_);
  loop_.set_timer(0, LocalTime(next_sample_ * period_));
}

void PlantNode::on_timer(int /*timer*/) {
  const TrueTime now = true_clock_.true_now();
  if (sampled_at_) {
    trace_last_sample();
    physics_.advance(now - *sampled_at_);
  }
  if (physics_.diverged()) {
    sampled_at_.reset();
    flush();
    return;
  }
  sampled_at_ = now;
  publish();
  loop_.set_timer(0, LocalTime(++next_sample_ * period_));
}

void PlantNode::publish() {
  const Stamp stamp = loop_.stamp();
  const std::span<const double> state = physics_.measure();
  loop_.send(NodeId::controller, {.sequence = next_sample_, .stamp = stamp, .values = state});
  loop_.send(NodeId::learner, {.loop_delay = loop_delay_,
                               .sequence = first_sequence_ + next_sample_,
                               .stamp = stamp,
                               .values = state});
}

void PlantNode::on_sample(NodeId /*from*/, const Sample& command) {
  if (command.sequence <= newest_command_) {
    return;
  }
  newest_command_ = command.sequence;
  physics_.actuate(command.values);
  loop_delay_ = static_cast<int>(std::clamp<std::int64_t>(next_sample_ - 1 - command.answers, 0,
                                                          std::numeric_limits<int>::max()));
}

void PlantNode::trace_last_sample() {
  if (trace_every_ > 0 && (next_sample_ - 1) % trace_every_ == 0) {
    trace_.add(sampled_at_->time_since_epoch(), physics_.state_and_command());
  }
}

void PlantNode::flush() {
  trace_.flush();
  loop_.send_reliably(NodeId::monitor,
                      Progress{std::max<std::int64_t>(next_sample_ - 1, 0), physics_.diverged()});
}

void PlantNode::stop() {
  if (sampled_at_) {
    trace_last_sample();
  }
}

}  // namespace skewlab
