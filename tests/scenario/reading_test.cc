#include <fmt/format.h>

#include "common/scenario/scenario_writer.h"
#include "tests/scenario/scenario_checks.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string robust_plant = small_plant +
                                 "  time: continuous\n  sample_period: 1ms\n"
                                 "uncertainty: {L: [0, 1], N: [2, 0], gamma: 4, excite: true}\n";

TEST(Reading, WhatIsLeftOutIsIdeal) {
  const Scenario scenario = resolve_text(small_plant);
  EXPECT_EQ(scenario.name, "test");
  EXPECT_FALSE(scenario.duration);
  EXPECT_EQ(scenario.plant.sample_period, 100ms);
  EXPECT_THAT(contents(scenario.plant.x0), ElementsAre(2, 1, 0, 0));
  EXPECT_THAT(contents(scenario.controller.K), ElementsAre(1, 2, 0, 0));
  EXPECT_THAT(contents(scenario.learner.setup.objective.Q), ElementsAre(2, 2, 1, 0, 0, 1));
  EXPECT_THAT(scenario.learner.methods, ElementsAre(Method::naive, Method::aligned));
  EXPECT_EQ(scenario.learner.deploy, Method::aligned);
  EXPECT_TRUE(scenario.learner.gate);
  EXPECT_EQ(scenario.learner.window, 50);
  EXPECT_EQ(scenario.learner.wait, 150ms);
  EXPECT_EQ(scenario.learner.compute_time, 200ms);
}

TEST(Reading, MatricesInEveryNotation) {
  for (const char* A : {"[[1, 2], [3, 4]]", "\"[1 2; 3 4]\"", "[1 2; 3 4]", "[1, 2; 3, 4]",
                        "'[1., 2e0;  +3,4;];'", "[[1 2], [3 4]]", "|\n   1 2\n   3 4\n"}) {
    const Scenario scenario = resolve_text(fmt::format("plant:\n  B: [5, 6]\n  A: {}", A));
    EXPECT_THAT(contents(scenario.plant.model.nominal.A), ElementsAre(2, 2, 1, 2, 3, 4)) << A;
    EXPECT_THAT(contents(scenario.plant.model.nominal.B), ElementsAre(2, 1, 5, 6));
  }
}

TEST(Reading, ScalarPlant) {
  const Scenario scenario = resolve_text("plant: {A: 0.5, B: [1, 2]}\ncontroller: {K: [3, 4]}");
  EXPECT_THAT(contents(scenario.plant.model.nominal.B), ElementsAre(1, 2, 1, 2));
  EXPECT_THAT(contents(scenario.controller.K), ElementsAre(2, 1, 3, 4));
  EXPECT_EQ(resolve_text("plant: {A: 0.5, B: 2}").plant.model.nominal.B(0, 0), 2);
}

TEST(Reading, WeightsForgiveRoundOffAlone) {
  const auto Q = [](const std::string& text) {
    return resolve_text(small_plant, {"cost.Q=" + text}).learner.setup.objective.Q;
  };
  EXPECT_THAT(contents(Q("3")), ElementsAre(2, 2, 3, 0, 0, 3));
  EXPECT_THAT(contents(Q("[3, 0]")), ElementsAre(2, 2, 3, 0, 0, 0));
  const Matrix rank_one = Q("[[906.0100000000001, 21.07], [21.070000000000004, 0.49]]");
  EXPECT_EQ(rank_one(0, 1), rank_one(1, 0));
  EXPECT_THAT(refusal_of([&] { Q("[1 2; 2 1]"); }), HasSubstr("Q is not positive semidefinite"));
  EXPECT_THAT(refusal_of([&] { Q("[1 0.1; 0 1]"); }), HasSubstr("Q is not symmetric"));
  const std::string two_inputs = "plant: {A: 1, B: [1, 1]}";
  EXPECT_NO_THROW(resolve_text(two_inputs, {"cost.R=[1e-12 1e-3; 1e-3 1e12]"}));
  EXPECT_THAT(refusal(two_inputs, {"cost.R=[1 1; 1 1]"}), HasSubstr("R is not positive definite"));
}

TEST(Reading, GaussianProbeIsTheDefaultOnlyWithoutAnother) {
  const auto gaussian = [](const std::string& probe) {
    return resolve_text(small_plant, {"controller.probe=" + probe}).controller.probe.gaussian(0);
  };
  EXPECT_EQ(gaussian("null"), 1);
  EXPECT_EQ(gaussian("{until: 1s}"), 1);
  EXPECT_EQ(gaussian("{bias: 1}"), 0);
  EXPECT_EQ(gaussian("{sines: [{frequency: 1Hz}]}"), 0);
}

TEST(Reading, DeployFollowsTheMethods) {
  EXPECT_FALSE(resolve_text(small_plant, {"learner.methods=[naive]"}).learner.deploy);
  EXPECT_FALSE(resolve_text(small_plant, {"learner={methods: [], deploy: naive}"}).learner.deploy);
  EXPECT_THAT(refusal(small_plant, {"learner={methods: [aligned], deploy: naive}"}),
              HasSubstr("learner.deploy: expected one of learner.methods"));
}

TEST(Reading, UncertaintyReachesOnlyAContinuousLearner) {
  const Scenario robust = resolve_text(robust_plant);
  EXPECT_EQ(robust.learner.setup.objective.uncertainty.value().gamma, 4);
  EXPECT_EQ(robust.controller.probe.gaussian.size(), 2);
  const Scenario sampled = resolve_text(robust_plant, {"learner.time=discrete", "plant.eta=[1]"});
  EXPECT_FALSE(sampled.learner.setup.objective.uncertainty);
  EXPECT_FALSE(sampled.plant.model.uncertainty.value().excite);
  EXPECT_THAT(contents(sampled.plant.model.actual().A), ElementsAre(2, 2, 1, 2, 5, 4));
}

TEST(Reading, PresetsAndSynchronisation) {
  const Scenario scenario = resolve_text(small_plant + R"(
clocks:
  plant: {preset: crystal, sync: true}
  controller: {preset: Bad-PC, drift: 7ppm}
  learner: {sync: {interval: 2s}}
)");
  EXPECT_EQ(scenario.clocks[0].drift_ppm, -20);
  EXPECT_EQ(scenario.clocks[1].drift_ppm, 7);
  EXPECT_EQ(scenario.clocks[1].resolution, 1ms);
  EXPECT_EQ(scenario.sync[0].value().with, NodeId::controller);
  EXPECT_FALSE(scenario.sync[1]);
  EXPECT_EQ(scenario.sync[2].value().with, NodeId::plant);
  EXPECT_EQ(scenario.sync[2].value().interval, 2s);
}

TEST(Reading, EventsAreSortedAndTiesKeepTheirOrder) {
  const Scenario scenario = resolve_text(small_plant + R"(
events:
  - {at: 2s, clock: plant, reset: true}
  - {at: 2s, link: plant-learner, down: no}
  - {at: 1s, clock: learner, step: -250ms}
)");
  ASSERT_EQ(scenario.events.size(), 3U);
  EXPECT_EQ(injection_yaml(scenario.events[0]), "{at: 1s, clock: learner, step: -250ms}");
  EXPECT_EQ(injection_yaml(scenario.events[2]), "{at: 2s, link: plant-learner, down: false}");
}

TEST(Reading, AnInjectionNeedsNoTime) {
  EXPECT_EQ(injection_yaml(parse_injection(R"({"link":"plant-learner","loss":0.2})", "request")),
            "{at: 0s, link: plant-learner, loss: 20%}");
}

TEST(Reading, OtherWaysOfSavingGiveTheSameScenario) {
  const std::string clean = scenario_yaml(resolve_text(small_plant));
  for (const char* text :
       {"\xEF\xBB\xBFplant:\r\n  A: [[1, 2],\r\n    [3, 4]]\r\n  B: [5, 6]\r\n",
        "{\n\t\"plant\":{\n\t\t\"A\":[[1,2],[3,4]],\"B\":[[5],[6]]},\"duration\":null}",
        "---\nplant: {A: [[&one 1, 2], [3, 4]], B: [5, 6], time: Discrete}\nseed: *one\n...\n"}) {
    EXPECT_EQ(scenario_yaml(resolve_text(text)), clean) << text;
  }
}

TEST(Reading, MergedMapsGiveWayToOwnKeys) {
  const Scenario scenario = resolve_text(small_plant + R"(
links:
  plant-learner: &lossy {delay: 5ms, loss: 10%}
  controller-learner: {delay: 7ms, <<: *lossy}
)");
  EXPECT_EQ(scenario.links[1][2].delay, 7ms);
  EXPECT_EQ(scenario.links[1][2].loss, 0.1);
}

TEST(Overrides, ReachAnyKey) {
  const Scenario scenario = resolve_text(
      small_plant + "duration: 5s\nevents: [{at: 1s, clock: plant, step: 1ms}]",
      {"duration=null", "links.plant-learner.loss=5%", "plant.A.1.0=9", "events.0.step=2ms",
       "events.1={at: 3s, clock: plant, drift: 1ppm}", "controller.probe.sines.0.frequency=2rad/s",
       "clocks.learner.sync=true", "clocks.learner.sync.interval=5s"});
  EXPECT_FALSE(scenario.duration);
  EXPECT_EQ(scenario.links[0][2].loss, 0.05);
  EXPECT_EQ(scenario.plant.model.nominal.A(1, 0), 9);
  ASSERT_EQ(scenario.events.size(), 2U);
  EXPECT_EQ(std::get<ClockInjection>(scenario.events[0].target).change.step, 2ms);
  EXPECT_EQ(scenario.controller.probe.sines.at(0).frequency_rad_s, 2);
  EXPECT_EQ(scenario.sync[2].value().interval, 5s);
  EXPECT_THAT(
      resolve_text(small_plant + "learner: {methods: [naive, aligned]}", {"learner.methods.0=null"})
          .learner.methods,
      ElementsAre(Method::aligned));
}

TEST(Overrides, LeaveCopiesAlone) {
  const ScenarioSource original = ScenarioSource::parse(small_plant, "test.yaml");
  ScenarioSource copy = original;
  copy.set("plant.A.0.0", "7");
  EXPECT_EQ(copy.resolve().plant.model.nominal.A(0, 0), 7);
  EXPECT_EQ(original.resolve().plant.model.nominal.A(0, 0), 1);
}

TEST(Logs, NeedNoPlant) {
  const LearnerSettings empty = ScenarioSource::parse("", "empty").resolve_for_logs(3, 2).learner;
  EXPECT_EQ(empty.setup.objective.Q.rows(), 3);
  EXPECT_EQ(empty.setup.behaviour_K.rows(), 2);
  EXPECT_EQ(empty.setup.sample_period_s, 0);
  EXPECT_EQ(empty.setup.hold, 0);
  const auto robust =
      ScenarioSource::parse("uncertainty: {L: [0, 1], N: [1, 0], excite: true}", "robust");
  EXPECT_EQ(robust.resolve_for_logs(2, 2).learner.setup.objective.time, TimeDomain::continuous);
  EXPECT_EQ(robust.resolve_for_logs(2, 2).learner.setup.objective.R.rows(), 1);
}

TEST(Logs, MustFitAPlantThatIsGiven) {
  const auto source = ScenarioSource::parse(small_plant, "test.yaml");
  EXPECT_THAT(refusal_of([&] { return source.resolve_for_logs(3, 1); }),
              HasSubstr("plant.A: has 2 states, but the log has 3"));
  EXPECT_THAT(refusal_of([&] { return source.resolve_for_logs(2, 2); }),
              HasSubstr("but the log has 2"));
}

TEST(Builtins, AllResolveAndSayWhatTheyAre) {
  ASSERT_FALSE(builtin_scenarios().empty());
  for (const EmbeddedFile& file : builtin_scenarios()) {
    EXPECT_NE(ScenarioSource::load(std::string(builtin_name(file))).resolve().description, "")
        << file.name;
  }
}

}  // namespace
}  // namespace skewlab
