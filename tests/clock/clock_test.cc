#include "common/clock/clock.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace skewlab {
namespace {

using namespace std::chrono_literals;

Duration offset_at(const Clock& clock, Duration time) {
  return clock.reading(TrueTime(time)).offset;
}

double any_drift_ppm() { return *rc::gen::inRange(-100'000'000, 100'000'000) / 1000.0; }
Duration any_time() { return Duration(*rc::gen::inRange<std::int64_t>(0, 1'000'000'000'000'000)); }

TEST(Clock, GainsItsDriftOnTopOfItsOffset) {
  const Clock clock({.offset = 100ms, .drift_ppm = 50});
  EXPECT_EQ(offset_at(clock, 1000s), 150ms);
  EXPECT_EQ(clock.local(TrueTime(1000s)), LocalTime(1000s + 50ms));
}

RC_GTEST_PROP(Clock, ATimerIsDueWhenTheOscillatorReadsItsTime, ()) {
  const Clock clock({.drift_ppm = any_drift_ppm()});
  const LocalTime due(any_time());
  RC_ASSERT(std::abs((clock.local(clock.when(due)) - due).count()) <= 1);
}

RC_GTEST_PROP(Clock, AStepMovesStampsAndNoTimer, ()) {
  Clock clock({.drift_ppm = any_drift_ppm()});
  const Clock untouched = clock;
  const Duration at = any_time();
  const Duration later = at + any_time();
  ClockChange change;
  change.step = any_time() - any_time();
  clock.apply(TrueTime(at), change);
  RC_ASSERT(std::abs((clock.local(TrueTime(later)) - untouched.local(TrueTime(later))).count()) <=
            1);
  RC_ASSERT(
      std::abs((offset_at(clock, later) - offset_at(untouched, later) - *change.step).count()) <=
      1);
}

RC_GTEST_PROP(Clock, ANewDriftNeverMakesItJump, ()) {
  Clock clock({.drift_ppm = any_drift_ppm()});
  const Duration at = any_time();
  const Duration before = offset_at(clock, at);
  ClockChange change;
  change.drift_ppm = any_drift_ppm();
  clock.apply(TrueTime(at), change);
  RC_ASSERT(offset_at(clock, at).count() == before.count());
}

TEST(Clock, SlewsAtItsRateAndThenHolds) {
  Clock clock({});
  ClockChange change;
  change.slew = -10ms;
  clock.apply(TrueTime(5s), change);
  EXPECT_EQ(offset_at(clock, 5s), 0ms);
  EXPECT_EQ(offset_at(clock, 15s), -5ms);
  EXPECT_EQ(offset_at(clock, 25s), -10ms);
  EXPECT_EQ(offset_at(clock, 99s), -10ms);
}

TEST(Clock, ResetReturnsToTheFirstOffsetAndDrift) {
  Clock clock({.offset = 3ms, .drift_ppm = 10});
  ClockChange change;
  change.step = 1s;
  change.drift_ppm = 900;
  clock.apply(TrueTime(10s), change);
  change = {};
  change.reset = true;
  clock.apply(TrueTime(100s), change);
  EXPECT_EQ(offset_at(clock, 100s), 3ms);
  EXPECT_EQ(offset_at(clock, 200s), 4ms);
}

TEST(Clock, RoundsStampsDownAlsoBelowZero) {
  Random unused(1, "jitter");
  const Clock clock({.offset = -10ms, .resolution = 4ms});
  EXPECT_EQ(clock.stamp(TrueTime(1ms), unused), Stamp(-12ms));
  EXPECT_EQ(clock.stamp(TrueTime(17ms), unused), Stamp(4ms));
}

TEST(Clock, JittersByItsStandardDeviation) {
  Random random(1, "jitter");
  const Clock clock({.jitter = 2ms});
  constexpr int count = 50'000;
  double squares = 0;
  for (int i = 0; i < count; ++i) {
    squares += std::pow(to_seconds(clock.stamp(TrueTime(), random)), 2);
  }
  EXPECT_NEAR(std::sqrt(squares / count), 2e-3, 2e-5);
}

// A frequency random walk of σ per √s has the Allan deviation σ√(τ/3).
TEST(Clock, WandersWithTheAllanDeviationOfARandomWalk) {
  constexpr double sigma_ppm = 0.5;
  Clock clock({.wander_ppm = sigma_ppm});
  Random random(1, "wander");
  std::vector<double> phase_s;
  for (int second = 0; second < 400'000; ++second) {
    phase_s.push_back(to_seconds(offset_at(clock, second * 1s)));
    clock.wander(TrueTime(second * 1s), 1s, random);
  }
  for (const std::size_t tau : {1, 10, 100}) {
    double squares = 0;
    const std::size_t count = phase_s.size() - 2 * tau;
    for (std::size_t k = 0; k < count; ++k) {
      squares += std::pow(phase_s[k + 2 * tau] - 2 * phase_s[k + tau] + phase_s[k], 2);
    }
    const double measured_ppm = 1e6 * std::sqrt(squares / (2.0 * count)) / tau;
    EXPECT_NEAR(measured_ppm / (sigma_ppm * std::sqrt(tau / 3.0)), 1, 0.03) << "tau " << tau;
  }
}

}  // namespace
}  // namespace skewlab
