// The parts of Boost.Asio that skewlab uses.
#pragma once

// Boost 1.74's Asio uses std::exchange without including this.
#include <utility>
//
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <functional>

namespace skewlab {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Udp = asio::ip::udp;
using IoError = boost::system::error_code;

// The pace of heartbeats, reports and attempts to connect.
constexpr auto tick_period = std::chrono::milliseconds(100);

// Calls a function once every tick.
class Ticker {
 public:
  Ticker(asio::io_context& io, std::function<void()> tick) : timer_(io), tick_(std::move(tick)) {
    wait();
  }

 private:
  void wait() {
    timer_.expires_after(tick_period);
    timer_.async_wait([this](IoError error) {
      if (!error) {
        wait();
        tick_();
      }
    });
  }

  asio::steady_timer timer_;
  std::function<void()> tick_;
};

// Calls a function at the first SIGINT or SIGTERM, and ignores later ones.
class StopSignals {
 public:
  StopSignals(asio::io_context& io, std::function<void()> stop) : signals_(io, SIGINT, SIGTERM) {
    signals_.async_wait([stop = std::move(stop)](IoError error, int /*signal*/) {
      if (!error) {
        stop();
      }
    });
    // `skewlab run` starts a program with these blocked, so that an early one waits until now.
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
  }

 private:
  asio::signal_set signals_;
};

}  // namespace skewlab
