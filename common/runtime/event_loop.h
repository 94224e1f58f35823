// The contract between a node and the runtime that it runs in, live or virtual.
#pragma once

#include <spdlog/common.h>

#include <functional>
#include <string_view>

#include "common/runtime/messages.h"
#include "common/runtime/sample.h"

namespace skewlab {

using LogLevel = spdlog::level::level_enum;

// All that a node can do. Time stands still during a callback: it is the moment at which the timer
// was due or the message arrived.
class EventLoop {
 public:
  static constexpr int timer_count = 3;
  using Completion = std::function<void()>;
  using Work = std::function<Completion()>;

  virtual ~EventLoop() = default;

  [[nodiscard]] virtual LocalTime now() const = 0;
  virtual Stamp stamp() = 0;
  // Replaces that timer's earlier setting. A timer fires before a sample that arrives at the same
  // instant, and at once if it is overdue.
  virtual void set_timer(int timer, LocalTime due) = 0;

  virtual void send(NodeId to, const Sample& sample) = 0;
  virtual void send_reliably(NodeId to, Message message) = 0;

  // Runs `work` beside the loop, one piece after another, then its completion on the loop.
  virtual void offload(Work work) = 0;
  virtual void count_missed_deadline() = 0;

  [[nodiscard]] virtual bool logs(LogLevel level) const = 0;
  virtual void log(LogLevel level, std::string_view line) = 0;
};

// Only the plant is given this, because physics does not go by anyone's clock.
class TrueClock {
 public:
  virtual ~TrueClock() = default;
  [[nodiscard]] virtual TrueTime true_now() const = 0;
};

class Node {
 public:
  virtual ~Node() = default;

  // The time is zero, or later for a node that rejoins a run.
  virtual void start() {}
  virtual void on_timer(int timer) = 0;
  virtual void on_sample(NodeId from, const Sample& sample) = 0;
  virtual void on_message(const Message& /*message*/) {}
  // Sends the monitor whatever has been gathered for it.
  virtual void flush() {}
  // The run is over. A last flush follows.
  virtual void stop() {}
};

}  // namespace skewlab
