#pragma once

#include <boost/asio/thread_pool.hpp>

#include "common/live/run_clock.h"
#include "common/live/sample_socket.h"
#include "common/runtime/host.h"
#include "common/wire/datagram_codec.h"

namespace skewlab {

// One node in real time. It has the virtual runtime's queue and host, runs each event when its time
// has come, and finds the other nodes behind sockets.
class LiveRuntime {
 public:
  // Carries a message over the reliable channel.
  using Courier = std::function<void(NodeId to, TrueTime sent, const Message& message)>;

  LiveRuntime(asio::io_context& io, SampleSocket& socket, NodeId id, const Scenario& scenario,
              std::uint64_t seed, std::uint64_t run, Courier courier);
  ~LiveRuntime();

  Host& host() { return host_; }
  [[nodiscard]] const TrueClock& true_clock() const { return queue_; }
  [[nodiscard]] TrueTime now() const { return std::min(clock_.now(), end_); }

  // The node starts at time zero, or now if it is to `rejoin`.
  void start(const RunClock& clock, bool rejoin, std::unique_ptr<Node> node);
  void receive(TrueTime sent, Message message);
  void inject(Injection injection, std::uint64_t ticket);
  void report();
  // Calls `done` once the node has stopped, at `at` if it can still reach that, and has finished
  // its work.
  void stop(TrueTime at, std::function<void()> done);

 private:
  // Stands in the queue for a node in another process.
  class Remote final : public Endpoint {
   public:
    Remote(LiveRuntime& runtime, NodeId node) : runtime_(runtime), node_(node) {}
    void deliver(NodeId /*from*/, const Sample& sample) override { runtime_.send(node_, sample); }
    void deliver_reliably(NodeId /*from*/, Message message) override {
      runtime_.courier_(node_, runtime_.queue_.true_now(), message);
    }

   private:
    LiveRuntime& runtime_;
    NodeId node_;
  };

  void listen();
  // Runs what is due, and sets the timer for the rest.
  void advance();
  // Queues the packets that are waiting, and returns the time up to which none is left unread.
  TrueTime take_arrivals();
  // Returns whether it got as far as `time`.
  bool run_events_until(TrueTime time);
  void wake_at(RunClock::Steady::time_point time);
  void send(NodeId to, const Sample& sample);
  void offload(EventLoop::Work work);
  void go_on_stopping(bool caught_up);

  asio::io_context& io_;
  SampleSocket& socket_;
  NodeId id_;
  Courier courier_;
  DatagramCodec codec_;
  Duration period_;
  Duration deadline_;  // how late a state, a command or a gain may be
  TrueTime end_;
  RunClock clock_;
  asio::steady_timer timer_;
  std::optional<RunClock::Steady::time_point> wake_;
  // A plant that is late holds its next sample until then, unless the command comes first.
  std::optional<TrueTime> hold_until_;

  std::function<void()> stopped_;
  RunClock::Steady::time_point stop_by_;
  bool running_ = false;
  int unfinished_work_ = 0;

  EventQueue queue_;
  std::vector<Remote> remotes_;
  Host host_;
  asio::thread_pool worker_{1};
};

}  // namespace skewlab
