#include "monitor_node/monitor.h"

#include <algorithm>

namespace skewlab {
namespace {

NodeStatus summed(NodeStatus sum, const NodeStatus& more) {
  sum.missed_deadlines += more.missed_deadlines;
  sum.stray_packets += more.stray_packets;
  for (const NodeId peer : loop_nodes) {
    for (const auto count : {&LinkCounters::sent, &LinkCounters::lost, &LinkCounters::late,
                             &LinkCounters::repeated, &LinkCounters::malformed}) {
      sum.links[slot(peer)].*count += more.links[slot(peer)].*count;
    }
  }
  return sum;
}

}  // namespace

Monitor::Monitor(const Scenario& scenario, const TrueClock& clock,
                 std::vector<RunObserver*> observers, std::function<void()> halt)
    : clock_(clock),
      observers_(std::move(observers)),
      halt_(std::move(halt)),
      scorer_(scenario.plant.model, scenario.learner.setup),
      sample_period_(scenario.plant.sample_period),
      first_start_(scenario.learner.start),
      window_length_(scenario.learner.window * sample_period_) {}

void Monitor::start() { tell(&RunObserver::on_start, scorer_); }

void Monitor::stop() { tell(&RunObserver::on_stop, clock_.true_now(), totals()); }

void Monitor::deliver_reliably(NodeId from, Message message) {
  NodeFacts& node = nodes_.at(slot(from));
  std::visit(Overloaded{[&](WindowReport& report) { score(std::move(report)); },
                        [&](const GainNotice& notice) {
                          tell(&RunObserver::on_gain, clock_.true_now(), notice);
                        },
                        [&](const Rows& rows) { tell(&RunObserver::on_rows, rows); },
                        [&](const Progress& progress) { note_progress(progress); },
                        [&](const NodeStatus& status) { node.status = status; },
                        [&](const Injected& injected) {
                          if (injected.before.at > node.before_last_change.at) {
                            node.before_last_change = injected.before;
                          }
                          node.status.clock = injected.after;
                          tell(&RunObserver::on_injection, injected);
                        },
                        [](const Gain& /*for the controller*/) {}},
             message);
}

void Monitor::note_presence(NodeId node, bool connected) {
  tell(&RunObserver::on_presence, clock_.true_now(), node, connected);
}

void Monitor::note_restart(NodeId node) {
  NodeFacts& facts = nodes_.at(slot(node));
  facts.earlier = summed(facts.earlier, facts.status);
  facts.status = NodeStatus{.clock = facts.status.clock, .links = {}};
}

void Monitor::note_progress(const Progress& progress) {
  const bool news = progress.diverged && !progress_.diverged;
  progress_ = progress;
  if (news) {
    tell(&RunObserver::on_diverged, clock_.true_now());
    halt_();
  }
}

ClockReading Monitor::clock(NodeId node, TrueTime at) const {
  const NodeFacts& facts = nodes_.at(slot(node));
  const ClockReading& known =
      at < facts.before_last_change.at ? facts.before_last_change : facts.status.clock;
  return known.carried_to(at);
}

void Monitor::score(WindowReport report) {
  if (report.index < next_window_) {
    return;
  }
  next_window_ = report.index + 1;
  const Duration start = first_start_ + report.index * window_length_;
  ScoredWindow window;
  window.at = clock_.true_now();
  window.index = report.index;
  window.start_s = to_seconds(start);
  window.end_s = to_seconds(start + window_length_);
  window.loop_delay = report.loop_delay;
  // In the middle of the last transition: a step at the very end belongs to the next window.
  const TrueTime end = window.at - report.age - sample_period_ / 2;
  for (const NodeId node : loop_nodes) {
    window.clocks[slot(node)] = clock(node, end);
  }
  window.true_offset_s = to_seconds(window.clocks[slot(NodeId::controller)].offset -
                                    window.clocks[slot(NodeId::plant)].offset);
  const double samples = window.true_offset_s / to_seconds(sample_period_);
  const WindowFacts facts{
      .loop_delay = report.loop_delay,
      .offset_samples = static_cast<int>(std::lround(std::clamp(samples, -1e9, 1e9))),
      .state_bound = report.state_bound,
      .input_bound = report.input_bound};
  for (Learned& learned : report.results) {
    auto truth = scorer_.score(learned, facts);
    window.results.push_back({std::move(learned), truth});
  }
  tell(&RunObserver::on_window, window);
}

std::int64_t Monitor::missed_deadlines(NodeId node) const {
  const NodeFacts& facts = nodes_.at(slot(node));
  return facts.earlier.missed_deadlines + facts.status.missed_deadlines;
}

Totals Monitor::totals() const {
  Totals totals;
  totals.steps = progress_.steps;
  totals.stray_packets = stray_frames_;
  for (const NodeId node : loop_nodes) {
    const NodeStatus counts = summed(nodes_[slot(node)].earlier, nodes_[slot(node)].status);
    totals.missed_deadlines += counts.missed_deadlines;
    totals.stray_packets += counts.stray_packets;
    for (const NodeId peer : loop_nodes) {
      const LinkCounters& with_peer = counts.links[slot(peer)];
      LinkCounters& outward = totals.links[slot(node)][slot(peer)];
      outward.sent = with_peer.sent;
      outward.lost = with_peer.lost;
      LinkCounters& inward = totals.links[slot(peer)][slot(node)];
      inward.late = with_peer.late;
      inward.repeated = with_peer.repeated;
      inward.malformed = with_peer.malformed;
    }
  }
  return totals;
}

}  // namespace skewlab
