#pragma once

#include <functional>
#include <memory>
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

  void attach(NodeId node, Endpoint& endpoint) { endpoints_.at(slot(node)) = &endpoint; }

  [[nodiscard]] TrueTime true_now() const override { return now_; }
  // The time of the next event; the end of time if there is none.
  [[nodiscard]] TrueTime next() const { return heap_.empty() ? TrueTime::max() : heap_[0].at; }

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

  struct Event {
    TrueTime at;
    std::uint64_t order;  // the rank in the top bits, then the order of posting
    std::uint32_t item;   // the alarm, or the place in a pool
    Kind kind;
    NodeId from;
    NodeId to;

    [[nodiscard]] bool before(const Event& other) const {
      return at != other.at ? at < other.at : order < other.order;
    }
  };

  struct StoredSample {
    Sample sample;
    std::vector<double> values;
  };

  // Items keep their address and their memory, so a steady run allocates nothing.
  template <typename T>
  struct Pool {
    std::vector<std::unique_ptr<T>> items;
    std::vector<std::uint32_t> vacant;

    std::uint32_t take() {
      if (vacant.empty()) {
        items.push_back(std::make_unique<T>());
        return items.size() - 1;
      }
      const std::uint32_t place = vacant.back();
      vacant.pop_back();
      return place;
    }
  };

  void push(TrueTime at, Rank rank, Kind kind, std::uint32_t item, NodeId from, NodeId to);
  Event pop();

  TrueTime now_;
  bool halted_ = false;
  std::uint64_t posted_ = 0;
  std::vector<Event> heap_;
  Pool<StoredSample> samples_;
  Pool<std::function<void()>> calls_;
  std::array<Endpoint*, loop_nodes.size() + 1> endpoints_{};
};

}  // namespace skewlab
