#pragma once

#include "common/clock/clock_settings.h"
#include "common/clock/random.h"

namespace skewlab {

// How a wall clock stands against true time.
struct ClockReading {
  TrueTime at;
  Duration offset{};
  double drift_ppm = 0;  // with the present wander and slew

  // The reading at another time, if nothing changes in between.
  [[nodiscard]] ClockReading carried_to(TrueTime time) const {
    return {time, offset + from_seconds(drift_ppm * 1e-6 * to_seconds(time - at)), drift_ppm};
  }
};

// A node's oscillator and wall clock as functions of true time. Calls that change it must come in
// order of time, and it may not be read at a time before the last of them.
class Clock {
 public:
  explicit Clock(const ClockSettings& settings);

  [[nodiscard]] LocalTime local(TrueTime time) const {
    const Duration passed = time - anchor_;
    return local_at_anchor_ + passed + nearest(gained_ns(passed));
  }

  // When the oscillator will read `due`, at its present rate.
  [[nodiscard]] TrueTime when(LocalTime due) const {
    const Duration to_go = due - local_at_anchor_;
    return anchor_ + to_go - (steady() ? Duration() : nearest(gained_ns(to_go) / (1 + rate_)));
  }

  // The wall clock as a node reads it, with its jitter and resolution.
  [[nodiscard]] Stamp stamp(TrueTime time, Random& jitter) const;
  [[nodiscard]] ClockReading reading(TrueTime time) const;
  // When the slew that is under way ends; in the past if there is none.
  [[nodiscard]] TrueTime slew_end() const { return slew_end_; }

  void apply(TrueTime time, const ClockChange& change);
  // Draws the frequency's random walk over the `interval` that starts at `time`.
  void wander(TrueTime time, Duration interval, Random& random);

 private:
  static Duration nearest(double ns) {
    return Duration(static_cast<std::int64_t>(ns + (ns < 0 ? -0.5 : 0.5)));
  }
  [[nodiscard]] bool steady() const { return rate_ == 0 && fraction_ns_ == 0; }
  [[nodiscard]] double gained_ns(Duration passed) const {
    return fraction_ns_ + static_cast<double>(passed.count()) * rate_;
  }
  [[nodiscard]] Duration slew_left(TrueTime time) const;
  [[nodiscard]] Stamp wall(TrueTime time) const;
  // Starts a new piece of the oscillator's phase, at the rate now set, where the last piece ends.
  void retune(TrueTime time);

  ClockSettings settings_;
  TrueTime anchor_;
  LocalTime local_at_anchor_;
  double fraction_ns_ = 0;  // of local_at_anchor_; carried so that rounding does not add up
  double rate_ = 0;         // the oscillator's fractional frequency error
  double drift_ppm_;
  double walk_ppm_ = 0;       // the random walk at the end of the present interval
  double mean_walk_ppm_ = 0;  // and its mean over that interval
  Duration offset_;           // of the wall clock from the oscillator, once any slew is over
  TrueTime slew_end_;
  double slew_rate_ = 0;  // signed, as a fraction
};

}  // namespace skewlab
