// Hands out a sweep's runs to workers, and passes their rows on in order. Thread-safe.
#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

#include "cli/sweep/worker.h"

namespace skewlab {

class Schedule {
 public:
  using Sink = std::function<void(std::string_view lines)>;

  // For the runs from `first` to before `end`. `sink` is called by one thread at a time.
  Schedule(std::int64_t first, std::int64_t end, int workers, Sink sink);

  // At most `wanted` runs, or none once the sweep is over. Waits while all runs are handed out, or
  // too many rows are held back behind a slow one.
  Batch take(std::int64_t wanted);
  // The same, but gives nothing instead of waiting.
  std::optional<Batch> try_take(std::int64_t wanted);
  void finish(BatchRows rows);
  // Ends the sweep early. wait() throws the first error that is given.
  void stop(std::exception_ptr error = nullptr);

  // Returns whether the sweep is over, which it waits for at most this long.
  bool wait(Duration patience);
  // The number of runs that the sink has had, counting those before `first`.
  [[nodiscard]] std::int64_t written() const;

 private:
  [[nodiscard]] bool is_over() const { return stopped_ || written_ == end_; }
  [[nodiscard]] bool can_answer() const;
  Batch next_batch(std::int64_t wanted);

  const std::int64_t end_;
  const std::int64_t workers_;
  const Sink sink_;
  mutable std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable over_;
  std::map<std::int64_t, std::int64_t> open_;  // runs to hand out: the first, and how many
  std::int64_t written_;
  std::map<std::int64_t, BatchRows> held_;  // by first run
  std::int64_t held_bytes_ = 0;
  bool stopped_ = false;
  std::exception_ptr error_;
};

}  // namespace skewlab
