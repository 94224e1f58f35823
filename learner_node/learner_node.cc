#include "learner_node/learner_node.h"

#include <fmt/format.h>

#include "common/text/display.h"

namespace skewlab {
namespace {

// Room for a window with every sample repeated, for the wait, and for a sender whose clock is
// thousands of samples ahead, so that its stamps belong to a window that is still to come.
std::size_t inbox_capacity(const LearnerSettings& settings) {
  return 2 * (settings.window + settings.wait / settings.sample_period) + 8192;
}

double largest_norm(const Series& series) {
  return series.size() > 0 ? series.matrix().colwise().norm().maxCoeff() : 0;
}

}  // namespace

LearnerNode::LearnerNode(EventLoop& loop, const LearnerSettings& settings, bool record)
    : loop_(loop),
      settings_(settings),
      length_(settings.window * settings.sample_period),
      // As late as is safe before the next sample, so that a slow host changes no window.
      cut_lag_(settings.sample_period * 7 / 8),
      learner_(settings.setup, settings.methods),
      states_(inbox_capacity(settings)),
      inputs_(inbox_capacity(settings)),
      record_(record),
      state_rows_(loop, Table::states),
      input_rows_(loop, Table::inputs) {}

LocalTime LearnerNode::end_of(std::int64_t window) const {
  return LocalTime(settings_.start + (window + 1) * length_);
}

LocalTime LearnerNode::close_of(std::int64_t window) const {
  return end_of(window) + std::max(settings_.wait, cut_lag_);
}

void LearnerNode::start() {
  if (settings_.methods.empty()) {
    return;
  }
  next_to_close_ = ticks_before(loop_.now() - settings_.start, length_);
  // The first cut only clears away what came before the first window.
  next_to_cut_ = next_to_close_ - 1;
  loop_.set_timer(cut_timer, end_of(next_to_cut_) + cut_lag_);
}

void LearnerNode::on_sample(NodeId from, const Sample& sample) {
  const bool is_state = from == NodeId::plant;
  if (!settings_.methods.empty()) {
    (is_state ? states_ : inputs_).add(sample);
  }
  if (record_) {
    (is_state ? state_rows_ : input_rows_).add(sample.stamp.time_since_epoch(), sample.values);
  }
}

void LearnerNode::on_timer(int timer) {
  if (timer == cut_timer) {
    cut();
  } else if (timer == close_timer) {
    close();
  } else {
    send_gain();
  }
}

void LearnerNode::cut() {
  const DelayRange loop_delay = states_.loop_delay(settings_.setup.hold);
  Recording arrived{states_.cut(), inputs_.cut(), loop_delay};
  if (next_to_cut_ >= next_to_close_) {
    arrived_.push_back(std::move(arrived));
    loop_.set_timer(close_timer, close_of(next_to_close_));
  }
  loop_.set_timer(cut_timer, end_of(++next_to_cut_) + cut_lag_);
}

void LearnerNode::close() {
  const std::int64_t window = next_to_close_++;
  Recording arrived = std::move(arrived_.front());
  arrived_.pop_front();
  if (!arrived_.empty()) {
    loop_.set_timer(close_timer, close_of(next_to_close_));
  }

  // The window by this node's wall clock, half a sample wider so that its edges fall between
  // stamps.
  const Stamp end = loop_.stamp() - (loop_.now() - end_of(window));
  const Duration half = settings_.sample_period / 2;
  Recording stamped{states_.stamped_between(end - length_ - half, end + half),
                    inputs_.stamped_between(end - length_ - half, end + half), arrived.loop_delay};
  states_.forget_before(end - length_);
  inputs_.forget_before(end - length_);

  constexpr int longest_backlog = 64;
  if (computing_ >= longest_backlog) {
    loop_.count_missed_deadline();
    loop_.log(LogLevel::warn, fmt::format("window {} skipped: learning cannot keep up", window));
    return;
  }
  ++computing_;
  loop_.offload([this, window, by_stamp = std::move(stamped), by_arrival = std::move(arrived)] {
    WindowReport report{.index = window,
                        .results = learner_.learn(by_stamp, by_arrival),
                        .loop_delay = by_arrival.loop_delay,
                        .state_bound = largest_norm(by_arrival.states),
                        .input_bound = largest_norm(by_arrival.inputs)};
    return [this, done = std::move(report)]() mutable { conclude(std::move(done)); };
  });
}

void LearnerNode::conclude(WindowReport report) {
  --computing_;
  log_results(report);
  choose_gain(report);
  report.age = loop_.now() - end_of(report.index);
  loop_.send_reliably(NodeId::monitor, std::move(report));
}

void LearnerNode::log_results(const WindowReport& report) {
  if (!loop_.logs(LogLevel::info)) {
    return;
  }
  for (const Learned& learned : report.results) {
    const std::string subject = fmt::format("window {} {:<7}", report.index, name(learned.method));
    if (loop_.logs(LogLevel::debug)) {
      int count = 0;
      for (const Iterate& step : learned.iterations) {
        loop_.log(
            LogLevel::debug,
            fmt::format("{} iteration {:>2}: K = {}, moved by {:.1e}; P moved by {:.1e}", subject,
                        ++count, display_matrix(step.K), step.K_change, step.P_change));
      }
    }
    loop_.log(LogLevel::info, fmt::format("{} {}", subject, display_result(learned)));
  }
}

void LearnerNode::choose_gain(const WindowReport& report) {
  for (const Learned& learned : report.results) {
    if (learned.method != settings_.deploy || learned.K.size() == 0 ||
        (settings_.gate && !learned.accepted)) {
      continue;
    }
    constexpr double same_gain = 1e-6;
    if (K_in_force_.size() == learned.K.size() && learned.K.isApprox(K_in_force_, same_gain)) {
      continue;
    }
    // The gain leaves at a set time, so that the run does not depend on how fast this computer is.
    const LocalTime due = close_of(report.index) + settings_.compute_time;
    if (loop_.now() > due + settings_.sample_period / 4) {
      loop_.count_missed_deadline();
    }
    to_send_.push_back({report.index, learned.method, learned.K, learned.P});
    loop_.set_timer(deploy_timer, close_of(to_send_.front().window) + settings_.compute_time);
  }
}

void LearnerNode::send_gain() {
  loop_.send_reliably(NodeId::controller, std::move(to_send_.front()));
  to_send_.pop_front();
  if (!to_send_.empty()) {
    loop_.set_timer(deploy_timer, close_of(to_send_.front().window) + settings_.compute_time);
  }
}

void LearnerNode::on_message(const Message& message) {
  if (const auto* notice = std::get_if<GainNotice>(&message)) {
    K_in_force_ = notice->gain.K;
  }
}

void LearnerNode::flush() {
  state_rows_.flush();
  input_rows_.flush();
}

// A window that is complete counts, even though the run ends during the wait for its stragglers.
void LearnerNode::stop() {
  if (settings_.methods.empty()) {
    return;
  }
  if (end_of(next_to_cut_) <= loop_.now()) {
    cut();
  }
  while (!arrived_.empty()) {
    close();
  }
}

}  // namespace skewlab
