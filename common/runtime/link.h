#pragma once

#include <array>
#include <string>

#include "common/clock/random.h"
#include "common/runtime/messages.h"

namespace skewlab {

// The settings after a change. `initial` is what a reset returns to.
LinkSettings changed(LinkSettings settings, const LinkChange& change, const LinkSettings& initial);

// The fate of one message: it arrives never, once or twice.
struct Transit {
  int copies = 0;
  std::array<Duration, 2> delays{};
};

// The sending end of one direction of a link.
class Link {
 public:
  // `spacing` is the usual time between messages, which a reordered one must fall behind.
  Link(const LinkSettings& settings, Duration spacing, std::uint64_t seed, const std::string& name);

  Transit transit() { return plain_ ? Transit{1, {settings_.delay}} : draw(); }
  void apply(const LinkChange& change);

 private:
  Transit draw();
  bool draw_loss();
  Duration draw_jitter(Random& random) const;

  LinkSettings initial_;
  LinkSettings settings_;
  bool plain_;  // nothing but a constant delay
  Duration spacing_;
  std::size_t place_in_trace_ = 0;
  bool in_burst_ = false;
  Random loss_draws_;
  Random delay_draws_;
  Random duplicate_draws_;
  Random reorder_draws_;
};

// The receiving end, which tells late and repeated messages by their sequence numbers.
class ArrivalCounter {
 public:
  ArrivalCounter() { recent_.fill(-1); }

  void count(std::int64_t sequence, LinkCounters& counters) {
    std::int64_t& seen = recent_[static_cast<std::uint64_t>(sequence) % recent_.size()];
    if (seen == sequence) {
      ++counters.repeated;
    } else if (sequence < newest_) {
      ++counters.late;
    } else {
      newest_ = sequence;
    }
    seen = sequence;
  }

 private:
  std::array<std::int64_t, 256> recent_{};  // a copy that comes later than this many counts as late
  std::int64_t newest_ = -1;
};

}  // namespace skewlab
