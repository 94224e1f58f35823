#pragma once

#include <memory>
#include <optional>

#include "common/runtime/event_queue.h"
#include "common/runtime/link.h"
#include "common/runtime/sync_filter.h"
#include "common/scenario/scenario.h"

namespace skewlab {

// The seed of everything random in one node. The others' draws cannot be made from it by name.
std::uint64_t node_seed(const Scenario& scenario, NodeId node);
// The node whose host carries an injection out: the clock's owner, or the link's sender.
NodeId owner(const Injection& injection);
// The true time at which a run of this duration stops. It is a quarter of a sample late, so that
// the sample which is due at the very end is taken even if the plant's clock is a little slow.
TrueTime end_of_run(const Scenario& scenario, Duration duration);

// The simulated computer that a node runs on: its clock, its timers and the links that leave it.
// Both runtimes use it; they differ in what drives the queue and in where the other nodes are.
class Host final : public EventLoop, public Endpoint {
 public:
  // Runs offloaded work, and sees to it that the completion follows on the loop.
  using Worker = std::function<void(Work)>;

  Host(NodeId id, const Scenario& scenario, std::uint64_t seed, EventQueue& queue, Worker worker,
       bool silent);

  // Starts the node at the queue's present time. Until then the clock runs and injections take
  // effect unannounced, which is how a restarted node gets its faults back.
  void start(std::unique_ptr<Node> node);
  void stop();
  // Carries out an injection at its time, or now if that has passed.
  void inject(const Injection& injection, std::uint64_t ticket);
  // Flushes the node, and sends the monitor the clock and the counters.
  void report();
  // `from` is empty if the packet names no peer of this run.
  void count_malformed(std::optional<NodeId> from);

  [[nodiscard]] LocalTime now() const override { return clock_.local(queue_.true_now()); }
  Stamp stamp() override { return clock_.stamp(queue_.true_now(), stamp_draws_); }
  void set_timer(int timer, LocalTime due) override;
  void send(NodeId to, const Sample& sample) override;
  void send_reliably(NodeId to, Message message) override;
  void offload(Work work) override { worker_(std::move(work)); }
  void count_missed_deadline() override { ++status_.missed_deadlines; }
  [[nodiscard]] bool logs(LogLevel level) const override;
  void log(LogLevel level, std::string_view line) override;

  void deliver(NodeId from, const Sample& sample) override;
  void deliver_reliably(NodeId from, Message message) override;
  void ring(std::uint32_t alarm) override;

 private:
  static constexpr int sync_timer = timer_count;

  struct Timer {
    std::optional<LocalTime> due;
    std::uint32_t alarm = 0;  // the one that counts; earlier ones may still be in the queue
  };

  void arm(int timer);
  void arm_all();
  void wander();
  void apply(const Injection& injection, std::uint64_t ticket);
  void send_status();
  // Returns whether any copy is on its way.
  bool transmit(Link& link, NodeId to, const Sample& sample);
  void request_sync();
  void handle_sync(NodeId from, const Sample& sample);

  NodeId id_;
  EventQueue& queue_;
  Worker worker_;
  bool silent_;
  std::unique_ptr<Node> node_;
  bool running_ = false;
  NodeStatus status_;

  Clock clock_;
  Random stamp_draws_;
  Random wander_draws_;
  Duration wander_interval_;
  TrueTime next_wander_ = TrueTime::max();
  std::array<Timer, timer_count + 1> timers_;

  std::vector<Link> links_;  // by receiver
  PerNode<ArrivalCounter> arrivals_;

  // Synchronisation meets the same conditions as data, with draws of its own.
  std::vector<Link> sync_links_;
  Random sync_draws_;
  std::optional<SyncSettings> sync_;
  std::optional<SyncFilter> sync_filter_;
  Duration sync_steps_{};  // their sum
};

}  // namespace skewlab
