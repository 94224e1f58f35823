#include "common/runtime/host.h"

#include <bit>

#include "common/runtime/log_line.h"

namespace skewlab {
namespace {

// An alarm is a timer's number in its low bits, and above them a count of its settings.
constexpr std::uint32_t alarm_stride = EventLoop::timer_count + 1;
static_assert(std::has_single_bit(alarm_stride), "the count must be able to wrap around");

}  // namespace

std::uint64_t node_seed(const Scenario& scenario, NodeId node) {
  return Random(scenario.seed, name(node))();
}

NodeId owner(const Injection& injection) {
  return std::visit(Overloaded{[](const ClockInjection& clock) { return clock.node; },
                               [](const LinkInjection& link) { return link.link.from; }},
                    injection.target);
}

TrueTime end_of_run(const Scenario& scenario, Duration duration) {
  return TrueTime(duration + scenario.plant.sample_period / 4);
}

Host::Host(NodeId id, const Scenario& scenario, std::uint64_t seed, EventQueue& queue,
           Worker worker, bool silent)
    : id_(id),
      queue_(queue),
      worker_(std::move(worker)),
      silent_(silent),
      clock_(scenario.clocks[slot(id)]),
      stamp_draws_(seed, "stamp"),
      wander_draws_(seed, "wander"),
      wander_interval_(scenario.plant.sample_period),
      sync_draws_(seed, "sync"),
      sync_(scenario.sync[slot(id)]) {
  queue.attach(id, *this);
  for (std::uint32_t timer = 0; timer < timers_.size(); ++timer) {
    timers_[timer].alarm = timer;
  }
  const Duration spacing =
      scenario.plant.sample_period * (id == NodeId::controller ? scenario.controller.hold : 1);
  for (const NodeId to : loop_nodes) {
    const LinkSettings& link = scenario.links[slot(id)][slot(to)];
    links_.emplace_back(link, spacing, seed, std::string(name(to)));
    sync_links_.emplace_back(link, spacing, sync_draws_(), std::string(name(to)));
  }
  for (const Injection& injection : scenario.events) {
    if (owner(injection) == id) {
      inject(injection, 0);
    }
  }
  if (scenario.clocks[slot(id)].wander_ppm > 0) {
    wander();
  }
}

void Host::start(std::unique_ptr<Node> node) {
  node_ = std::move(node);
  running_ = true;
  send_status();
  if (sync_) {
    sync_filter_.emplace();
    set_timer(sync_timer, now());
  }
  node_->start();
}

void Host::stop() {
  node_->stop();
  running_ = false;
  report();
}

void Host::report() {
  node_->flush();
  send_status();
}

void Host::send_status() {
  status_.clock = clock_.reading(queue_.true_now());
  send_reliably(NodeId::monitor, status_);
}

void Host::count_malformed(std::optional<NodeId> from) {
  ++(from ? status_.links[slot(*from)].malformed : status_.stray_packets);
}

void Host::inject(const Injection& injection, std::uint64_t ticket) {
  queue_.post_call(injection.at, EventQueue::Rank::change,
                   [this, injection, ticket] { apply(injection, ticket); });
}

void Host::apply(const Injection& injection, std::uint64_t ticket) {
  const TrueTime time = queue_.true_now();
  Injected done{injection, ticket, clock_.reading(time), {}};
  done.injection.at = time;
  if (const auto* link = std::get_if<LinkInjection>(&injection.target)) {
    links_[slot(link->link.to)].apply(link->change);
    sync_links_[slot(link->link.to)].apply(link->change);
  } else {
    clock_.apply(time, std::get<ClockInjection>(injection.target).change);
    arm_all();
    if (clock_.slew_end() > time) {
      queue_.post_call(clock_.slew_end(), EventQueue::Rank::change, [this] {
        if (running_) {
          send_status();
        }
      });
    }
  }
  done.after = clock_.reading(time);
  if (running_) {
    send_reliably(NodeId::monitor, done);
  }
}

void Host::wander() {
  clock_.wander(queue_.true_now(), wander_interval_, wander_draws_);
  next_wander_ = queue_.true_now() + wander_interval_;
  queue_.post_call(next_wander_, EventQueue::Rank::change, [this] { wander(); });
  arm_all();
}

void Host::set_timer(int timer, LocalTime due) {
  timers_[timer].due = due;
  arm(timer);
}

void Host::arm(int timer) {
  Timer& setting = timers_[timer];
  setting.alarm += alarm_stride;
  // A later one would be out of date by then; the next change of rate arms it again.
  if (const TrueTime at = clock_.when(*setting.due); at < next_wander_) {
    queue_.post_alarm(at, id_, setting.alarm);
  }
}

void Host::arm_all() {
  for (int timer = 0; timer < std::ssize(timers_); ++timer) {
    if (timers_[timer].due) {
      arm(timer);
    }
  }
}

void Host::ring(std::uint32_t alarm) {
  const int timer = static_cast<int>(alarm % alarm_stride);
  if (timers_[timer].alarm != alarm || !running_) {
    return;
  }
  timers_[timer].due.reset();
  if (timer == sync_timer) {
    request_sync();
  } else {
    node_->on_timer(timer);
  }
}

inline bool Host::transmit(Link& link, NodeId to, const Sample& sample) {
  const Transit transit = link.transit();
  for (int copy = 0; copy < transit.copies; ++copy) {
    queue_.post_sample(queue_.true_now() + transit.delays[copy], id_, to, sample);
  }
  return transit.copies > 0;
}

void Host::send(NodeId to, const Sample& sample) {
  LinkCounters& counters = status_.links[slot(to)];
  ++counters.sent;
  if (!transmit(links_[slot(to)], to, sample)) {
    ++counters.lost;
  }
}

void Host::send_reliably(NodeId to, Message message) {
  queue_.post_message(queue_.true_now(), id_, to, std::move(message));
}

void Host::deliver(NodeId from, const Sample& sample) {
  if (!running_) {
    return;
  }
  if (sample.kind != SampleKind::data) {
    handle_sync(from, sample);
    return;
  }
  arrivals_[slot(from)].count(sample.sequence, status_.links[slot(from)]);
  node_->on_sample(from, sample);
}

void Host::deliver_reliably(NodeId /*from*/, Message message) {
  if (running_) {
    node_->on_message(message);
  }
}

// Exchanges are stamped without the steps that synchronisation has made, so that one which is under
// way during a step still measures the right round trip.
void Host::request_sync() {
  const Stamp sent = clock_.stamp(queue_.true_now(), sync_draws_) - sync_steps_;
  transmit(sync_links_[slot(sync_->with)], sync_->with,
           {.kind = SampleKind::sync_request, .stamp = sent});
  set_timer(sync_timer, now() + sync_->interval);
}

void Host::handle_sync(NodeId from, const Sample& sample) {
  const Stamp received = clock_.stamp(queue_.true_now(), sync_draws_);
  if (sample.kind == SampleKind::sync_request) {
    transmit(sync_links_[slot(from)], from,
             {.kind = SampleKind::sync_reply,
              .stamp = received,
              .answers = sample.stamp.time_since_epoch().count()});
  } else if (sync_) {
    ClockChange change;
    change.step = sync_filter_->correction(Stamp(Duration(sample.answers)) + sync_steps_,
                                           sample.stamp, received);
    sync_steps_ += *change.step;
    clock_.apply(queue_.true_now(), change);
    send_status();
  }
}

bool Host::logs(LogLevel level) const { return !silent_ && spdlog::should_log(level); }

void Host::log(LogLevel level, std::string_view line) {
  if (logs(level)) {
    log_line(level, queue_.true_now(), id_, line);
  }
}

}  // namespace skewlab
