#include "common/live/node_process.h"

#include <fmt/format.h>

#include "common/live/listener.h"
#include "common/live/live_runtime.h"
#include "common/live/monitor_link.h"
#include "common/runtime/log_line.h"
#include "common/scenario/scenario_source.h"
#include "common/wire/message_codec.h"

namespace skewlab {
namespace {

// A node whose monitor is on loopback has no peer elsewhere, and is not open to the network.
Udp::endpoint local_endpoint(const NodePlace& place) {
  return {is_loopback(place.monitor.host) ? asio::ip::address_v4::loopback()
                                          : asio::ip::address_v4::any(),
          static_cast<std::uint16_t>(place.port)};
}

// One attempt to take part in one run.
class Participant {
 public:
  Participant(NodeId id, const NodePlace& place, const NodeFactory& make)
      : id_(id),
        place_(place),
        make_(make),
        signals_(io_, [this] { interrupt(); }),
        socket_(io_, local_endpoint(place)),
        resolver_(io_),
        link_(io_, place.monitor,
              {[this] { greet(); }, [this](const wire::Frame& frame) { handle(frame); },
               [this] { miss_monitor(); }}),
        ticker_(io_, [this] { tick(); }) {}

  // Returns false if the run has gone away without ending, so that another may be joined.
  bool run() {
    io_.run();
    return stopping_;
  }

 private:
  // Says something about the node's situation, unless that was the last thing said.
  void say(LogLevel level, const std::string& line) {
    if (std::exchange(said_, line) == line) {
      return;
    }
    if (started_) {
      runtime_->host().log(level, line);
    } else {
      log_line(level, id_, line);
    }
  }

  void greet() {
    wire::Frame frame;
    wire::Hello* hello = frame.mutable_hello();
    hello->set_version(protocol_version);
    hello->set_node(to_wire(id_));
    hello->set_udp_port(socket_.port());
    hello->set_run(run_);
    link_.send(frame);
  }

  void miss_monitor() {
    if (stopped_ || (runtime_ && !started_)) {
      io_.stop();
    } else if (!stopping_) {
      say(started_ ? LogLevel::warn : LogLevel::info,
          fmt::format("waiting for the monitor at {}{}", place_.monitor.text(),
                      started_ ? "; the loop goes on" : ""));
    }
  }

  void handle(const wire::Frame& frame) {
    if (frame.has_refusal()) {
      say(LogLevel::warn, "the monitor refuses this node: " + frame.refusal().reason());
    } else if (frame.has_setup()) {
      set_up(frame.setup());
    } else if (frame.has_waiting()) {
      name_missing(frame.waiting());
    } else if (frame.has_peers()) {
      find_peers(frame.peers());
    } else if (frame.has_start() && runtime_) {
      start(frame.start());
    } else if (frame.has_stop()) {
      stop(TrueTime(Duration(frame.stop().at_ns())));
    } else if (started_ && frame.has_inject()) {
      runtime_->inject(parse_injection(frame.inject().injection(), "the monitor"),
                       frame.inject().ticket());
    } else if (std::optional<Message> message = decode(frame, shape_); message && started_) {
      runtime_->receive(time_sent(frame, runtime_->now()), std::move(*message));
    }
    if (stopped_ && link_.all_acknowledged()) {
      io_.stop();
    }
  }

  void set_up(const wire::Setup& setup) {
    if (runtime_) {
      say(LogLevel::warn, "the monitor has begun another run: starting afresh");
      io_.stop();
      return;
    }
    const Scenario scenario = ScenarioSource::parse(setup.scenario(), "the monitor").resolve();
    run_ = setup.run();
    shape_ = Shape::of(scenario);
    runtime_.emplace(
        io_, socket_, id_, scenario, setup.seed(), run_,
        [this](NodeId to, TrueTime sent, const Message& message) { report(to, sent, message); });
    node_ = make_({runtime_->host(), runtime_->true_clock(), scenario, setup.seed(), setup.record(),
                   setup.trace_every(), decode_gain(setup.deployed(), shape_)});
    wire::Frame frame;
    frame.mutable_ready();
    link_.send(frame);
  }

  void name_missing(const wire::Waiting& waiting) {
    std::vector<std::string_view> names;
    for (const int node : waiting.nodes()) {
      if (const std::optional<NodeId> missing = loop_node(node); missing && missing != id_) {
        names.push_back(name(*missing));
      }
    }
    if (!names.empty()) {
      say(LogLevel::info, fmt::format("waiting for the {}", fmt::join(names, " and the ")));
    }
  }

  void find_peers(const wire::Peers& peers) {
    for (const wire::Peers::Peer& peer : peers.peers()) {
      const std::optional<NodeId> node = loop_node(peer.node());
      if (!node) {
        continue;
      }
      const Address address = place_.peers[slot(*node)].value_or(
          Address{peer.host(), static_cast<int>(peer.udp_port())});
      resolver_.async_resolve(
          Udp::v4(), address.host, std::to_string(address.port), Udp::resolver::numeric_service,
          [this, node, address](IoError error, const Udp::resolver::results_type& found) {
            if (error) {
              say(LogLevel::err, fmt::format("cannot find the {} at {}: {}", name(*node),
                                             address.text(), error.message()));
            } else {
              socket_.set_peer(*node, *found.begin());
            }
          });
    }
  }

  void start(const wire::Start& start) {
    link_.admit();
    said_.clear();
    if (!std::exchange(started_, true)) {
      const RunClock::System::time_point epoch{Duration(start.epoch_unix_ns())};
      runtime_->start(RunClock(epoch, start.speed()), start.rejoin(), std::move(node_));
    }
  }

  void report(NodeId to, TrueTime sent, const Message& message) {
    wire::Frame frame = encode(message);
    frame.set_to(to_wire(to));
    frame.set_sent_ns(sent.time_since_epoch().count());
    if (!link_.send_report(std::move(frame)) && !std::exchange(overflowed_, true)) {
      say(LogLevel::err, "the monitor has been away too long: the oldest reports are being lost");
    }
  }

  void interrupt() {
    ticks_left_ = std::chrono::seconds(3) / tick_period;
    stop(started_ ? runtime_->now() : TrueTime());
  }

  void stop(TrueTime at) {
    if (std::exchange(stopping_, true)) {
      return;
    }
    if (!started_) {
      io_.stop();
      return;
    }
    runtime_->stop(at, [this] {
      stopped_ = true;
      wire::Frame frame;
      frame.mutable_stopped();
      link_.send_report(std::move(frame));
      if (!link_.admitted()) {
        io_.stop();
      }
    });
  }

  void tick() {
    if (started_) {
      runtime_->report();
    }
    link_.tick();
    if (!place_.alive_file.empty() && link_.connected() &&
        ticks_++ % (std::chrono::seconds(1) / tick_period) == 0) {
      if (std::FILE* file = std::fopen(place_.alive_file.c_str(), "w")) {
        std::fclose(file);
      }
    }
    if (ticks_left_ && --*ticks_left_ == 0) {
      io_.stop();
    }
  }

  NodeId id_;
  const NodePlace& place_;
  const NodeFactory& make_;
  asio::io_context io_{1};
  StopSignals signals_;
  SampleSocket socket_;
  Udp::resolver resolver_;
  MonitorLink link_;
  Ticker ticker_;

  std::uint64_t run_ = 0;
  Shape shape_;
  std::optional<LiveRuntime> runtime_;
  std::unique_ptr<Node> node_;  // until it starts
  bool started_ = false;
  bool stopping_ = false;
  bool stopped_ = false;
  bool overflowed_ = false;
  std::int64_t ticks_ = 0;
  std::optional<std::int64_t> ticks_left_;  // after a signal
  std::string said_;
};

}  // namespace

void take_part(NodeId node, const NodePlace& place, const NodeFactory& make) {
  while (true) {
    Participant participant(node, place, make);
    if (participant.run()) {
      // Taking it apart would wait for a name lookup or a window that nobody needs any more.
      std::quick_exit(0);
    }
  }
}

}  // namespace skewlab
