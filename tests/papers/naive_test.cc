#include "learner_node/learning/naive.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "common/math/discretise.h"
#include "common/math/riccati.h"
#include "learner_node/learning/nearest_pairing.h"
#include "tests/math/matrices.h"

namespace skewlab {
namespace {

using testing::HasSubstr;

void add_column(Series& series, std::int64_t stamp_ns, const Matrix& column) {
  series.dimension = column.size();
  series.add(stamp_ns, {column.data(), static_cast<std::size_t>(column.size())});
}

// A probed loop with perfect clocks.
struct Experiment {
  LinearSystem plant;  // in the objective's time domain
  LearningSetup setup;
  Matrix x0;
  double probe = 1;

  [[nodiscard]] Recording record(int commands, unsigned seed) const {
    RandomMatrices random(seed);
    const auto& uncertainty = setup.objective.uncertainty;
    LinearSystem driven = plant;
    if (uncertainty && uncertainty->excite) {
      driven.B.resize(plant.B.rows(), plant.B.cols() + uncertainty->L.cols());
      driven.B << plant.B, uncertainty->L;
    }
    if (setup.objective.time == TimeDomain::continuous) {
      driven = discretise(driven, setup.sample_period_s);
    }
    const std::int64_t period_ns = std::llround(setup.sample_period_s * 1e9);
    Recording recording;
    Matrix x = x0;
    Matrix u;
    add_column(recording.states, 0, x);
    for (int k = 0; k < commands * setup.hold; ++k) {
      if (k % setup.hold == 0) {
        u = probe * random.normal(driven.B.cols(), 1);
        u.topRows(plant.B.cols()) -= multiply(setup.behaviour_K, x);
        add_column(recording.inputs, k * period_ns, u);
      }
      x = multiply(driven.A, x) + multiply(driven.B, u);
      add_column(recording.states, (k + 1) * period_ns, x);
    }
    return recording;
  }

  [[nodiscard]] Learned learn(int commands, unsigned seed = 1) const {
    return learn_naive(record(commands, seed), setup);
  }

  [[nodiscard]] RiccatiSolution optimum() const { return solve_riccati(plant, setup.objective); }
};

Experiment random_experiment(unsigned seed, TimeDomain time, Index n, Index m) {
  RandomMatrices random(~seed);
  return {{random.stable(time, n), random.normal(n, m)},
          {.objective = {time, eye(n), 2 * eye(m), {}},
           .sample_period_s = 0.02,
           .hold = time == TimeDomain::discrete ? 1 : 8,
           .behaviour_K = Matrix::Zero(m, n)},
          random.normal(n, 1)};
}

Experiment spring_experiment(const std::string& example, double gamma, bool excite) {
  static const nlohmann::json papers = reference_data("papers.json");
  const auto matrix = [&](const char* key) { return from_rows(papers[example][key]); };
  return {{matrix("A"), matrix("B")},
          {.objective = {TimeDomain::continuous, matrix("Q"), matrix("R"),
                         Uncertainty{matrix("L"), matrix("N"), gamma, excite}},
           .sample_period_s = 0.0025,
           .hold = 4,
           .behaviour_K = matrix("nominal_K")},
          from_rows(nlohmann::json::array({papers[example]["x0"]})).transpose(),
          10};
}

RC_GTEST_PROP(Naive, LearnsTheRiccatiSolution, (unsigned seed, bool discrete)) {
  const Experiment experiment =
      random_experiment(seed, discrete ? TimeDomain::discrete : TimeDomain::continuous,
                        *rc::gen::inRange(1, 5), *rc::gen::inRange(1, 4));
  const Learned learned = experiment.learn(80, seed);
  RC_ASSERT(learned.status == Status::converged);
  RC_ASSERT(relative_error(learned.K, experiment.optimum().K) < 1e-5);
  RC_ASSERT(relative_error(learned.P, experiment.optimum().P) < 1e-5);
}

TEST(Naive, LearnsFromALongWindowWithHeldInputs) {
  Experiment experiment = random_experiment(1, TimeDomain::discrete, 6, 2);
  experiment.setup.hold = 3;
  const Learned learned = experiment.learn(1000);
  EXPECT_EQ(learned.transitions, 3000);
  EXPECT_LT(relative_error(learned.K, experiment.optimum().K), 1e-10);
}

TEST(Naive, WithoutAHoldTheContinuousErrorFallsAsThePeriodSquared) {
  Experiment experiment = random_experiment(2, TimeDomain::continuous, 3, 1);
  experiment.setup.hold = 1;
  const double coarse = relative_error(experiment.learn(200).K, experiment.optimum().K);
  experiment.setup.sample_period_s /= 10;
  const double fine = relative_error(experiment.learn(2000).K, experiment.optimum().K);
  EXPECT_LT(coarse, 1e-3);
  EXPECT_NEAR(coarse / fine, 100, 20);
}

RC_GTEST_PROP(Naive, LearnsTheRobustGainFromAnyStabilisingGain, (unsigned seed, bool excite)) {
  Experiment experiment = spring_experiment(*rc::gen::element("one_spring", "two_springs"),
                                            *rc::gen::element(0.5, 1.0, 4.0, 20.0), excite);
  // The LQR gain of any weights stabilises the plant.
  const auto [n, m] = std::pair(experiment.plant.B.rows(), experiment.plant.B.cols());
  const double effort = std::pow(10, *rc::gen::inRange(-2, 5));
  experiment.setup.behaviour_K =
      solve_riccati(experiment.plant, {TimeDomain::continuous, eye(n), effort * eye(m), {}}).K;
  RC_ASSERT(relative_error(experiment.learn(100, seed).K, experiment.optimum().K) < 1e-4);
}

TEST(Naive, SaysWhenThereIsNoRobustSolution) {
  for (const char* example : {"one_spring", "two_springs"}) {
    for (const bool excite : {false, true}) {
      const Learned learned = spring_experiment(example, 0.1, excite).learn(100);
      EXPECT_EQ(learned.status, Status::no_solution);
      EXPECT_EQ(learned.K.size(), 0);
      EXPECT_THAT(learned.reason, HasSubstr("gamma = 0.1"));
    }
  }
}

TEST(Naive, NeedsATransitionPerUnknown) {
  const Experiment experiment = random_experiment(3, TimeDomain::discrete, 3, 1);
  EXPECT_EQ(experiment.learn(10).status, Status::converged);
  EXPECT_EQ(experiment.learn(9).status, Status::insufficient_data);
  EXPECT_EQ(learn_naive({}, experiment.setup).status, Status::insufficient_data);
}

RC_GTEST_PROP(Naive, GivesNoGainWithoutAProbe, (unsigned seed, bool discrete, bool at_rest)) {
  Experiment experiment = random_experiment(
      seed, discrete ? TimeDomain::discrete : TimeDomain::continuous, *rc::gen::inRange(1, 5), 1);
  experiment.probe = 0;
  experiment.x0 *= at_rest ? 0 : 1;
  experiment.setup.hold = discrete ? 1 : *rc::gen::element(1, 4);
  experiment.setup.behaviour_K.setConstant(0.05);
  const Learned learned = experiment.learn(60, seed);
  RC_ASSERT(learned.status == Status::not_exciting);
  RC_ASSERT(learned.K.size() == 0);
}

TEST(Naive, GivesNoGainFromOneSine) {
  const nlohmann::json input = edge_case("single_sine_data")["input"];
  const Matrix x = from_rows(input["x"]);
  const Matrix u = from_rows(input["u"]);
  Recording recording;
  for (Index k = 0; k < u.rows(); ++k) {
    add_column(recording.states, k * 1'000'000'000, x.row(k));
    add_column(recording.inputs, k * 1'000'000'000, u.row(k));
  }
  const Learned learned =
      learn_naive(recording, {.objective = {TimeDomain::discrete, eye(2), eye(1), {}},
                              .sample_period_s = 1,
                              .behaviour_K = from_rows(input["K0"])});
  EXPECT_EQ(learned.status, Status::not_exciting);
  EXPECT_EQ(learned.K.size(), 0);
}

TEST(Naive, GivesNoGainFromADivergingPlant) {
  Experiment experiment = random_experiment(4, TimeDomain::discrete, 3, 1);
  experiment.plant.A *= 10;
  EXPECT_EQ(experiment.learn(300).status, Status::not_exciting);
}

// Stamps are in units of a tenth of the sample period. Each entry is an input's place in its
// stream, the stamp of its state, and its number of transitions.
using Pairs = std::vector<std::array<Index, 3>>;
Pairs paired(const std::vector<std::int64_t>& states, const std::vector<std::int64_t>& inputs,
             int hold) {
  Recording recording;
  recording.states.stamps_ns = states;
  recording.inputs.stamps_ns = inputs;
  const NearestPairing pairing = pair_by_nearest_stamp(recording, 10e-9, hold);
  Pairs pairs;
  for (const HeldInput& held : pairing.inputs) {
    pairs.push_back({held.input, states[pairing.states[held.first]], held.transitions});
  }
  return pairs;
}

TEST(NearestPairing, AnInputGoesToTheNearestStateAndATieToTheEarlier) {
  EXPECT_EQ(paired({0, 10, 20, 30, 40}, {-6, 4, 15, 26}, 1),
            (Pairs{{1, 0, 1}, {2, 10, 1}, {3, 30, 1}}));
}

TEST(NearestPairing, NoTransitionSpansALostStateOrTheNextInput) {
  EXPECT_EQ(paired({0, 10, 20, 40, 50, 60, 70, 80, 90}, {0, 40, 60}, 3),
            (Pairs{{0, 0, 2}, {1, 40, 2}, {2, 60, 3}}));
}

TEST(NearestPairing, RepeatedAndReorderedSamplesCountOnce) {
  EXPECT_EQ(paired({10, 0, 10, 20}, {10, 0, 0}, 1), (Pairs{{1, 0, 1}, {0, 10, 1}}));
}

}  // namespace
}  // namespace skewlab
