#pragma once

#include <nlohmann/json.hpp>

#include "common/scenario/scenario.h"
#include "common/text/line_file.h"
#include "monitor_node/run_observer.h"
#include "monitor_node/scoring/result_json.h"

namespace skewlab {

// On one line. Bytes that are not UTF-8, as in a file's name, become U+FFFD.
std::string json_text(const Json& json);
Json clock_json(const ClockReading& clock);
// Steps, missed deadlines, stray packets, and each link's counters.
Json totals_json(const Totals& totals);

// Everything that happens in a run, as a JSON object per line. It is the run's memory: the summary
// is read back from it, so that a long run holds nothing, and a restarted monitor resumes from it.
class Journal final : public RunObserver {
 public:
  using Sink = std::function<void(std::string_view)>;

  // `listener`, if any, gets each new line.
  Journal(const Scenario& scenario, LineFile file, Sink listener = {});

  void on_start(const Scorer& scorer) override;
  void on_window(const ScoredWindow& window) override;
  void on_gain(TrueTime at, const GainNotice& notice) override;
  void on_injection(const Injected& injected) override;
  void on_presence(TrueTime at, NodeId node, bool connected) override;
  void on_diverged(TrueTime at) override;
  void on_stop(TrueTime at, const Totals& totals) override;

  LineFile& file() { return file_; }
  // The document of `--json` and summary.json, in pieces.
  void write_summary(const Totals& totals, const Sink& write);
  void print_summary(const Totals& totals);

 private:
  void add(std::string_view event, TrueTime at, Json fields);

  const Scenario& scenario_;
  LineFile file_;
  Sink listener_;
};

// Whether a line of the journal is an event of this kind.
bool is_event(std::string_view line, std::string_view event);

}  // namespace skewlab
