#include "controller_node/controller_node.h"

#include <fmt/format.h>

#include "common/runtime/multiply.h"
#include "common/text/display.h"

namespace skewlab {
namespace {

std::string describe_gain(const Gain& gain) {
  const std::string which =
      gain.window == behaviour_window
          ? "the behaviour gain"
          : fmt::format("window {}'s {} gain", gain.window, name(gain.method));
  return fmt::format("{}, K = {}", which, display_matrix(gain.K));
}

}  // namespace

ControllerNode::ControllerNode(EventLoop& loop, const ControllerSettings& settings,
                               std::uint64_t seed, const std::optional<Gain>& deployed)
    : loop_(loop),
      hold_(settings.hold),
      sample_period_(settings.sample_period),
      trigger_(settings.trigger),
      probe_(settings.probe, settings.hold * settings.sample_period, seed),
      guard_(settings.K, settings.fallback),
      first_sequence_(random_first_sequence(seed)),
      command_(probe_.channels()) {
  if (deployed) {
    guard_.restore(*deployed);
  }
}

void ControllerNode::start() {
  rejoining_ = loop_.now() > LocalTime();
  if (rejoining_) {
    loop_.log(LogLevel::info, "going on with " + describe_gain(guard_.gain()));
  }
  if (trigger_ == Trigger::timer) {
    commands_ = next_tick_ = ticks_before(loop_.now(), hold_ * sample_period_);
    set_next_tick();
  }
}

// Ticks begin a quarter of a sample after the plant's, so that each finds a fresh state until the
// two clocks have drifted apart.
void ControllerNode::set_next_tick() {
  loop_.set_timer(0, LocalTime(next_tick_++ * hold_ * sample_period_ + sample_period_ / 4));
}

void ControllerNode::on_timer(int /*timer*/) {
  if (!held_state_.empty()) {
    command(held_state_.data());
  }
  set_next_tick();
}

void ControllerNode::on_sample(NodeId /*from*/, const Sample& state) {
  if (state.sequence <= newest_sample_) {
    return;
  }
  newest_sample_ = state.sequence;
  if (guard_.observe(state.values)) {
    announce_gain(true);
  }
  if (trigger_ == Trigger::timer) {
    held_state_.assign(state.values.begin(), state.values.end());
  } else if (hold_ == 1 || state.sequence % hold_ == 0) {
    // The count must go on from above wherever it was, or the plant would take commands as stale.
    if (std::exchange(rejoining_, false)) {
      commands_ = state.sequence / hold_;
    }
    command(state.values.data());
  }
}

void ControllerNode::command(const double* state) {
  const Matrix& K = guard_.gain().K;
  multiply(K, state, command_.data());
  for (Index channel = 0; channel < probe_.channels(); ++channel) {
    command_[channel] = channel < K.rows() ? 0 - command_[channel] : 0;
  }
  probe_.add(commands_, command_);
  const Stamp stamp = loop_.stamp();
  loop_.send(
      NodeId::plant,
      {.sequence = commands_, .stamp = stamp, .answers = newest_sample_, .values = command_});
  loop_.send(NodeId::learner,
             {.sequence = first_sequence_ + commands_, .stamp = stamp, .values = command_});
  ++commands_;
}

void ControllerNode::on_message(const Message& message) {
  const auto* gain = std::get_if<Gain>(&message);
  if (gain != nullptr && gain->K.rows() == guard_.gain().K.rows() &&
      gain->K.cols() == guard_.gain().K.cols()) {
    guard_.deploy(*gain);
    announce_gain(false);
  }
}

void ControllerNode::announce_gain(bool fallback) {
  const Gain& gain = guard_.gain();
  if (const LogLevel level = fallback ? LogLevel::warn : LogLevel::info; loop_.logs(level)) {
    loop_.log(level, (fallback ? "the state ran away: falling back to " : "deployed ") +
                         describe_gain(gain));
  }
  for (const NodeId to : {NodeId::learner, NodeId::monitor}) {
    loop_.send_reliably(to, GainNotice{fallback, gain});
  }
}

}  // namespace skewlab
