#pragma once

#include <deque>

#include "common/scenario/scenario.h"
#include "monitor_node/run_observer.h"

namespace skewlab {

// The recent past of a run, for whoever polls the HTTP API. Its size is bounded, and a reader that
// falls behind misses the oldest part.
class Feed final : public RunObserver {
 public:
  // How many samples of the plant go by for each that the feed has a use for.
  static std::int64_t thinning(const Scenario& scenario);

  explicit Feed(const Scenario& scenario);

  // A line of the journal.
  void add_event(std::string_view line);
  void on_rows(const Rows& rows) override;

  // The JSON of everything from these positions on, as far as one answer holds.
  [[nodiscard]] std::string since(std::int64_t event, std::int64_t sample) const;
  // Each is "null" until there is one.
  [[nodiscard]] const std::string& latest_window() const { return latest_window_; }
  [[nodiscard]] const std::string& latest_gain() const { return latest_gain_; }

 private:
  // JSON values, numbered from the first that was ever added.
  class Backlog {
   public:
    void add(std::string value);
    // Appends "NAME":[...],"next_NAME":N.
    void append(std::string& json, std::string_view name, std::int64_t from,
                std::int64_t most) const;

   private:
    std::deque<std::string> values_;
    std::size_t bytes_ = 0;
    std::int64_t first_ = 0;
  };

  std::string id_;  // tells a reader that its positions belong to another monitor
  Duration spacing_;
  std::int64_t next_sample_ns_ = 0;
  std::string start_ = "null";
  std::string latest_window_ = "null";
  std::string latest_gain_ = "null";
  Backlog events_;
  Backlog samples_;
};

}  // namespace skewlab
