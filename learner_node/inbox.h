#pragma once

#include "common/runtime/sample.h"
#include "learner_node/learning/recording.h"

namespace skewlab {

// One stream's recent samples, in order of arrival.
class Inbox {
 public:
  // It keeps at least the newest `capacity` samples, and never more than twice as many.
  explicit Inbox(std::size_t capacity) : capacity_(capacity) {}

  void add(const Sample& sample);

  // The loop delays that the samples since the last cut reported, without the rare ones.
  [[nodiscard]] DelayRange loop_delay(int hold) const;
  // The samples that arrived since the last cut, and the one before them, which starts the first
  // transition.
  Series cut();
  // The samples with `from` ≤ stamp < `to`.
  [[nodiscard]] Series stamped_between(Stamp from, Stamp to) const;
  // Forgets what no later cut needs, as far as it is stamped before `stamp`.
  void forget_before(Stamp stamp);

 private:
  struct Entry {
    std::int64_t sequence;
    Stamp stamp;
    int loop_delay;
  };

  // These entries in order of sending, without repeats.
  [[nodiscard]] Series series_of(std::vector<std::size_t> places) const;
  void drop_oldest(std::size_t count);

  std::size_t capacity_;
  std::size_t dimension_ = 0;
  std::vector<Entry> entries_;
  std::vector<double> values_;
  std::size_t next_cut_ = 0;  // the first entry of the next cut
};

}  // namespace skewlab
