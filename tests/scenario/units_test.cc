#include "common/text/units.h"

#include <rapidcheck.h>

#include <numbers>

#include "tests/scenario/scenario_checks.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Units, DurationsAreReadAsPeopleTypeThem) {
  for (const char* text : {"100ms", "100 ms", "0.1s", "+.1 Sec", "1e5us", "100000µs", "100MS",
                           " 100000000ns ", "1E-1 seconds"}) {
    EXPECT_EQ(parse_duration(text), 100ms) << text;
  }
  EXPECT_EQ(parse_duration("-1.5min"), -90s);
  EXPECT_EQ(parse_duration("\u22121.5min"), -90s);
  EXPECT_EQ(parse_duration("8760h"), 8760h);
  EXPECT_EQ(parse_duration("0"), 0s);
  EXPECT_EQ(parse_duration("1799088885.123456789s"), 1799088885123456789ns);
}

TEST(Units, BadDurationsAreRefused) {
  for (const char* text : {"100", "", "ms", "1m", "1,5s", "nan s", "inf s", "1e30s", "+-1s",
                           "0x10s", "1s 2ms", "0 apples"}) {
    EXPECT_THAT(refusal_of([&] { parse_duration(text); }), HasSubstr("expected a duration"))
        << text;
  }
}

TEST(Units, RatesFrequenciesAndShares) {
  EXPECT_EQ(parse_ppm("-50 PPM"), -50);
  EXPECT_EQ(parse_frequency("10rad/s"), 10);
  EXPECT_EQ(parse_frequency("0.5hz"), std::numbers::pi);
  EXPECT_EQ(parse_share("5%"), 0.05);
  EXPECT_EQ(parse_share("0.05"), 0.05);
  EXPECT_THROW(parse_ppm("50"), InputError);
  EXPECT_THROW(parse_frequency("10"), InputError);
  EXPECT_THROW(parse_share("5"), InputError);
  EXPECT_THROW(parse_share("-1%"), InputError);
}

TEST(Units, TextIsShort) {
  EXPECT_EQ(duration_text(-250ms), "-250ms");
  EXPECT_EQ(duration_text(2500us), "2.5ms");
  EXPECT_EQ(duration_text(60s + 1ns), "60.000000001s");
  EXPECT_EQ(duration_text(0s), "0s");
  EXPECT_EQ(share_text(0.07), "7%");
}

TEST(Units, WritingThenReadingIsExact) {
  EXPECT_TRUE(rc::check([](std::uint64_t bits) {
    for (const std::uint64_t spread : {bits, bits * 0x9e3779b97f4a7c15}) {
      const Duration duration(static_cast<std::int64_t>(spread) % longest_duration.count());
      RC_ASSERT(parse_duration(duration_text(duration)) == duration);
      const double share = static_cast<double>(spread) / 0x1p64;
      RC_ASSERT(parse_share(share_text(share)) == share);
      RC_ASSERT(parse_ppm(ppm_text(-share)) == -share);
      RC_ASSERT(parse_frequency(frequency_text(share * 1e20)) == share * 1e20);
    }
  }));
}

}  // namespace
}  // namespace skewlab
