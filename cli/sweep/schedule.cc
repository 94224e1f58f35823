#include "cli/sweep/schedule.h"

#include <algorithm>

namespace skewlab {
namespace {

constexpr std::int64_t held_bytes_per_worker = 1 << 19;

}  // namespace

Schedule::Schedule(std::int64_t first, std::int64_t end, int workers, Sink sink)
    : end_(end), workers_(workers), sink_(std::move(sink)), taken_(first), written_(first) {}

bool Schedule::can_answer() const {
  return stopped_ || taken_ == end_ || held_bytes_ < workers_ * held_bytes_per_worker;
}

Batch Schedule::next_batch(std::int64_t wanted) {
  const std::int64_t left = stopped_ ? 0 : end_ - taken_;
  // Batches shrink toward the end, so that all workers finish together.
  const Batch batch{taken_, std::min({wanted, left, 1 + left / (2 * workers_)})};
  taken_ += batch.count;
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

void Schedule::finish(Batch batch, std::string lines) {
  const std::scoped_lock lock(mutex_);
  held_bytes_ += std::ssize(lines);
  held_[batch.first] = {batch.count, std::move(lines)};
  // A batch leaves the map first, so that after the sink has failed nothing more can follow.
  while (const auto next = held_.extract(written_)) {
    held_bytes_ -= std::ssize(next.mapped().lines);
    sink_(next.mapped().lines);
    written_ += next.mapped().count;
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
  const bool over = over_.wait_for(lock, patience, [this] { return stopped_ || written_ == end_; });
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
