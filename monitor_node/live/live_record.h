#pragma once

#include "monitor_node/live/feed.h"
#include "monitor_node/live/saved_run.h"
#include "monitor_node/record/journal.h"
#include "monitor_node/record/run_folder.h"
#include "monitor_node/run_log.h"

namespace skewlab {

// Everything that the monitor keeps of a live run: the log, the journal, the feed, the run folder,
// and what a restarted node or monitor must get back.
class LiveRecord final : public RunObserver {
 public:
  // With `print_summary`, the summary goes to standard output at the end.
  LiveRecord(Scenario scenario, SavedRun& saved, const StateFolder& state, bool print_summary);

  std::vector<RunObserver*> observers();

  // With the live injections so far among its events.
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Feed& feed() const { return feed_; }
  [[nodiscard]] bool has_folder() const { return folder_.has_value(); }
  // Of those that an earlier monitor recorded.
  [[nodiscard]] std::int64_t windows_on_record() const { return windows_on_record_; }

  void on_gain(TrueTime at, const GainNotice& notice) override;
  void on_injection(const Injected& injected) override;
  void on_stop(TrueTime at, const Totals& totals) override;

  void flush();
  void refresh(TrueTime reached, const Totals& totals);

 private:
  LineFile journal_file(const StateFolder& state);
  void add_to_timetable(const Injection& injection);

  Scenario scenario_;
  SavedRun& saved_;
  bool print_summary_;
  RunLog log_;
  Feed feed_;
  std::optional<RunFolder> folder_;
  Journal journal_;
  std::int64_t windows_on_record_ = 0;
};

}  // namespace skewlab
