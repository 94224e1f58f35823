#include "common/live/monitor_link.h"

namespace skewlab {

MonitorLink::MonitorLink(asio::io_context& io, Address monitor, Handlers handlers)
    : monitor_(std::move(monitor)), handlers_(std::move(handlers)), resolver_(io), socket_(io) {
  connect();
}

// The name is looked up each time, because a container that comes back may have a new address.
void MonitorLink::connect() {
  connecting_ticks_ = 0;
  const auto conclude = [this](IoError error) {
    connecting_ticks_.reset();
    if (error || !socket_.is_open()) {
      socket_.close(error);
      handlers_.unreachable();
    } else {
      open();
    }
  };
  resolver_.async_resolve(
      Tcp::v4(), monitor_.host, std::to_string(monitor_.port), Tcp::resolver::numeric_service,
      [this, conclude](IoError error, const Tcp::resolver::results_type& found) {
        if (error) {
          conclude(error);
        } else {
          connecting_ticks_ = 0;
          socket_.async_connect(*found.begin(), conclude);
        }
      });
}

void MonitorLink::open() {
  connection_ = std::make_shared<Connection>(std::move(socket_));
  connection_->start(Connection::largest_frame, {.frame =
                                                     [this](const wire::Frame& frame) {
                                                       forget_up_to(frame.acknowledged());
                                                       handlers_.frame(frame);
                                                     },
                                                 .caught_up = {},
                                                 .closed =
                                                     [this] {
                                                       connection_.reset();
                                                       admitted_ = false;
                                                       handlers_.unreachable();
                                                     }});
  handlers_.connected();
}

void MonitorLink::tick() {
  if (connection_) {
    connection_->send({});
    connection_->tick();
  } else if (!connecting_ticks_) {
    connect();
  } else if (++*connecting_ticks_ * tick_period > std::chrono::seconds(2)) {
    IoError ignored;
    socket_.close(ignored);
  }
}

void MonitorLink::send(const wire::Frame& frame) {
  if (connection_) {
    connection_->send(frame);
  }
}

bool MonitorLink::send_report(wire::Frame frame) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const std::uint64_t forgotten_before = forgotten_;
  while (outbox_bytes_ > most_bytes) {
    forget_up_to(forgotten_ + 1);
  }
  frame.set_number(forgotten_ + outbox_.size() + 1);
  outbox_bytes_ += outbox_.emplace_back(Connection::framed(frame)).size();
  if (admitted_) {
    connection_->send_framed(outbox_.back());
  }
  return admitted_ || forgotten_ == forgotten_before;
}

void MonitorLink::admit() {
  admitted_ = true;
  for (const std::string& report : outbox_) {
    connection_->send_framed(report);
  }
}

void MonitorLink::forget_up_to(std::uint64_t number) {
  for (; forgotten_ < number && !outbox_.empty(); ++forgotten_) {
    outbox_bytes_ -= outbox_.front().size();
    outbox_.pop_front();
  }
}

}  // namespace skewlab
