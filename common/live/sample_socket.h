#pragma once

#include <sys/socket.h>

#include <optional>
#include <span>
#include <vector>

#include "common/clock/time.h"
#include "common/live/asio.h"
#include "common/scenario/network.h"

namespace skewlab {

// A node's UDP socket. Packets come with the kernel's time of arrival, so a node that gets to them
// late still knows which of them came before a timer was due.
class SampleSocket {
 public:
  static constexpr int batch = 16;

  struct Packet {
    std::string_view bytes;  // longer than any valid packet if it did not fit
    std::chrono::system_clock::time_point arrived;
  };

  // A Failure if the port is taken. Port 0 is any free one.
  SampleSocket(asio::io_context& io, const Udp::endpoint& local);

  [[nodiscard]] int port() const { return socket_.local_endpoint().port(); }
  void set_peer(NodeId node, const Udp::endpoint& endpoint) { peers_.at(slot(node)) = endpoint; }

  // A packet that cannot be sent is lost, as it would be on the way.
  void send(NodeId to, std::string_view packet);
  // Up to `batch` packets that are waiting, valid until the next call.
  std::span<const Packet> receive();
  // How many the kernel has dropped since the last call, because they were not read in time.
  std::uint32_t take_overflow() { return dropped_ - std::exchange(dropped_before_, dropped_); }
  void when_readable(const std::function<void()>& call);

 private:
  struct Slot {
    std::vector<char> bytes;
    iovec vector{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(4)> control{};
  };

  Udp::socket socket_;
  PerNode<std::optional<Udp::endpoint>> peers_;
  std::array<Slot, batch> slots_;
  std::array<mmsghdr, batch> headers_{};
  std::array<Packet, batch> packets_;
  std::uint32_t dropped_ = 0;
  std::uint32_t dropped_before_ = 0;
};

}  // namespace skewlab
