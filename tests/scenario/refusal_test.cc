#include <fmt/format.h>

#include "common/scenario/limits.h"
#include "tests/scenario/scenario_checks.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Mistake {
  const char* text;
  const char* message;
};

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

TEST(Refusal, NamesTheFileLineKeyAndExpectation) {
  for (const auto& [text, message] : std::initializer_list<Mistake>{
           {"duration: 60", "duration: expected a duration with its unit"},
           {"Duration: 60s", "Did you mean \"duration\"?"},
           {"clocks: {controler: {}}", "Did you mean \"controller\"?"},
           {"clocks: {plant: {offset:1ms}}", "A colon needs a space"},
           {"clocks: {plant: {offset: 1,5ms}}", "Decimals take a point"},
           {"clocks: {plant: {drift: 100001ppm}}", "clocks.plant.drift: expected a rate from"},
           {"clocks: {plant: {sync: true}, controller: {sync: true}}", "follow its own clock"},
           {"clocks: 5", "clocks: expected a map"},
           {"  x0: [1, 2, 3]", "plant.x0: expected a number, or a list of 2"},
           {"  x0: [1, two]", "plant.x0.1: expected a finite number"},
           {"  x0: [1, .nan]", "expected a finite number"},
           {"  x0: [1, ~]", "plant.x0.1: missing"},
           {"  process_noise: -1", "expected a standard deviation"},
           {"  sample_period: 999ns", "from 1us"},
           {"  eta: [1]", "plant.eta: needs an `uncertainty`"},
           {"  B: [1, 2]", "duplicate key \"B\", first given on line 3"},
           {"seed: 010", "octal"},
           {"seed: -1", "seed: expected a whole number"},
           {"name: \"open\nseed: 2", "the quote that opens here is never closed"},
           {"\tseed: 2", "tab"},
           {"```", "Markdown"},
           {"cost: {Q: 1}\u00a0# pasted", "no-break space"},
           {"name: caf\xE9\n", "expected text in UTF-8"},
           {"cost: &a {Q: *a}", "inside its own anchor"},
           {"cost: {Q: [[1, 0], [0]]}", "cost.Q.1: expected 2 numbers"},
           {"controller: {K: [1, 2, 3]}", "controller.K: expected 1x2"},
           {"controller: {probe: {sines: [{frequency: 10}]}}", "sines.0.frequency: expected"},
           {"learner: {window: 2.5}", "learner.window: expected a whole number"},
           {"learner: {window: 1000000, pool: 1000}", "the limit for this plant's size"},
           {"learner: {time: continuous}", "needs a continuous plant"},
           {"learner: {gate: maybe}", "expected true or false"},
           {"uncertainty: {L: [0, 1], N: [1, 0]}", "needs a continuous plant"},
           {"links: {plant-learner: {loss: 5}}", "written as 5% or 0.05"},
           {"links: {plant-learner: {loss: 90%, burst: 2}}", "burst: expected at least 9"},
           {"links: {plant-learner: {trace: delays.csv}}", "is not in a folder"},
           {"format: 2\nnew_key: 1", "format: expected 1"},
           {"  x0: 1,5", "plant.x0: expected a decimal point"},
           {"  x0: !include x0.yaml", "found the tag \"!include\""},
           {"cost: {<<: 1}", "expected a map to merge"},
           {"events: [{clock: plant, step: 1s}]", "events.0.at: missing"},
           {"events: [{at: 1s, clock: plant}]", "events.0: changes nothing"},
           {"events: [{at: 1s, step: 1s}]", "`clock` or `link`"},
           {"events: [&e {at: 1s, clock: plant, step: 3e9s}, *e]", "offset past the limit"},
           {"--- {seed: 2}", "expected one document"},
       }) {
    EXPECT_THAT(refusal(small_plant + text), AllOf(StartsWith("test.yaml:4: "), HasSubstr(message)))
        << text;
  }
}

TEST(Refusal, OfAnOverrideNamesTheOption) {
  for (const auto& [text, message] : std::initializer_list<Mistake>{
           {"clocks.plant.offset=5", "clocks.plant.offset: expected a duration"},
           {"clock.plant.offset=5ms", "Did you mean \"clocks\"?"},
           {"durtion=null", "Did you mean \"duration\"?"},
           {"plant.B.3=1", "plant.B is a list of 2"},
           {"plant.B.0.x=1", "plant.B.0 is the single value"},
           {"links.plant-learner.trace=absent.csv", "absent.csv: cannot read"},
           {"seed=", "expected a value"},
           {"seed=[", "not valid YAML"},
           {"seed", "expected KEY=VALUE"},
       }) {
    EXPECT_THAT(refusal(small_plant, {text}),
                AllOf(StartsWith(fmt::format("--set {}: ", text)), HasSubstr(message)));
  }
}

TEST(Refusal, OfDocumentsThatWouldExhaustTheMachine) {
  std::string doubling = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 60; ++i) {
    doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(refusal(doubling), HasSubstr("with aliases expanded"));
  EXPECT_THAT(refusal(repeated("[", 100'000)), HasSubstr("nested past the limit"));
  EXPECT_THAT(refusal(","), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal("", {"seed=2"}), StartsWith("test.yaml:1: plant.A: missing"));
  EXPECT_THAT(refusal("plant: {A: [" + repeated("1,", limits::dimension + 1) + "]}"),
              HasSubstr("past the limit of 512 rows or columns"));
}

TEST(Limits, AreReachable) {
  const std::string row = "[" + repeated("0,", limits::dimension) + "]";
  const Scenario scenario = resolve_text(
      fmt::format("plant: {{B: &r {}, A: [{}], sample_period: 1us}}\nduration: 87600h\n"
                  "clocks: {{plant: {{offset: -4e9s, drift: 100000ppm}}}}",
                  row, repeated("*r,", limits::dimension)));
  EXPECT_EQ(scenario.plant.model.nominal.A.rows(), limits::dimension);
  EXPECT_EQ(scenario.clocks[0].offset, -4'000'000'000s);
  EXPECT_GT(scenario.learner.window, limits::dimension + 1);
}

}  // namespace
}  // namespace skewlab
