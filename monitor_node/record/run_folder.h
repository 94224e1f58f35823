#pragma once

#include <chrono>
#include <filesystem>

#include "common/scenario/scenario.h"
#include "common/text/line_file.h"
#include "monitor_node/run_observer.h"

namespace skewlab {

class Journal;

// An InputError unless `path` is an empty folder or does not exist.
void require_vacant(const std::filesystem::path& path);

// Writes a run folder's files, except for the journal. It continues tables that are there already.
class RunFolder final : public RunObserver {
 public:
  RunFolder(std::filesystem::path path, const Scenario& scenario);

  [[nodiscard]] std::filesystem::path journal_path() const { return path_ / "events.jsonl"; }

  void on_rows(const Rows& rows) override;
  // The scenario that repeats the run as far as `reached`.
  void save_scenario(TrueTime reached);
  // Brings every file up to date.
  void save(TrueTime reached, Journal& journal, const Totals& totals);
  // Brings the tables and the journal up to date, and the rest if that is due. The summary grows
  // with the run, so it is rewritten ever more rarely, to keep its share of the time constant.
  void refresh(TrueTime reached, Journal& journal, const Totals& totals);
  void flush(Journal& journal);

 private:
  std::filesystem::path path_;
  const Scenario& scenario_;
  std::vector<LineFile> tables_;  // by Table
  std::string text_;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace skewlab
