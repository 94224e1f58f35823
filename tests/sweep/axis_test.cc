#include "cli/sweep/axis.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "common/text/errors.h"
#include "common/text/units.h"

namespace skewlab {
namespace {

using testing::ElementsAre;

std::vector<std::string> axis_values(const std::string& values) {
  const Axis axis("key=" + values);
  std::vector<std::string> all(axis.size());
  for (std::int64_t i = 0; i < axis.size(); ++i) {
    all[i] = axis.value(i);
  }
  return all;
}

TEST(Axis, RangesAreInclusiveAndDecimal) {
  EXPECT_THAT(axis_values("-0.3:0.3:0.2"), ElementsAre("-0.3", "-0.1", "0.1", "0.3"));
  EXPECT_THAT(axis_values("-0.1s:100ms:100ms"), ElementsAre("-100ms", "0ms", "100ms"));
  EXPECT_THAT(axis_values("0:1min:0.5min"), ElementsAre("0s", "30s", "60s"));
  EXPECT_THAT(axis_values("10% : 0 : -5%"), ElementsAre("10%", "5%", "0%"));
  EXPECT_THAT(axis_values("1e-7:2e-7:1e-7"), ElementsAre("0.0000001", "0.0000002"));
  EXPECT_THAT(axis_values("10:35:10, 7,5:5:1"), ElementsAre("10", "20", "30", "7", "5"));
}

TEST(Axis, BracketsAndQuotesHoldAValueTogether) {
  EXPECT_THAT(axis_values(R"([[1,2],[3,4]],{a: 1, b: "}"},'x,y:z',"\",")"),
              ElementsAre("[[1,2],[3,4]]", R"({a: 1, b: "}"})", "'x,y:z'", R"("\",")"));
}

TEST(Axis, MistakesAreRefused) {
  for (const char* values :
       {"", "1,,2", "1,", "1:5", "1:5:0", "5:1:1", "a:b:c", "0:0.1:1", "10:10:200", "0:5:1ms",
        "1Hz:9rad/s:1Hz", "0:1s:0.1ns", "0:1e30:1", "0:1:1e-9", "1\n2"}) {
    EXPECT_THROW(axis_values(values), InputError) << values;
  }
}

TEST(Axis, ARangeOfDurationsHitsEveryNanosecond) {
  EXPECT_TRUE(rc::check([](std::int32_t seconds, std::int32_t step_ns, std::uint8_t steps) {
    RC_PRE(step_ns != 0 && steps > 0);
    const Duration from = std::chrono::seconds(seconds) + Duration(steps);
    const Duration step(step_ns);
    const auto values = axis_values(fmt::format(
        "{}:{}:{}", duration_text(from), duration_text(from + steps * step), duration_text(step)));
    RC_ASSERT(values.size() == steps + 1U);
    for (int i = 0; i <= steps; ++i) {
      RC_ASSERT(parse_duration(values[i]) == from + i * step);
    }
  }));
}

}  // namespace
}  // namespace skewlab
