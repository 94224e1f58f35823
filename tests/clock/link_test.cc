#include "common/runtime/link.h"

#include <gtest/gtest.h>

#include "common/runtime/sync_filter.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;

constexpr int messages = 100'000;

std::vector<Transit> transits(const LinkSettings& settings) {
  Link link(settings, 10ms, 1, "learner");
  std::vector<Transit> all(messages);
  std::ranges::generate(all, [&link] { return link.transit(); });
  return all;
}

double share_with(const std::vector<Transit>& all, int copies) {
  return static_cast<double>(std::ranges::count(all, copies, &Transit::copies)) / messages;
}

double mean_burst(const std::vector<Transit>& all) {
  int bursts = 0;
  for (int i = 0; i < messages; ++i) {
    bursts += all[i].copies == 0 && (i == 0 || all[i - 1].copies > 0) ? 1 : 0;
  }
  return share_with(all, 0) * messages / bursts;
}

// Kolmogorov's statistic for the jitter, in units of its size, against a distribution function.
double distance_from(Distribution distribution, double (*expected)(double)) {
  LinkSettings settings;
  settings.delay = 1s;
  settings.jitter = 10ms;
  settings.distribution = distribution;
  std::vector<double> draws;
  for (const Transit& transit : transits(settings)) {
    draws.push_back(to_seconds(transit.delays[0] - 1s) / 0.01);
  }
  std::ranges::sort(draws);
  double distance = 0;
  for (int i = 0; i < messages; ++i) {
    distance = std::max(distance, std::abs(expected(draws[i]) - (i + 0.5) / messages));
  }
  return distance;
}

TEST(Link, DelaysFollowTheirDistributions) {
  const double critical = 1.63 / std::sqrt(messages);  // at the 1% level
  EXPECT_LT(distance_from(Distribution::uniform, [](double x) { return (x + 1) / 2; }), critical);
  EXPECT_LT(distance_from(Distribution::normal,
                          [](double x) { return std::erfc(-x / std::sqrt(2)) / 2; }),
            critical);
  EXPECT_LT(distance_from(Distribution::exponential, [](double x) { return 1 - std::exp(-x); }),
            critical);
}

TEST(Link, IndependentLossHasGeometricBursts) {
  LinkSettings settings;
  settings.loss = 0.2;
  const std::vector<Transit> all = transits(settings);
  EXPECT_NEAR(share_with(all, 0), 0.2, 0.004);
  EXPECT_NEAR(mean_burst(all), 1 / (1 - 0.2), 0.015);
}

TEST(Link, BurstLossHasItsRateAndItsLength) {
  LinkSettings settings;
  settings.loss = 0.2;
  settings.burst = 5;
  const std::vector<Transit> all = transits(settings);
  EXPECT_NEAR(share_with(all, 0), 0.2, 0.01);
  EXPECT_NEAR(mean_burst(all), 5, 0.2);
}

TEST(Link, RepeatsAndReordersTheirShares) {
  LinkSettings settings;
  settings.duplicate = 0.1;
  settings.reorder = 0.3;
  const std::vector<Transit> all = transits(settings);
  EXPECT_NEAR(share_with(all, 2), 0.1, 0.003);
  const auto overtaken =
      std::ranges::count_if(all, [](const Transit& each) { return each.delays[0] > 10ms; });
  EXPECT_NEAR(static_cast<double>(overtaken) / messages, 0.3, 0.005);
}

TEST(Link, AddingAFaultChangesNoOtherDraw) {
  LinkSettings settings;
  settings.jitter = 5ms;
  settings.distribution = Distribution::exponential;
  const std::vector<Transit> before = transits(settings);
  settings.loss = 0.3;
  settings.duplicate = 0.2;
  const auto delay = [](const Transit& transit) { return transit.delays[0]; };
  EXPECT_TRUE(std::ranges::equal(before, transits(settings), {}, delay, delay));
}

TEST(Link, RepeatsItsTraceAndResetsAfterAnOutage) {
  LinkSettings settings;
  settings.trace = {3ms, 7ms};
  Link link(settings, 10ms, 1, "learner");
  for (const Duration expected : {3ms, 7ms, 3ms}) {
    EXPECT_EQ(link.transit().delays[0], expected);
  }
  LinkChange change;
  change.down = true;
  link.apply(change);
  EXPECT_EQ(link.transit().copies, 0);
  change = {};
  change.reset = true;
  link.apply(change);
  EXPECT_EQ(link.transit().copies, 1);
}

TEST(ArrivalCounter, TellsLateFromRepeated) {
  ArrivalCounter counter;
  LinkCounters counts;
  for (const int sequence : {0, 2, 1, 2, 3, 1, 7}) {
    counter.count(sequence, counts);
  }
  EXPECT_EQ(counts.late, 1);
  EXPECT_EQ(counts.repeated, 2);
}

TEST(SyncFilter, IsWrongByHalfTheAsymmetry) {
  // The client is 500 ms ahead. The request takes 30 ms and the reply 10 ms.
  EXPECT_EQ(SyncFilter().correction(Stamp(1500ms), Stamp(1030ms), Stamp(1540ms)), -500ms + 10ms);
}

TEST(SyncFilter, TrustsTheShortestRoundTrip) {
  SyncFilter filter;
  EXPECT_EQ(filter.correction(Stamp(0ms), Stamp(1ms), Stamp(2ms)), 0ms);
  EXPECT_EQ(filter.correction(Stamp(1000ms), Stamp(1081ms), Stamp(1082ms)), 0ms);
}

}  // namespace
}  // namespace skewlab
