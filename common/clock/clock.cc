#include "common/clock/clock.h"

#include <algorithm>

namespace skewlab {

Clock::Clock(const ClockSettings& settings)
    : settings_(settings),
      rate_(settings.drift_ppm * 1e-6),
      drift_ppm_(settings.drift_ppm),
      offset_(settings.offset) {}

Duration Clock::slew_left(TrueTime time) const {
  return time < slew_end_ ? nearest(static_cast<double>((slew_end_ - time).count()) * slew_rate_)
                          : Duration();
}

Stamp Clock::wall(TrueTime time) const {
  return Stamp(local(time).time_since_epoch() + offset_ - slew_left(time));
}

Stamp Clock::stamp(TrueTime time, Random& jitter) const {
  Duration read = wall(time).time_since_epoch();
  if (settings_.jitter > Duration()) {
    read += nearest(static_cast<double>(settings_.jitter.count()) * jitter.normal());
  }
  if (const Duration tick = settings_.resolution; tick > Duration()) {
    read -= (read % tick + tick) % tick;
  }
  return Stamp(read);
}

ClockReading Clock::reading(TrueTime time) const {
  return {.at = time,
          .offset = wall(time).time_since_epoch() - time.time_since_epoch(),
          .drift_ppm = drift_ppm_ + mean_walk_ppm_ + (time < slew_end_ ? slew_rate_ * 1e6 : 0)};
}

void Clock::retune(TrueTime time) {
  const double gained = gained_ns(time - anchor_);
  local_at_anchor_ = local(time);
  fraction_ns_ = gained - static_cast<double>(nearest(gained).count());
  anchor_ = time;
  rate_ = (drift_ppm_ + mean_walk_ppm_) * 1e-6;
}

void Clock::apply(TrueTime time, const ClockChange& change) {
  if (change.reset) {
    slew_end_ = time;
    offset_ = settings_.offset + time.time_since_epoch() - local(time).time_since_epoch();
    drift_ppm_ = settings_.drift_ppm;
  }
  offset_ += change.step.value_or(Duration());
  if (change.slew) {
    // Thirty years, which no run reaches, keeps the end of a very slow slew inside 64 bits.
    constexpr double longest_s = 1e9;
    const Duration unfinished = slew_left(time);
    const double left_s = to_seconds(unfinished + *change.slew);
    slew_rate_ = std::copysign(change.slew_rate_ppm * 1e-6, left_s);
    slew_end_ = time + from_seconds(std::min(left_s / slew_rate_, longest_s));
    offset_ += slew_left(time) - unfinished;
  }
  drift_ppm_ = change.drift_ppm.value_or(drift_ppm_);
  retune(time);
}

void Clock::wander(TrueTime time, Duration interval, Random& random) {
  // A Wiener process's end value and mean over an interval are jointly normal. Drawing both makes
  // the phase exact at every interval's end, so the Allan deviation is σ√(τ/3) from τ = interval.
  const double spread = settings_.wander_ppm * std::sqrt(to_seconds(interval));
  const double rise = spread * random.normal();
  // No oscillator is off by more than this, and one that stopped would stall its node.
  constexpr double widest_ppm = 1e5;
  mean_walk_ppm_ = std::clamp(walk_ppm_ + rise / 2 + spread * random.normal() / std::sqrt(12.0),
                              -widest_ppm, widest_ppm);
  walk_ppm_ += rise;
  retune(time);
}

}  // namespace skewlab
