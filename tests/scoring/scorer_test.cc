// Scalar plants, whose scores can be worked out by hand.
#include "monitor_node/scoring/scorer.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "monitor_node/scoring/display_truth.h"
#include "monitor_node/scoring/result_json.h"
#include "tests/math/matrices.h"

namespace skewlab {
namespace {

using testing::StartsWith;

const double golden = (1 + std::sqrt(5)) / 2;

Scorer unit_cost_scorer(const PlantModel& plant, double behaviour_gain = 0, int hold = 1) {
  const Index n = plant.nominal.B.rows();
  const Index m = plant.nominal.B.cols();
  return {plant,
          {.objective = {plant.time, eye(n), eye(m), plant.uncertainty},
           .sample_period_s = 0.1,
           .hold = hold,
           .behaviour_K = Matrix::Constant(m, n, behaviour_gain)}};
}

// x⁺ = ax + u. For a = 1 the optimum is P = φ and K = 1/φ.
Scorer scalar_scorer(double a, double behaviour_gain = 0.5) {
  return unit_cost_scorer({TimeDomain::discrete, {scalar(a), eye(1)}, {}, {}}, behaviour_gain);
}

Learned scalar_result(double K, double P = golden) {
  Learned learned;
  learned.status = Status::converged;
  learned.K = scalar(K);
  learned.P = learned.W2 = learned.W3 = scalar(P);
  return learned;
}

TEST(Scorer, TheOptimumHasNoGap) {
  const Truth truth = *scalar_scorer(1).score(scalar_result(1 / golden), {});
  EXPECT_NEAR(*truth.cost_ratio, 1, 1e-12);
  EXPECT_NEAR(*truth.learning_gap, 0, 1e-12);
  EXPECT_TRUE(*truth.analysis->corollary1_holds);
  EXPECT_EQ(display_truth(truth), "optimal, spectral radius 0.3820");
}

TEST(Scorer, MeasuresHowWrongAGainIs) {
  const Truth truth = *scalar_scorer(1).score(scalar_result(0.5, golden + 2), {});
  EXPECT_DOUBLE_EQ(truth.spectral_radius, 0.5);
  EXPECT_NEAR(*truth.cost_ratio, 1.25 / 0.75 / golden, 1e-12);
  EXPECT_NEAR(*truth.learning_gap, 2 * std::sqrt(3), 1e-12);
  EXPECT_FALSE(*truth.analysis->corollary1_holds);
}

TEST(Scorer, AnUnstableGainHasNoCostAndNoGainHasNoScore) {
  const Learned learned = scalar_result(2.5);
  const Json truth = result_json(learned, scalar_scorer(1).score(learned, {}))["truth"];
  EXPECT_EQ(truth["stable"], false);
  EXPECT_EQ(truth["spectral_radius"], 1.5);
  EXPECT_TRUE(truth["cost_ratio"].is_null());
  EXPECT_FALSE(scalar_scorer(1).score({}, {}));
}

// With one sample of delay the poles solve z² - z + k = 0, so they are complex with |z|² = k.
TEST(Scorer, JudgesTheDelayedLoop) {
  const Scorer scorer = scalar_scorer(1);
  EXPECT_TRUE(scorer.score(scalar_result(1.21), {})->stable);
  const Truth delayed = *scorer.score(scalar_result(1.21), {.loop_delay = {0, 1}});
  EXPECT_NEAR(delayed.spectral_radius, 1.1, 1e-12);
  EXPECT_FALSE(delayed.cost_ratio);
  EXPECT_THAT(display_truth(delayed), StartsWith("UNSTABLE"));
  const Truth slowed = *scorer.score(scalar_result(1 / golden), {.loop_delay = {1, 1}});
  EXPECT_GT(*slowed.loop_cost_ratio, 2);
}

// An integrator held for 3 s under its optimal gain of 1 goes from x to -2x.
TEST(Scorer, JudgesTheHeldLoop) {
  const PlantModel integrator{TimeDomain::continuous, {scalar(0), eye(1)}, {}, {}};
  const Truth truth = *unit_cost_scorer(integrator, 0, 30).score(scalar_result(1), {});
  EXPECT_FALSE(truth.stable);
  EXPECT_NEAR(std::pow(truth.spectral_radius, 30), 2, 1e-10);
}

TEST(OffsetAnalysis, Theorem1AddsTheStatesAndTheInputsShare) {
  const auto measure = [](double a, int ahead) {
    const WindowFacts facts{{}, ahead, 10, 1};
    return scalar_scorer(a).score(scalar_result(0.1), facts)->analysis->theorem1_measure;
  };
  EXPECT_DOUBLE_EQ(*measure(-0.5, 0), 0);
  EXPECT_DOUBLE_EQ(*measure(-0.5, -2), 0.75 * 10 + (1 + 0.5));
  EXPECT_DOUBLE_EQ(*measure(-0.5, 2), 3 * 10 + (2 + 4));
  EXPECT_FALSE(measure(0, 2));
}

// For a scalar plant and P̂ below P*, the bound is reached as the perceived state shrinks.
TEST(OffsetAnalysis, Theorem2BoundsTheErrorOfThePerceivedValue) {
  const auto bound = [](double behaviour_gain, int ahead) {
    const WindowFacts facts{{}, ahead, 0, 0};
    return scalar_scorer(1, behaviour_gain)
        .score(scalar_result(0.5, 1), facts)
        ->analysis->theorem2_bound;
  };
  EXPECT_NEAR(*bound(0.5, -2), golden - 0.25 * 0.25, 1e-12);
  EXPECT_NEAR(*bound(0.5, 1), (golden - 1) + (4 - 1), 1e-12);
  EXPECT_FALSE(bound(1, 1));
}

RC_GTEST_PROP(OffsetAnalysis, Corollary1HoldsOnlyForStabilisingGains, ()) {
  const Learned learned =
      scalar_result(*rc::gen::inRange(-100, 400) / 100.0, *rc::gen::inRange(-100, 500) / 100.0);
  const Truth truth = *scalar_scorer(1).score(learned, {});
  RC_ASSERT(truth.stable || !*truth.analysis->corollary1_holds);
}

// dx/dt = 2ηx + u. The nominal gain is 1, and the worst plant has η = 1.
TEST(BoxScore, ShowsTheNominalGainFailingWhereTheLearnedOneHolds) {
  const Scorer scorer = unit_cost_scorer({TimeDomain::continuous,
                                          {scalar(0), eye(1)},
                                          Uncertainty{eye(1), scalar(2), 4},
                                          Vector::Zero(1)});
  const BoxComparison box = *scorer.score(scalar_result(5), {})->box;
  EXPECT_EQ(display_box(*box.nominal), "UNSTABLE, worst margin -1/s");
  EXPECT_TRUE(box.learned.stable);
  EXPECT_DOUBLE_EQ(box.learned.worst_margin, 3);
  EXPECT_NEAR(*box.learned.worst_cost, (1 + 25) / 6.0, 1e-12);
}

TEST(BoxScore, SearchesCornersThatAreTooManyToTry) {
  Matrix alternating = Matrix::Constant(1, 30, 0.1);
  for (Index i = 0; i < alternating.size(); i += 2) {
    alternating(i) *= -1;
  }
  const Scorer scorer = unit_cost_scorer({TimeDomain::continuous,
                                          {scalar(0), eye(1)},
                                          Uncertainty{Matrix::Ones(1, 30), alternating, 100},
                                          Vector::Zero(30)});
  const BoxScore box = scorer.compare_over_box(scalar(5))->learned;
  EXPECT_FALSE(box.every_corner);
  EXPECT_NEAR(box.worst_margin, 5 - 3, 1e-12);
}

}  // namespace
}  // namespace skewlab
