#include "monitor_node/live/hub.h"

#include <fmt/format.h>

#include "common/wire/wire.h"

namespace skewlab {

Hub::Hub(asio::io_context& io, int listener, Handlers handlers)
    : acceptor_(io, Tcp::v4(), listener), handlers_(std::move(handlers)) {
  accept();
}

void Hub::accept() {
  acceptor_.async_accept([this](IoError error, Tcp::socket socket) {
    if (!error) {
      adopt(std::move(socket));
    }
    if (error != asio::error::operation_aborted) {
      accept();
    }
  });
}

void Hub::adopt(Tcp::socket socket) {
  // Strangers that say nothing must not keep a node out, so the one that came first makes room.
  constexpr std::size_t most_connections = 64;
  if (connections_.size() == most_connections) {
    (*std::ranges::find_if(connections_, [this](const auto& each) {
      return !occupant(*each);
    }))->close();
  }
  Connection* added =
      connections_.emplace_back(std::make_shared<Connection>(std::move(socket))).get();
  added->start(Connection::largest_hello,
               {.frame = [this, added](const wire::Frame& frame) { take(*added, frame); },
                .caught_up = [this] { acknowledge(); },
                .closed = [this, added] { drop(*added); }});
}

std::optional<NodeId> Hub::occupant(const Connection& connection) const {
  for (const NodeId node : loop_nodes) {
    if (seats_[slot(node)].connection == &connection) {
      return node;
    }
  }
  return std::nullopt;
}

void Hub::take(Connection& connection, const wire::Frame& frame) {
  const std::optional<NodeId> node = occupant(connection);
  if (!node) {
    if (frame.has_hello()) {
      seat(connection, frame.hello());
    }
    return;
  }
  if (frame.number() != 0) {
    std::uint64_t& received = seats_[slot(*node)].received;
    if (frame.number() <= received) {
      return;
    }
    received = frame.number();
  }
  handlers_.frame(*node, frame);
}

void Hub::seat(Connection& connection, const wire::Hello& hello) {
  const std::optional<NodeId> node = loop_node(hello.node());
  std::string problem;
  if (hello.version() != protocol_version) {
    problem = fmt::format("it speaks protocol {}, and the monitor speaks {}", hello.version(),
                          protocol_version);
  } else if (!node || hello.udp_port() == 0 || hello.udp_port() > 65535) {
    problem = "its Hello must name the plant, the controller or the learner, and a UDP port";
  } else if (seats_[slot(*node)].connection != nullptr) {
    problem = fmt::format("this run has a {} already", name(*node));
  }
  if (!problem.empty()) {
    wire::Frame refusal;
    refusal.mutable_refusal()->set_reason(problem);
    connection.send(refusal);
    return;
  }
  Seat& taken = seats_[slot(*node)];
  taken.connection = &connection;
  taken.udp_port = hello.udp_port();
  connection.raise_limit(Connection::largest_frame);
  handlers_.seated(*node, hello);
}

void Hub::acknowledge() {
  for (Seat& each : seats_) {
    if (each.connection != nullptr && each.acknowledged != each.received) {
      handlers_.persist();
      wire::Frame frame;
      frame.set_acknowledged(each.acknowledged = each.received);
      each.connection->send(frame);
    }
  }
}

void Hub::drop(Connection& connection) {
  const std::optional<NodeId> node = occupant(connection);
  connections_.remove_if([&connection](const auto& each) { return each.get() == &connection; });
  if (node) {
    seats_[slot(*node)].connection = nullptr;
    seats_[slot(*node)].acknowledged = 0;
    handlers_.left(*node);
  }
}

void Hub::send(NodeId to, const wire::Frame& frame) {
  if (Connection* connection = seats_.at(slot(to)).connection) {
    connection->send(frame);
  }
}

void Hub::describe(NodeId node, wire::Peers::Peer& peer) const {
  const Seat& taken = seats_.at(slot(node));
  peer.set_node(to_wire(node));
  peer.set_host(taken.connection->peer().to_string());
  peer.set_udp_port(taken.udp_port);
}

void Hub::tick() {
  for (const NodeId node : loop_nodes) {
    send(node, {});
  }
  // A copy, because a connection that closes leaves the list.
  for (const auto& connection : std::vector(connections_.begin(), connections_.end())) {
    connection->tick();
  }
}

}  // namespace skewlab
