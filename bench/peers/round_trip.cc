// Takes the plant's place in a live run of the demo, and times the way from a state to its command.
// Every other round trip goes to a bare Asio echo in another process instead. It prints both
// medians, in seconds.
#include <fmt/format.h>
#include <sys/prctl.h>

#include "common/live/monitor_link.h"
#include "common/wire/datagram_codec.h"

namespace skewlab {
namespace {

using Steady = std::chrono::steady_clock;
const Udp::endpoint any_local_port(asio::ip::address_v4::loopback(), 0);

struct Echo {
  void listen() {
    socket.async_receive_from(asio::buffer(bytes), sender, [this](IoError, std::size_t size) {
      socket.send_to(asio::buffer(bytes, size), sender);
      listen();
    });
  }

  Udp::socket& socket;
  std::array<char, 256> bytes{};
  Udp::endpoint sender{};
};

Udp::endpoint start_echo() {
  asio::io_context io(1);
  Udp::socket socket(io, any_local_port);
  if (fork() != 0) {
    return socket.local_endpoint();
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  io.notify_fork(asio::io_context::fork_child);
  Echo echo{socket};
  echo.listen();
  io.run();
  std::_Exit(0);
}

class Timing {
 public:
  explicit Timing(const Udp::endpoint& echo)
      : targets_{echo, echo},
        link_(io_, {std::string(loopback), default_node_port()},
              {[this] { greet(); }, [this](const wire::Frame& frame) { handle(frame); }, [] {}}),
        ticker_(io_, [this] { link_.tick(); }) {}

  void run() {
    io_.run();
    for (std::vector<Duration>& times : times_) {
      std::ranges::sort(times);
      fmt::print("{}\n", to_seconds(times[times.size() / 2]));
    }
  }

 private:
  void greet() {
    wire::Frame frame;
    frame.mutable_hello()->set_version(protocol_version);
    frame.mutable_hello()->set_node(wire::PLANT);
    frame.mutable_hello()->set_udp_port(socket_.local_endpoint().port());
    link_.send(frame);
  }

  void handle(const wire::Frame& frame) {
    if (frame.has_setup()) {
      codec_.emplace(NodeId::plant, frame.setup().run(), Shape{3, 1, 1});
      wire::Frame ready;
      ready.mutable_ready();
      link_.send(ready);
    } else if (frame.has_peers()) {
      targets_[0].port(frame.peers().peers(slot(NodeId::controller)).udp_port());
    } else if (frame.has_start()) {
      send_after(std::chrono::seconds(1));
    }
  }

  void send_after(Duration pause) {
    timer_.expires_after(pause);
    timer_.async_wait([this](IoError) {
      const std::size_t target = count_ % 2;
      const Steady::time_point sent = Steady::now();
      if (target == 0) {
        packet_ = codec_->encode({.sequence = count_ / 2, .values = state_});
      }
      socket_.send_to(asio::buffer(packet_), targets_[target]);
      socket_.async_receive(asio::buffer(reply_), [this, target, sent](IoError, std::size_t size) {
        if (target == 0 && !codec_->decode({reply_.data(), size}).sample) {
          throw std::runtime_error("the controller's answer is no command");
        }
        times_[target].push_back(Steady::now() - sent);
        if (++count_ == 10'000) {
          io_.stop();
        }
        send_after(std::chrono::microseconds(500));
      });
    });
  }

  asio::io_context io_{1};
  Udp::socket socket_{io_, any_local_port};
  asio::steady_timer timer_{io_};
  std::array<Udp::endpoint, 2> targets_;  // the controller, then the echo
  std::array<std::vector<Duration>, 2> times_;
  MonitorLink link_;
  Ticker ticker_;
  std::optional<DatagramCodec> codec_;
  std::array<double, 3> state_{1, 2, 3};
  std::string_view packet_;
  std::array<char, 256> reply_{};
  std::int64_t count_ = 0;
};

}  // namespace
}  // namespace skewlab

int main() { skewlab::Timing(skewlab::start_echo()).run(); }
