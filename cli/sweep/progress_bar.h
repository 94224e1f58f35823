#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace skewlab {

// "25%  250 of 1000 runs, 3 min 20 s left". `rate` is in runs per second; zero if it is not known.
std::string progress_text(std::int64_t done, std::int64_t runs, double rate);

// A bar on a terminal's standard error. Elsewhere, such as in a batch job, a log line each minute.
class ProgressBar {
 public:
  ProgressBar(std::int64_t done, std::int64_t runs);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // May be called as often as is convenient.
  void show(std::int64_t done);

 private:
  using Steady = std::chrono::steady_clock;

  std::int64_t first_;
  std::int64_t runs_;
  bool on_terminal_;
  Steady::time_point started_ = Steady::now();
  Steady::time_point shown_ = started_;
};

}  // namespace skewlab
