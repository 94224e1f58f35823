#include "common/scenario/limits.h"
#include "common/scenario/trace_file.h"
#include "tests/scenario/scenario_checks.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Trace, IsReadAsPeopleSaveIt) {
  for (const char* text : {
           "1.5ms\n20 ms\n0\n",
           "delay_ms\n1.5\n20\n0",
           "\xEF\xBB\xBF\"Delay (s)\"\r\n0.0015\r\n\r\n0.02\r\n0\r\n",
           "2024 measurements\n\nms\n1,5;\n20;\nNaN\n0;\n",
           "seq,delay_us\n0,1500\n1,20000\n2,\n3,0\n",
           "seq,delay_us\n0,\n1,1500\n2,20000\n3,0\n",
           "Wi-Fi, office\ntime_s;Latency [ms]\n0,1;1,5\n0,2;20\n0,3;0\n",
           "host\tdelay\n\tms\na\t1.5\nb\t20\nc\t0\n",
       }) {
    EXPECT_THAT(parse_trace(text, "t.csv"), ElementsAre(1500us, 20ms, 0s)) << text;
  }
}

TEST(Trace, MistakesAreNamed) {
  std::string endless = "ms\n";
  for (std::size_t i = 0; i <= limits::trace_delays; ++i) {
    endless += "1\n";
  }
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"12\n13\n", "A header such as delay_ms"},
           {"title\n\nms\n1\n-2\n", "line 5"},
           {"ms\n1.2.3\n4\n", "line 2"},
           {"ms\n1\nlost\n4\n", "\"lost\""},
           {"us\n1,250\n2,500\n", "thousands"},
           {"a,b\n1,2\n3,4\n", "one column named for the delay"},
           {"seq,delay_ms\n1,\n2,\n", "at least one delay"},
           {"", "empty"},
           {endless, "past the limit"},
       }) {
    const std::string& trace = text;
    EXPECT_THAT(refusal_of([&] { parse_trace(trace, "t.csv"); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace skewlab
