#pragma once

#include <list>

#include "common/live/connection.h"
#include "common/scenario/network.h"

namespace skewlab {

// The monitor's end of the reliable channel: a seat for each node, and each report passed on once.
class Hub {
 public:
  struct Handlers {
    std::function<void(NodeId, const wire::Hello&)> seated;
    std::function<void(NodeId, const wire::Frame&)> frame;
    std::function<void()> persist;  // what has been passed on is about to be acknowledged
    std::function<void(NodeId)> left;
  };

  // It takes the listening socket over.
  Hub(asio::io_context& io, int listener, Handlers handlers);

  // Lost if the node is not there.
  void send(NodeId to, const wire::Frame& frame);
  // A new process of this node numbers its reports from 1.
  void restart_numbering(NodeId node) { seats_.at(slot(node)).received = 0; }
  void describe(NodeId node, wire::Peers::Peer& peer) const;
  // Sends heartbeats, and drops connections that have fallen silent.
  void tick();

 private:
  struct Seat {
    Connection* connection = nullptr;
    std::uint32_t udp_port = 0;
    std::uint64_t received = 0;  // the highest number
    std::uint64_t acknowledged = 0;
  };

  void accept();
  void adopt(Tcp::socket socket);
  void take(Connection& connection, const wire::Frame& frame);
  void seat(Connection& connection, const wire::Hello& hello);
  void acknowledge();
  void drop(Connection& connection);
  [[nodiscard]] std::optional<NodeId> occupant(const Connection& connection) const;

  Tcp::acceptor acceptor_;
  Handlers handlers_;
  std::list<std::shared_ptr<Connection>> connections_;
  PerNode<Seat> seats_;
};

}  // namespace skewlab
