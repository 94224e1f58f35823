#include "cli/sweep/schedule.h"

#include <algorithm>

namespace skewlab {
namespace {

constexpr std::int64_t held_bytes_per_worker = 1 << 19;

}  // namespace

Schedule::Schedule(std::int64_t first, std::int64_t end, int workers, Sink sink)
    : end_(end),
      workers_(workers),
      sink_(std::move(sink)),
      open_{{first, end - first}},
      written_(first) {}

// Runs that came back are always handed out, since what is held may be waiting for them.
bool Schedule::can_answer() const {
  const auto is_awaited = [this](std::int64_t run) { return run < held_.rbegin()->first; };
  return is_over() || (!open_.empty() && (held_bytes_ < workers_ * held_bytes_per_worker ||
                                          is_awaited(open_.begin()->first)));
}

Batch Schedule::next_batch(std::int64_t wanted) {
  if (is_over()) {
    return {};
  }
  const auto [first, count] = *open_.begin();
  open_.erase(open_.begin());
  // Batches shrink toward the end, so that all workers finish together.
  const Batch batch{first, std::min(wanted, 1 + count / (2 * workers_))};
  if (batch.count < count) {
    open_[first + batch.count] = count - batch.count;
  }
  return batch;
}

Batch Schedule::take(std::int64_t wanted) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [this] { return can_answer(); });
  return next_batch(wanted);
}

std::optional<Batch> Schedule::try_take(std::int64_t wanted) {
  const std::scoped_lock lock(mutex_);
  return can_answer() ? std::optional(next_batch(wanted)) : std::nullopt;
}

void Schedule::finish(BatchRows rows) {
  const std::scoped_lock lock(mutex_);
  const Batch batch = rows.batch;
  if (rows.done < batch.count) {
    open_[batch.first + rows.done] = batch.count - rows.done;
  }
  held_bytes_ += std::ssize(rows.lines);
  held_[batch.first] = std::move(rows);
  // A batch leaves the map first, so that after the sink has failed nothing more can follow.
  while (const auto next = held_.extract(written_)) {
    held_bytes_ -= std::ssize(next.mapped().lines);
    sink_(next.mapped().lines);
    written_ += next.mapped().done;
  }
  room_.notify_all();
  if (written_ == end_) {
    over_.notify_all();
  }
}

void Schedule::stop(std::exception_ptr error) {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  if (!error_) {
    error_ = std::move(error);
  }
  room_.notify_all();
  over_.notify_all();
}

bool Schedule::wait(Duration patience) {
  std::unique_lock lock(mutex_);
  const bool over = over_.wait_for(lock, patience, [this] { return is_over(); });
  if (error_) {
    std::rethrow_exception(error_);
  }
  return over;
}

std::int64_t Schedule::written() const {
  const std::scoped_lock lock(mutex_);
  return written_;
}

}  // namespace skewlab
