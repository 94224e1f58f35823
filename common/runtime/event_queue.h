#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "common/runtime/event_loop.h"

namespace skewlab {

// Where a node's traffic goes: to its host if it is in this process, or else onto a socket.
class Endpoint {
 public:
  virtual ~Endpoint() = default;
  virtual void deliver(NodeId /*from*/, const Sample& /*sample*/) {}
  virtual void deliver_reliably(NodeId from, Message message) = 0;
  virtual void ring(std::uint32_t /*alarm*/) {}
};

// One process's events in order of true time. The virtual runtime runs them as fast as it can, and
// the live one runs each when its time has come.
class EventQueue final : public TrueClock {
 public:
  // Among events at one instant: changes to clocks and links, then timers, then arrivals.
  enum class Rank : std::uint8_t { change, timer, arrival };

  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  void attach(NodeId node, Endpoint& endpoint) { endpoints_.at(slot(node)) = &endpoint; }

  [[nodiscard]] TrueTime true_now() const override { return now_; }
  // The time of the next event; the end of time if there is none.
  [[nodiscard]] TrueTime next() const;

  // A time in the past counts as now.
  void post_alarm(TrueTime at, NodeId node, std::uint32_t alarm);
  void post_sample(TrueTime at, NodeId from, NodeId to, const Sample& sample);
  void post_message(TrueTime at, NodeId from, NodeId to, Message message);
  void post_call(TrueTime at, Rank rank, std::function<void()> call);

  void run_next();
  // Runs every event up to and including `end`, which is the time afterwards, unless halted.
  void run_until(TrueTime end);
  // Keeps time from advancing any further in run_until.
  void halt() { halted_ = true; }
  [[nodiscard]] bool halted() const { return halted_; }

 private:
  enum class Kind : std::uint8_t { alarm, sample, call };

  // Events keep their address and their memory when they are reused, so a steady run allocates
  // nothing.
  struct Event {
    TrueTime at;
    std::uint64_t order = 0;     // the rank in the top bits, then the order of posting
    Event* following = nullptr;  // in the line, or among the spares
    Kind kind{};
    NodeId from{};
    NodeId to{};
    std::uint32_t alarm = 0;
    Sample sample;
    std::vector<double> values;  // at least as many as the sample has
    std::function<void()> call;

    [[nodiscard]] bool before(const Event& other) const {
      return at != other.at ? at < other.at : order < other.order;
    }
  };

  Event& make(TrueTime at, Rank rank, Kind kind);
  void push(Event& event);
  // Null if there is none.
  [[nodiscard]] Event* first() const;
  void run(Event& first);

  TrueTime now_;
  bool halted_ = false;
  std::uint64_t posted_ = 0;
  std::deque<Event> events_;
  Event* spare_ = nullptr;
  // Most samples arrive in the order of their sending, so they wait in a line and need no sorting.
  Event* line_front_ = nullptr;
  Event* line_back_ = nullptr;
  std::vector<Event*> heap_;  // every other event
  std::array<Endpoint*, loop_nodes.size() + 1> endpoints_{};
};

}  // namespace skewlab
