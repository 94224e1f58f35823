#include "common/csv/sampling.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <random>

namespace skewlab {
namespace {

struct StampFaults {
  double jitter = 0;  // standard deviation, in periods
  double loss = 0;
  double step = 0;  // in periods, halfway through
};

std::vector<std::int64_t> faulty_stamps(double period_s, StampFaults faults, unsigned seed) {
  constexpr int count = 2000;
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<std::int64_t> stamps;
  for (int i = 0; i < count; ++i) {
    const double periods = i + faults.jitter * normal(random) + (i > count / 2 ? faults.step : 0);
    if (!std::bernoulli_distribution(faults.loss)(random)) {
      stamps.push_back(1'700'000'000'000'000'000 + std::llround(periods * period_s * 1e9));
    }
  }
  return stamps;
}

double period_of(const std::vector<std::int64_t>& stamps) {
  std::vector<double> values(stamps.size());
  std::iota(values.begin(), values.end(), 0);
  return estimate_spacing(stamps, values).value().period_s;
}

RC_GTEST_PROP(Sampling, FindsThePeriodThroughJitterLossAndAStep, (unsigned seed)) {
  const double period_s = *rc::gen::element(1e-4, 2.5e-3, 0.1, 60.0);
  const StampFaults faults{*rc::gen::inRange(0, 13) / 100.0, *rc::gen::inRange(0, 31) / 100.0,
                           *rc::gen::inRange(-5000, 5000) / 10.0};
  const auto stamps = faulty_stamps(period_s, faults, seed);
  RC_ASSERT(direction_of(stamps) == Direction::forward);
  RC_ASSERT(std::abs(period_of(stamps) / period_s - 1) < 0.01);
}

TEST(Sampling, IsExactForRegularStamps) {
  EXPECT_EQ(period_of(faulty_stamps(0.1, {.loss = 0.8, .step = 2.4}, 1)), 0.1);
}

TEST(Sampling, IgnoresRepeatedRows) {
  const std::vector<std::int64_t> stamps{0, 0, 1000, 2000, 1000, 3000, 3000, 4000};
  const std::vector<double> values{5, 5, 6, 7, 6, 8, 8, 9};
  EXPECT_EQ(estimate_spacing(stamps, values).value().average_s, 1e-6);
}

TEST(Sampling, AveragesWhereJitterHidesTheGrid) {
  for (const double jitter : {0.25, 0.5, 2.0}) {
    EXPECT_NEAR(period_of(faulty_stamps(0.1, {.jitter = jitter}, 1)), 0.1, 1e-3) << jitter;
  }
}

TEST(Sampling, AveragesStampsThatAreCoarserThanThePeriod) {
  std::vector<std::int64_t> stamps(1001);
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    stamps[i] = static_cast<std::int64_t>(i / 10) * 1'000'000'000;
  }
  EXPECT_DOUBLE_EQ(period_of(stamps), 0.1);
  EXPECT_FALSE(estimate_spacing(std::vector<std::int64_t>(50, 7), {}));
}

}  // namespace
}  // namespace skewlab
