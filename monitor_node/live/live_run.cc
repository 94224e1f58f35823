#include "monitor_node/live/live_run.h"

#include <fmt/format.h>

#include "common/runtime/host.h"
#include "common/runtime/log_line.h"
#include "common/scenario/scenario_writer.h"
#include "common/text/errors.h"
#include "common/wire/message_codec.h"
#include "monitor_node/live/blinding.h"

namespace skewlab {
namespace {

// The scenario in the run folder must still open, so a live injection has a timetable's limits.
void check_limits(const Scenario& scenario, const Injection& injection) {
  if (scenario.events.size() >= limits::events) {
    throw InputError(fmt::format("a run can have at most {} injections", limits::events));
  }
  const NodeId node = owner(injection);
  double travel_s = std::abs(to_seconds(scenario.clocks[slot(node)].offset));
  const auto add = [&](const Injection& event) {
    if (const auto* clock = std::get_if<ClockInjection>(&event.target);
        clock != nullptr && clock->node == node) {
      for (const std::optional<Duration>& move : {clock->change.step, clock->change.slew}) {
        travel_s += std::abs(to_seconds(move.value_or(Duration())));
      }
    }
  };
  std::ranges::for_each(scenario.events, add);
  const double before_s = travel_s;
  add(injection);
  if (travel_s > before_s && travel_s > to_seconds(limits::offset)) {
    throw InputError("the steps and slews of one clock can add up to at most " +
                     duration_text(limits::offset));
  }
}

}  // namespace

LiveRun::LiveRun(asio::io_context& io, int listener, SavedRun& saved, LiveRecord& record,
                 std::function<void()> finished)
    : saved_(saved),
      record_(record),
      scenario_(record.scenario()),
      finished_(std::move(finished)),
      end_(scenario_.duration ? end_of_run(scenario_, *scenario_.duration)
                              : TrueTime(limits::duration)),
      monitor_(scenario_, *this, observers(), [this] { stop(told_at_); }),
      hub_(io, listener,
           {.seated = [this](NodeId node, const wire::Hello& hello) { greet(node, hello); },
            .frame = [this](NodeId from, const wire::Frame& frame) { handle(from, frame); },
            .persist = [this] { record_.flush(); },
            .left = [this](NodeId node) { note_leaving(node); }}),
      ticker_(io, [this] { tick(); }),
      // Above any ticket of an earlier monitor of this run.
      last_ticket_(RunClock::System::now().time_since_epoch().count()) {
  monitor_.skip_windows_before(record.windows_on_record());
  monitor_.start();
  if (saved->epoch_unix_ns() != 0) {
    clock_.emplace(RunClock::System::time_point(Duration(saved->epoch_unix_ns())), scenario_.speed);
    log_line(LogLevel::warn, now(), NodeId::monitor, "resuming the run after a restart");
  }
  record_.refresh(now(), monitor_.totals());
}

std::vector<RunObserver*> LiveRun::observers() {
  std::vector<RunObserver*> all = record_.observers();
  all.push_back(this);
  return all;
}

TrueTime LiveRun::now() const {
  return clock_ ? std::clamp(clock_->now(), TrueTime(), stop_at_.value_or(end_)) : TrueTime();
}

void LiveRun::greet(NodeId node, const wire::Hello& hello) {
  if (clock_ && hello.run() == saved_->run()) {
    admit(node);
    return;
  }
  if (stop_at_) {
    send_stop(node);
    return;
  }
  hub_.restart_numbering(node);
  monitor_.note_restart(node);
  stages_[slot(node)] = Stage::setting_up;
  wire::Frame frame;
  wire::Setup* setup = frame.mutable_setup();
  setup->set_run(saved_->run());
  setup->set_scenario(scenario_yaml(blinded(scenario_, node)));
  setup->set_seed(node_seed(scenario_, node));
  setup->set_record(record_.has_folder());
  setup->set_trace_every(record_.has_folder() ? 1 : Feed::thinning(scenario_));
  if (node == NodeId::controller && saved_->has_deployed()) {
    *setup->mutable_deployed() = saved_->deployed();
  }
  if (node == NodeId::controller) {
    // A new process has seen no state to try a gain against. The learner will offer another.
    gain_on_its_way_.reset();
  }
  hub_.send(node, frame);
}

void LiveRun::admit(NodeId node) {
  stages_[slot(node)] = Stage::ready;
  if (!clock_) {
    start_if_all_ready();
    return;
  }
  send_peers();
  send_start(node, true);
  told_at_ = now();
  monitor_.note_presence(node, true);
  if (node == NodeId::controller && gain_on_its_way_) {
    hub_.send(node, *gain_on_its_way_);
  } else if (node == NodeId::learner && saved_->has_deployed()) {
    wire::Frame frame;
    *frame.mutable_notice()->mutable_gain() = saved_->deployed();
    hub_.send(node, frame);
  }
  if (stop_at_ && slot(node) <= next_to_stop_) {
    send_stop(node);
  }
}

void LiveRun::start_if_all_ready() {
  if (stop_at_ || !std::ranges::all_of(loop_nodes, [this](NodeId node) { return present(node); })) {
    return;
  }
  // Time for the word to reach everyone before the first sample.
  const auto epoch = RunClock::System::now() + tick_period;
  clock_.emplace(epoch, scenario_.speed);
  saved_->set_epoch_unix_ns(Duration(epoch.time_since_epoch()).count());
  saved_.save();
  send_peers();
  for (const NodeId node : loop_nodes) {
    send_start(node, false);
  }
}

void LiveRun::send_peers() {
  wire::Frame frame;
  for (const NodeId node : loop_nodes) {
    if (present(node)) {
      hub_.describe(node, *frame.mutable_peers()->add_peers());
    }
  }
  for (const NodeId node : loop_nodes) {
    hub_.send(node, frame);
  }
}

void LiveRun::send_start(NodeId node, bool rejoin) {
  wire::Frame frame;
  frame.mutable_start()->set_epoch_unix_ns(saved_->epoch_unix_ns());
  frame.mutable_start()->set_speed(scenario_.speed);
  frame.mutable_start()->set_rejoin(rejoin);
  hub_.send(node, frame);
}

void LiveRun::handle(NodeId from, const wire::Frame& frame) {
  Stage& stage = stages_[slot(from)];
  if (frame.has_ready() && stage == Stage::setting_up) {
    admit(from);
    return;
  }
  if (!clock_ || stage != Stage::ready || frame.body_case() == wire::Frame::BODY_NOT_SET) {
    return;
  }
  told_at_ = time_sent(frame, now());
  if (frame.has_stopped()) {
    stage = Stage::stopped;
    stop_next();
    return;
  }
  std::optional<Message> message = decode(frame, Shape::of(scenario_));
  const Duration window = scenario_.learner.window * scenario_.plant.sample_period;
  if (!message || frame.window().index() > limits::duration / window) {
    monitor_.count_stray_frame();
  } else if (const std::optional<NodeId> to = loop_node(frame.to())) {
    if (frame.has_gain()) {
      gain_on_its_way_ = frame;
    }
    hub_.send(*to, frame);
  } else {
    if (frame.has_notice() && gain_on_its_way_ &&
        frame.notice().gain().window() == gain_on_its_way_->gain().window()) {
      gain_on_its_way_.reset();
    }
    monitor_.deliver_reliably(from, std::move(*message));
  }
}

void LiveRun::note_leaving(NodeId node) {
  const Stage was = std::exchange(stages_[slot(node)], Stage::away);
  if (clock_ && !stop_at_ && (was == Stage::ready || was == Stage::stopped)) {
    told_at_ = now();
    monitor_.note_presence(node, false);
  }
  stop_next();
}

void LiveRun::inject(const Injection& injection, std::function<void(const Injected&)> done) {
  check_limits(scenario_, injection);
  if (!running()) {
    throw Failure(clock_ ? "the run has ended" : "the run has not started yet");
  }
  const NodeId node = owner(injection);
  if (!present(node)) {
    throw Failure(fmt::format("the {} is away", name(node)));
  }
  constexpr std::size_t most_awaited = 64;
  if (awaited_.size() == most_awaited) {
    awaited_.erase(awaited_.begin());
  }
  awaited_[++last_ticket_] = std::move(done);
  wire::Frame frame;
  frame.mutable_inject()->set_ticket(last_ticket_);
  frame.mutable_inject()->set_injection(injection_yaml(injection));
  hub_.send(node, frame);
}

void LiveRun::on_injection(const Injected& injected) {
  if (const auto awaited = awaited_.extract(injected.ticket)) {
    awaited.mapped()(injected);
  }
}

void LiveRun::tick() {
  alive_for_ += tick_period;
  hub_.tick();
  if (stop_at_) {
    if (asked_to_stop_for_) {
      *asked_to_stop_for_ += tick_period;
    }
    stop_next();
    return;
  }
  wire::Frame frame;
  std::vector<std::string_view> missing;
  for (const NodeId node : loop_nodes) {
    if (!present(node)) {
      frame.mutable_waiting()->add_nodes(to_wire(node));
      missing.push_back(name(node));
    }
  }
  if (!clock_) {
    const std::string line = fmt::format("waiting for the {}", fmt::join(missing, " and the "));
    // Nodes that were started together with the monitor are there before this is worth saying.
    if (alive_for_ > 4 * tick_period) {
      if (std::exchange(waiting_for_, line) != line) {
        log_line(LogLevel::info, NodeId::monitor, line);
      }
      std::ranges::for_each(loop_nodes, [&](NodeId node) { hub_.send(node, frame); });
    }
  } else if (now() == end_ && (missing.empty() || alive_for_ > std::chrono::seconds(2))) {
    // A monitor that comes back after the end first lets the nodes hand in what they hold.
    stop(end_);
    return;
  }
  record_.refresh(now(), monitor_.totals());
}

void LiveRun::interrupt() {
  interrupted_ = true;
  stop(now());
}

void LiveRun::stop(TrueTime at) {
  if (!stop_at_) {
    stop_at_ = at;
    stop_next();
  }
}

void LiveRun::send_stop(NodeId node) {
  wire::Frame frame;
  frame.mutable_stop()->set_at_ns(stop_at_->time_since_epoch().count());
  hub_.send(node, frame);
}

// In the order in which data flow, so that the learner has everything when its turn comes.
void LiveRun::stop_next() {
  while (stop_at_ && next_to_stop_ < loop_nodes.size()) {
    const NodeId node = loop_nodes[next_to_stop_];
    if (!asked_to_stop_for_) {
      asked_to_stop_for_ = Duration();
      send_stop(node);
    }
    const bool may_take_its_time = node == NodeId::learner && !interrupted_;
    if (clock_ && present(node) &&
        (may_take_its_time || *asked_to_stop_for_ < std::chrono::seconds(3))) {
      return;
    }
    stages_[slot(node)] = Stage::stopped;
    asked_to_stop_for_.reset();
    if (++next_to_stop_ == loop_nodes.size()) {
      told_at_ = *stop_at_;
      monitor_.stop();
      finished_();
    }
  }
}

}  // namespace skewlab
