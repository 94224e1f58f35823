// A sweep's CSV on disk. It is all the state that resuming needs.
#pragma once

#include <cstdio>
#include <memory>

#include "cli/sweep/summary.h"

namespace skewlab {

class SweepFile {
 public:
  // Starts the file, or continues it after its last whole run. A file that holds anything else, or
  // that another sweep is writing, is an InputError and is left as it is.
  SweepFile(std::string path, const SweepPlan& plan);

  [[nodiscard]] std::int64_t runs() const { return runs_; }
  // Of those runs.
  [[nodiscard]] const SweepSummary& summary() const { return summary_; }

  // The lines of the next runs. An error, such as a full disk, is a Failure.
  void append(std::string_view lines);

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  // Returns the size of the header and the whole runs.
  std::int64_t read_existing(std::string_view header);
  // Counts the row at the front of `lines` and takes it off. Returns whether it ends its run.
  bool take(std::string_view& lines);
  [[noreturn]] void refuse(std::string_view problem) const;
  void check(bool fine) const;
  void write(std::string_view text);

  std::string path_;
  std::string label_;
  std::size_t keys_;
  std::int64_t planned_runs_;
  std::unique_ptr<std::FILE, Close> file_;
  CsvRow row_;
  std::int64_t runs_ = 0;
  SweepSummary summary_;
  // Of a run that has not ended yet.
  std::int64_t open_rows_ = 0;
  SweepSummary open_summary_;
};

}  // namespace skewlab
