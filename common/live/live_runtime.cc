#include "common/live/live_runtime.h"

namespace skewlab {

LiveRuntime::LiveRuntime(asio::io_context& io, SampleSocket& socket, NodeId id,
                         const Scenario& scenario, std::uint64_t seed, std::uint64_t run,
                         Courier courier)
    : io_(io),
      socket_(socket),
      id_(id),
      courier_(std::move(courier)),
      codec_(id, run, Shape::of(scenario)),
      period_(scenario.plant.sample_period),
      // A state and its command can both be this late, and still come before the learner's cut.
      deadline_(period_ * 2 / 5),
      end_(end_of_run(scenario, scenario.duration.value_or(limits::duration))),
      timer_(io),
      host_(
          id, scenario, seed, queue_, [this](EventLoop::Work work) { offload(std::move(work)); },
          false) {
  constexpr std::array everyone{NodeId::plant, NodeId::controller, NodeId::learner,
                                NodeId::monitor};
  remotes_.reserve(everyone.size());
  for (const NodeId node : everyone) {
    if (node != id) {
      queue_.attach(node, remotes_.emplace_back(*this, node));
    }
  }
}

LiveRuntime::~LiveRuntime() = default;

void LiveRuntime::start(const RunClock& clock, bool rejoin, std::unique_ptr<Node> node) {
  clock_ = clock;
  if (rejoin) {
    queue_.run_until(now());
  }
  running_ = true;
  host_.start(std::move(node));
  listen();
}

void LiveRuntime::listen() {
  advance();
  socket_.when_readable([this] { listen(); });
}

void LiveRuntime::receive(TrueTime sent, Message message) {
  const TrueTime arrived = now();
  if (std::holds_alternative<Gain>(message) && arrived - sent > deadline_) {
    host_.count_missed_deadline();
  }
  queue_.post_message(arrived, NodeId::monitor, id_, std::move(message));
  advance();
}

void LiveRuntime::inject(Injection injection, std::uint64_t ticket) {
  injection.at = now();
  host_.inject(injection, ticket);
  advance();
}

void LiveRuntime::report() {
  advance();
  if (running_) {
    host_.report();
    advance();
  }
}

void LiveRuntime::stop(TrueTime at, std::function<void()> done) {
  end_ = std::max(std::min(at, end_), queue_.true_now());
  stopped_ = std::move(done);
  stop_by_ = RunClock::Steady::now() + std::chrono::seconds(1);
  advance();
}

void LiveRuntime::advance() {
  const bool caught_up = run_events_until(take_arrivals());
  if (stopped_) {
    go_on_stopping(caught_up);
  }
  if (const TrueTime next = queue_.next(); next <= end_) {
    wake_at(clock_.when(std::max(next, hold_until_.value_or(next))));
  }
}

TrueTime LiveRuntime::take_arrivals() {
  const TrueTime present = clock_.now();
  const auto system_present = RunClock::System::now();
  const std::span<const SampleSocket::Packet> packets = socket_.receive();
  TrueTime arrived = present;
  for (const SampleSocket::Packet& packet : packets) {
    arrived = present - clock_.to_run_time(std::max<Duration>(system_present - packet.arrived, {}));
    const auto [sender, sample] = codec_.decode(packet.bytes);
    if (!sample) {
      host_.count_malformed(sender);
      continue;
    }
    const bool awaited = hold_until_ && sample->kind == SampleKind::data;
    if (awaited) {
      hold_until_.reset();
    }
    queue_.post_sample(awaited ? TrueTime() : std::min(arrived, end_), *sender, id_, *sample);
  }
  for (std::uint32_t lost = socket_.take_overflow(); lost > 0; --lost) {
    host_.count_missed_deadline();
  }
  if (hold_until_ && present >= *hold_until_) {
    hold_until_.reset();
  }
  return std::min(packets.size() == SampleSocket::batch ? arrived : present, end_);
}

bool LiveRuntime::run_events_until(TrueTime time) {
  // A node that cannot keep up must still get to its signals and its monitor.
  constexpr int most_at_once = 256;
  for (int count = 0; queue_.next() <= time; ++count) {
    if (count == most_at_once || (hold_until_ && queue_.next() > queue_.true_now())) {
      return false;
    }
    queue_.run_next();
  }
  // While it holds, the plant's time stands still, so that the command counts for this sample.
  if (!hold_until_ || time == end_) {
    queue_.run_until(time);
  }
  return time == end_;
}

void LiveRuntime::wake_at(RunClock::Steady::time_point time) {
  if (wake_ && *wake_ <= time) {
    return;
  }
  wake_ = time;
  timer_.expires_at(time);
  timer_.async_wait([this](IoError error) {
    if (!error) {
      wake_.reset();
      advance();
    }
  });
}

void LiveRuntime::send(NodeId to, const Sample& sample) {
  socket_.send(to, codec_.encode(sample));
  if (to == NodeId::learner || sample.kind != SampleKind::data) {
    return;
  }
  if (const TrueTime present = clock_.now(); present - queue_.true_now() > deadline_) {
    host_.count_missed_deadline();
    // Catching up in one burst would open the loop for as long as the plant had been stalled.
    if (id_ == NodeId::plant) {
      hold_until_ = present + period_ / 2;
    }
  }
}

void LiveRuntime::offload(EventLoop::Work work) {
  ++unfinished_work_;
  asio::post(worker_, [this, work = std::move(work)] {
    asio::post(io_, [this, completion = work()] {
      queue_.post_call(now(), EventQueue::Rank::arrival, [this, completion] {
        completion();
        --unfinished_work_;
      });
      advance();
    });
  });
}

void LiveRuntime::go_on_stopping(bool caught_up) {
  if (running_ && (caught_up || RunClock::Steady::now() >= stop_by_)) {
    running_ = false;
    end_ = queue_.true_now();
    host_.stop();
  }
  if (running_) {
    wake_at(std::min(stop_by_, RunClock::Steady::now() + std::chrono::milliseconds(1)));
    return;
  }
  queue_.run_until(end_);
  if (unfinished_work_ == 0) {
    std::exchange(stopped_, nullptr)();
  }
}

}  // namespace skewlab
