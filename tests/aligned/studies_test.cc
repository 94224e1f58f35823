// A slice of the studies that bench/studies runs whole.
#include "bench/studies/studies.h"

#include <gtest/gtest.h>

namespace skewlab::studies {
namespace {

TEST(TimingStudy, NearlyEveryRunRecoversTheGain) {
  int counted = 0;
  int recovered = 0;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    const TimingRun run = run_timing_study(seed);
    counted += run.counted ? 1 : 0;
    recovered += run.counted && run.recovered ? 1 : 0;
  }
  EXPECT_GT(counted, 200);
  EXPECT_GE(recovered, 0.99 * counted);
}

TEST(GateStudy, NoDestabilisingGainIsAccepted) {
  GateRun sum;
  for (std::uint64_t seed = 1; seed <= 1500; ++seed) {
    const GateRun run = run_gate_study(seed);
    EXPECT_EQ(run.destabilising_accepted, 0) << "seed " << seed << ": " << run.story;
    sum.destabilising += run.destabilising;
    sum.good += run.good;
    sum.good_refused += run.good_refused;
  }
  EXPECT_GT(sum.destabilising, 400);
  EXPECT_LT(sum.good_refused, sum.good / 4);
}

}  // namespace
}  // namespace skewlab::studies
