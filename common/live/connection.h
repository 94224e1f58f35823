#pragma once

#include <skewlab.pb.h>

#include <memory>
#include <string>

#include "common/live/asio.h"

namespace skewlab {

// Frames over one TCP connection.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // Fifty iterates of the largest gain that a scenario may have take half of this.
  static constexpr std::size_t largest_frame = std::size_t{256} << 20;
  static constexpr std::size_t largest_hello = 256;

  struct Handlers {
    std::function<void(const wire::Frame&)> frame;
    std::function<void()> caught_up;  // after the last frame that has arrived so far
    std::function<void()> closed;     // for any reason, once
  };

  explicit Connection(Tcp::socket socket);

  // A frame longer than `limit` closes the connection.
  void start(std::size_t limit, Handlers handlers);
  void raise_limit(std::size_t limit) { limit_ = limit; }

  static std::string framed(const wire::Frame& frame);
  void send(const wire::Frame& frame) { send_framed(framed(frame)); }
  void send_framed(std::string_view bytes);

  // Closes the connection once it has been silent for 5 s. Ticks are counted instead of time, so
  // that a process which was itself stalled does not blame the other end.
  void tick();
  void close();

  [[nodiscard]] const asio::ip::address& peer() const { return peer_; }

 private:
  void read();
  void take_frames();
  void write();

  Tcp::socket socket_;
  asio::ip::address peer_;
  Handlers handlers_;
  std::size_t limit_ = 0;
  int silent_ticks_ = 0;
  std::array<char, 65536> chunk_{};
  std::string received_;
  std::string writing_;
  std::string to_write_;
};

}  // namespace skewlab
