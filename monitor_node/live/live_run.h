#pragma once

#include <map>

#include "common/live/run_clock.h"
#include "monitor_node/live/hub.h"
#include "monitor_node/live/live_record.h"
#include "monitor_node/monitor.h"

namespace skewlab {

// Directs a live run: sets the nodes up, starts them together, carries gains and injections, lets a
// node rejoin, and stops them in order.
class LiveRun final : public RunObserver, private TrueClock {
 public:
  // `finished` is called once everything is on record.
  LiveRun(asio::io_context& io, int listener, SavedRun& saved, LiveRecord& record,
          std::function<void()> finished);

  // Stops the run without waiting long for anyone.
  void interrupt();
  // `done` is called if and when the node confirms it. An InputError if the injection is past a
  // limit, and a Failure if it cannot be carried out now.
  void inject(const Injection& injection, std::function<void(const Injected&)> done);

  [[nodiscard]] bool running() const { return clock_ && !stop_at_; }
  [[nodiscard]] TrueTime now() const;
  [[nodiscard]] bool present(NodeId node) const { return stages_.at(slot(node)) == Stage::ready; }
  [[nodiscard]] const Monitor& monitor() const { return monitor_; }
  [[nodiscard]] const LiveRecord& record() const { return record_; }

  void on_injection(const Injected& injected) override;

 private:
  enum class Stage { away, setting_up, ready, stopped };

  // The time of whatever the monitor is being told.
  [[nodiscard]] TrueTime true_now() const override { return told_at_; }
  std::vector<RunObserver*> observers();

  void greet(NodeId node, const wire::Hello& hello);
  void handle(NodeId from, const wire::Frame& frame);
  void admit(NodeId node);
  void start_if_all_ready();
  void send_peers();
  void send_start(NodeId node, bool rejoin);
  void note_leaving(NodeId node);
  void tick();
  void stop(TrueTime at);
  void stop_next();
  void send_stop(NodeId node);

  SavedRun& saved_;
  LiveRecord& record_;
  const Scenario& scenario_;
  std::function<void()> finished_;
  TrueTime end_;
  TrueTime told_at_;
  Monitor monitor_;
  Hub hub_;
  Ticker ticker_;

  std::optional<RunClock> clock_;  // from the start on
  PerNode<Stage> stages_{};
  std::string waiting_for_;
  std::optional<wire::Frame> gain_on_its_way_;
  std::map<std::uint64_t, std::function<void(const Injected&)>> awaited_;  // by ticket
  std::uint64_t last_ticket_;
  Duration alive_for_{};

  std::optional<TrueTime> stop_at_;
  std::size_t next_to_stop_ = 0;
  std::optional<Duration> asked_to_stop_for_;
  bool interrupted_ = false;
};

}  // namespace skewlab
