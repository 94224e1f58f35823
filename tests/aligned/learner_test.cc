#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "bench/studies/experiment.h"
#include "common/math/discretise.h"
#include "common/math/linalg.h"
#include "common/math/riccati.h"
#include "learner_node/learning/continuous_model.h"
#include "learner_node/learning/gate.h"

namespace skewlab::studies {
namespace {

// A lightly damped oscillator with a lag in front of it, in open loop.
Experiment oscillator(int transitions) {
  Experiment experiment;
  Plant& plant = experiment.plant;
  plant.sampled.A = Matrix{{0.9, 0.3, 0.1}, {-0.3, 0.9, 0.2}, {0, 0, 0.6}};
  plant.sampled.B = Matrix{{0}, {0.1}, {1}};
  plant.objective = {TimeDomain::discrete, Matrix::Identity(3, 3), Matrix::Ones(1, 1), {}};
  plant.state_units = Vector::Ones(3);
  plant.input_units = Vector::Ones(1);
  experiment.K = Matrix::Zero(1, 3);
  experiment.transitions = transitions;
  return experiment;
}

Recording recorded(const Experiment& experiment, const Faults& faults, std::uint64_t seed = 1) {
  Dice dice(seed);
  return record(experiment, run_loop(experiment, dice), faults, dice);
}

Learned learn(const LearningSetup& setup, const Recording& recording) {
  return Learner(setup, {Method::aligned}).learn(recording, recording).front();
}

double gain_error(const Experiment& experiment, const Learned& learned) {
  const Matrix K = solve_riccati(experiment.plant.sampled, experiment.plant.objective).K;
  return learned.K.size() > 0 ? (learned.K - K).norm() / K.norm() : infinity;
}

RC_GTEST_PROP(Aligned, ReportsAnyOffsetDriftAndStep, (std::uint64_t seed, bool log)) {
  Dice dice(seed);
  const Experiment experiment = oscillator(200);
  const Faults faults{.offset = dice.uniform(-1e9, 1e9),
                      .drift_ppm = dice.uniform(-5000, 5000),
                      .step = dice.log_uniform(0.1, 1e6) * dice.one_of({-1.0, 1.0}),
                      .step_at = dice.integer(40, 160),
                      .log = log};
  const Learned learned = learn(experiment.setup(), recorded(experiment, faults, seed));
  RC_ASSERT(learned.accepted);
  RC_ASSERT(gain_error(experiment, learned) < 1e-9);
  const Alignment& found = *learned.alignment;
  RC_ASSERT(std::abs(found.offset_s - 0.1 * faults.offset_at(200)) < 1e-6);
  RC_ASSERT(std::abs(found.drift_ppm - faults.drift_ppm) < 0.1);
  RC_ASSERT(found.steps.size() == 1U);
  RC_ASSERT(std::abs(found.steps[0].size_s - 0.1 * faults.step) < 1e-6);
}

RC_GTEST_PROP(Aligned, FindsThePlaceOfShortInputsInALongLog, (std::uint64_t seed)) {
  const Experiment experiment = oscillator(600);
  const int shift = *rc::gen::inRange(-450, 450);
  const Faults faults{.offset = 1.7e10, .jitter = 0.1, .input_shift = shift, .log = true};
  const Learned learned = learn(experiment.setup(), recorded(experiment, faults, seed));
  RC_ASSERT(gain_error(experiment, learned) < 1e-9);
  RC_ASSERT(std::abs(learned.alignment->offset_s - 1.7e9) < 0.03);
}

TEST(Aligned, TheOffsetsErrorCoversTheTruthUnderJitter) {
  const Experiment experiment = oscillator(100);
  double squares = 0;
  constexpr int runs = 200;
  for (int seed = 0; seed < runs; ++seed) {
    const Alignment found =
        *learn(experiment.setup(), recorded(experiment, {.offset = 3, .jitter = 0.1}, seed))
             .alignment;
    squares += std::pow((found.offset_s - 0.3) / found.offset_error_s, 2);
  }
  EXPECT_NEAR(std::sqrt(squares / runs), 1, 0.25);
}

TEST(Aligned, MeasurementNoiseUnderFeedbackLeavesNoBias) {
  Experiment experiment = oscillator(100'000);
  experiment.K = Matrix{{0.1, 0.3, 0.4}};
  experiment.measurement_noise = 0.5;
  experiment.process_noise = 0.1;
  const Learned learned =
      learn(experiment.setup(), recorded(experiment, {.offset = 4, .loss = 0.05}));
  EXPECT_TRUE(learned.accepted) << learned.reason;
  EXPECT_LT(gain_error(experiment, learned), 0.02);
}

TEST(Aligned, FeedbackIsNotTakenForTheCauseUnderAWeakProbe) {
  Experiment experiment = oscillator(20'000);
  experiment.K = Matrix{{0.1, 0.3, 0.4}};
  experiment.process_noise = 1;
  experiment.probe_size = 0.2;
  LearningSetup setup = experiment.setup();
  setup.behaviour_K.setZero();
  const Learned learned = learn(setup, recorded(experiment, {.offset = 4, .log = true}));
  ASSERT_TRUE(learned.alignment) << learned.reason;
  EXPECT_NEAR(learned.alignment->offset_s, 0.4, 1e-6);
}

TEST(Aligned, ASquareWaveLeavesTheSignOfTheInputOpen) {
  Experiment experiment = oscillator(300);
  experiment.probe = Probe::square_wave;
  const Learned learned = learn(experiment.setup(), recorded(experiment, {}));
  EXPECT_EQ(learned.status, Status::ambiguous);
  EXPECT_EQ(learned.K.size(), 0);
}

TEST(Aligned, AnOperatingPointIsRemovedAndNoneIsInvented) {
  Experiment experiment = oscillator(500);
  experiment.process_noise = 0.01;
  Recording recording = recorded(experiment, {.log = true});
  LearningSetup setup = experiment.setup();
  const Learned plain = learn(setup, recording);
  setup.operating_point = true;
  const Learned centred = learn(setup, recording);
  EXPECT_EQ(centred.alignment->operating_state.size(), 0);
  EXPECT_TRUE(centred.K.isApprox(plain.K, 1e-9));

  const Vector shift{{300, -20, 5000}};
  Eigen::Map<Matrix>(recording.states.values.data(), 3, 501).colwise() += shift;
  const Learned moved = learn(setup, recording);
  EXPECT_LT(gain_error(experiment, moved), 0.01);
  const auto& [A, B] = experiment.plant.sampled;
  const Matrix x = moved.alignment->operating_state - shift;
  EXPECT_LT((multiply(A, x) + multiply(B, moved.alignment->operating_input) - x).norm(), 0.005);
}

TEST(Aligned, WildReadingsDoNotBendTheModel) {
  const Experiment experiment = oscillator(1000);
  Recording recording = recorded(experiment, {.log = true});
  for (int sample = 30; sample < 1000; sample += 90) {
    recording.states.values[3 * sample] += 100;
  }
  const Learned learned = learn(experiment.setup(), recording);
  EXPECT_LT(gain_error(experiment, learned), 1e-9);
  EXPECT_EQ(learned.alignment->outliers, 22);
}

TEST(Aligned, TheFitIsTheShareOfTheChangeThatIsNotNoise) {
  // For x⁺ = x/2 + u + w, the variance of x⁺ - x is 4/3 of that of u + w.
  Experiment experiment = oscillator(20'000);
  experiment.plant.sampled = {Matrix{{0.5}}, Matrix{{1}}};
  experiment.plant.objective.Q = Matrix{{1}};
  experiment.plant.state_units = Vector::Ones(1);
  experiment.K = Matrix{{0}};
  experiment.process_noise = 1;
  EXPECT_NEAR(learn(experiment.setup(), recorded(experiment, {})).alignment->fit, 0.625, 0.01);
}

RC_GTEST_PROP(ContinuousModel, UndoesTheZeroOrderHold, (std::uint64_t seed)) {
  Dice dice(seed);
  const Index n = dice.integer(1, 8);
  LinearSystem system{dice.normal(n, n), dice.normal(n, 2) * dice.log_uniform(1e-6, 1e6)};
  const double seconds = dice.log_uniform(1e-3, 3) / spectral_radius(system.A);
  const auto found = continuous_model(discretise(system, seconds), seconds);
  RC_ASSERT(found.has_value());
  RC_ASSERT(found->A.isApprox(system.A, 1e-8));
  RC_ASSERT(found->B.isApprox(system.B, 1e-8));
}

TEST(Gate, MatchesTheClosedFormsOfAScalarLoop) {
  const auto accepts = [](double a_error, double K, int hold, int delay) {
    PlantEstimate estimate;
    estimate.models.push_back({{Matrix{{1}}, Matrix{{1}}}, Matrix{{a_error}}, Matrix{{1, 0}}});
    estimate.reach = 5;
    return judge_gain(estimate, Matrix{{K}}, hold, {0, delay}).accepted;
  };
  // The pole 1 - K lies 0.5 inside the circle, which is five errors of 0.1.
  EXPECT_TRUE(accepts(0.099, 0.5, 1, 0));
  EXPECT_FALSE(accepts(0.101, 0.5, 1, 0));
  // An integrator with d samples of delay stands K < 2 sin(π / (4d + 2)).
  EXPECT_TRUE(accepts(1e-9, 0.617, 1, 2));
  EXPECT_FALSE(accepts(1e-9, 0.619, 1, 2));
  // Held for h samples, it stands K < 2 / h.
  EXPECT_TRUE(accepts(1e-9, 0.499, 4, 0));
  EXPECT_FALSE(accepts(1e-9, 0.501, 4, 0));
}

}  // namespace
}  // namespace skewlab::studies
