#pragma once

#include <deque>
#include <optional>

#include "common/live/address.h"
#include "common/live/connection.h"

namespace skewlab {

// A node's end of the reliable channel. It connects, connects again after a break, and keeps each
// report until the monitor has acknowledged it.
class MonitorLink {
 public:
  struct Handlers {
    std::function<void()> connected;
    std::function<void(const wire::Frame&)> frame;
    std::function<void()> unreachable;  // after a break, and after each failed attempt
  };

  MonitorLink(asio::io_context& io, Address monitor, Handlers handlers);

  // For the handshake: lost if there is no connection.
  void send(const wire::Frame& frame);
  // Returns false if older reports had to go to make room.
  bool send_report(wire::Frame frame);
  // The monitor has let this node in: sends the reports that have piled up.
  void admit();
  // Sends a heartbeat, or tries to connect.
  void tick();

  [[nodiscard]] bool connected() const { return connection_ != nullptr; }
  [[nodiscard]] bool admitted() const { return admitted_; }
  [[nodiscard]] bool all_acknowledged() const { return outbox_.empty(); }

 private:
  void connect();
  void open();
  void forget_up_to(std::uint64_t number);

  Address monitor_;
  Handlers handlers_;
  Tcp::resolver resolver_;
  Tcp::socket socket_;
  std::optional<int> connecting_ticks_;
  std::shared_ptr<Connection> connection_;
  bool admitted_ = false;
  std::deque<std::string> outbox_;
  std::size_t outbox_bytes_ = 0;
  std::uint64_t forgotten_ = 0;  // the number of the report before the outbox's first
};

}  // namespace skewlab
