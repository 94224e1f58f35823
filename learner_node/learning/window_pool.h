// Joins the latest windows into one recording, so that they are paired as a whole: a probe that is
// too weak to show the offset in one window still shows it in many.
#pragma once

#include <deque>

#include "learner_node/learning/recording.h"

namespace skewlab {

class WindowPool {
 public:
  explicit WindowPool(int capacity) : capacity_(capacity) {}

  // The pooled recording, which lasts until the next call and no longer than `window`.
  const Recording& add(const Recording& window);
  // The position in that recording of the first state that earlier windows did not reach.
  [[nodiscard]] Index first_new_state() const { return first_new_state_; }

 private:
  struct Share {
    Index states = 0;
    Index inputs = 0;
  };

  int capacity_;
  Recording pooled_;
  std::deque<Share> shares_;  // how many samples each window brought
  Index first_new_state_ = 0;
};

}  // namespace skewlab
