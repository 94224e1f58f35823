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

// In each of these rare runs a wrong pairing fits well, and its model's gain destabilises the
// plant.
TEST(GateStudy, WrongPairingsThatFitWellAreRefused) {
  for (const std::uint64_t seed :
       {7211,   7246,   9914,   10132,  13334,  19517,   20332,   24858,   30827,
        34945,  39239,  43261,  62006,  116183, 118027,  136160,  137609,  167775,
        174887, 181137, 193841, 196567, 89390,  1007612, 1035387, 1045772, 1068067}) {
    const GateRun run = run_gate_study(seed);
    EXPECT_EQ(run.destabilising_accepted, 0) << "seed " << seed << ": " << run.story;
  }
}

TEST(TimingStudy, AShortLogIsJoinedAcrossAStep) {
  for (const std::uint64_t seed : {450, 1227, 2310, 2704, 2966}) {
    const TimingRun run = run_timing_study(seed);
    EXPECT_TRUE(run.recovered) << "seed " << seed << ": " << run.story;
  }
}

}  // namespace
}  // namespace skewlab::studies
