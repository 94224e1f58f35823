#include "common/csv/log.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <sstream>

#include "common/text/errors.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Log> logs_of(const std::string& text, const std::vector<LogSelection>& selections) {
  std::istringstream stream(text);
  CsvReader reader(stream, "log.csv");
  return read_logs(reader, selections);
}

Log log_of(const std::string& text, const LogSelection& selection = {}) {
  return logs_of(text, {selection}).front();
}

LogSelection only(const std::string& columns) { return {std::nullopt, columns, std::nullopt}; }

std::string refusal(const std::string& text, const LogSelection& selection = {}) {
  try {
    log_of(text, selection);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was read";
}

TEST(Log, IsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "t,a,b\n0,1.5,-2\n0.5,2.25,3e2\n1,0.5,4\n",
           "t,a,b\n0,1.5,-2\n0.5,2.25,3e2\n1,0.5,4e0",
           "t;a;b\n0;1,5;-2\n0,5;2,25;3e2\n1;0,5;4\n",
           "t\ta\tb\r\n0\t1,5\t-2\r\n0,5\t2,25\t3E+02\r\n1\t0,5\t+4\r\n",
           "t|a|b\r0|1.5|\u22122\r0.5|2.25|300\r1|.5|4.\r",
           "\xEF\xBB\xBF\"t\",\"a, in m\",\"b \"\"x\"\"\"\n0,1.5,-2\n0.5,2.25,3e2\n1,0.5,4\n",
           "t,a,b\n\"0\",\"1,5\",\"-2\"\n\"0,5\",\"2,25\",\"300\"\n\"1\",\"0,5\",\"4\"\n",
           "0,1.5,-2\n0.5,2.25,3e2\n1,0.5,4\n",
           "Rig 7, run 3\n\nt,a,b\n\n0,1.5,-2\n,,\n0.5,2.25,3e2\n1,0.5,4\n\n\n",
           "sep=;\nt;a;b;\n0;1.5;-2;\n0.5;2.25;3e2;\n1;0.5;4;\n",
           "# t a b\n  0    1.5  -2\n# a remark\n  0.5  2.25 3e2\n  1    0.5   4\n",
           "Time,a,b\nms,m,m/s\n0,1.5,-2\n500,2.25,3e2\n1000,0.5,4\n",
           ",a,time_us,b\n0,1.5,0,-2\n1,2.25,500000,3e2\n2,0.5,1e6,4\n",
           "when,a,b,mode\n00:00:00,1.5,-2,on\n00:00:00.5,2.25,3e2,on\n00:00:01,0.5,4,off\n",
       }) {
    const Log log = log_of(text);
    EXPECT_THAT(log.stamps_ns, ElementsAre(0, 500'000'000, 1'000'000'000)) << text;
    EXPECT_THAT(log.values, ElementsAre(1.5, -2, 2.25, 300, 0.5, 4)) << text;
    EXPECT_EQ(log.lost, 0) << text;
  }
}

TEST(Log, KeepsEveryDigitOfAStamp) {
  const auto stamp = [](const std::string& cell, std::optional<Duration> unit = {}) {
    return log_of("t,a\n" + cell + ",1\n", {std::nullopt, std::nullopt, unit}).stamps_ns.front();
  };
  EXPECT_EQ(stamp("1709285400.123456789"), 1'709'285'400'123'456'789);
  EXPECT_EQ(stamp("1709285400123456789", 1ns), 1'709'285'400'123'456'789);
  EXPECT_EQ(stamp("1.709285400123456789e+12", 1ms), 1'709'285'400'123'456'789);
  EXPECT_EQ(stamp("-0.25", 1min), -15'000'000'000);
  EXPECT_EQ(stamp("2024-03-01T09:30:00.25Z"), 1'709'285'400'250'000'000);
  EXPECT_EQ(stamp("2024-03-01 10:30:00+01:00"), 1'709'285'400'000'000'000);
  EXPECT_EQ(stamp("01.03.2024 09:30:00"), 1'709'285'400'000'000'000);
}

TEST(Log, CountsAnEmptyCellAsALostSample) {
  const Log log = log_of("t,a,b\n0,1,2\n1,,3\n,4,5\n3,NaN,6\n4,7,8\n");
  EXPECT_THAT(log.values, ElementsAre(1, 2, 7, 8));
  EXPECT_EQ(log.lost, 3);
}

TEST(Log, DropsALastRowThatWasCutShort) {
  for (const char* end : {"2", "2,", "2,3.125,", "2,3.125,4.1"}) {
    const Log log = log_of(std::string("t,a,b\n0,1.125,2.125\n1,2.125,3.125\n") + end);
    EXPECT_EQ(log.stamps_ns.size(), 2) << end;
    EXPECT_EQ(log.lost, 1) << end;
    EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("line 4"))) << end;
  }
}

TEST(Log, TurnsRoundRowsThatStartWithTheNewest) {
  std::string text = "t,a,b\n";
  for (int row = 9; row >= 0; --row) {
    text += fmt::format("{},{},{}\n", row, 10 + row, 20 + row);
  }
  const Log log = log_of(text);
  EXPECT_TRUE(std::ranges::is_sorted(log.stamps_ns));
  EXPECT_THAT(std::vector(log.values.begin(), log.values.begin() + 4), ElementsAre(10, 20, 11, 21));
}

TEST(Log, ChoosesColumnsByNameOrNumber) {
  const std::string text = "Time (s),Pos (m),Vel (m/s),Force\n0,1,2,3\n";
  EXPECT_THAT(log_of(text, only("force, pos")).values, ElementsAre(3, 1));
  EXPECT_THAT(log_of(text, only("3-4,2")).values, ElementsAre(2, 3, 1));
  const std::vector<Log> both = logs_of(text, {{}, only("Force")});
  EXPECT_THAT(both[0].names, ElementsAre("Pos (m)", "Vel (m/s)"));
  EXPECT_THAT(both[1].values, ElementsAre(3));
  EXPECT_THAT(refusal(text, only("torque")), AllOf(HasSubstr("torque"), HasSubstr("4 \"Force\"")));
  EXPECT_THAT(refusal(text, only("2,pos")), HasSubstr("chosen twice"));
  EXPECT_THAT(refusal(text, only("1")), HasSubstr("is the time"));
  EXPECT_THAT(refusal(text, only("5")), HasSubstr("no column 5"));
}

TEST(Log, NamesABadCellByFileLineAndColumn) {
  for (const std::string cell :
       {"oops", "1.5V", "inf", "1e999", "#DIV/0!", "1.2.3", "0x10", "+-1"}) {
    EXPECT_THAT(refusal("Title\n\nt,a,b\n0,1,2\n1,2," + cell + "\n2,3,4\n"),
                AllOf(HasSubstr("log.csv, line 5, column 3 (\"b\")"), HasSubstr(cell)));
  }
  EXPECT_THAT(refusal("t,a,b\n0,x,2\n1,2,3\n2,3,4\n"), HasSubstr("line 2, column 2"));
  EXPECT_THAT(refusal("t,a,b\n0,1,2\n1,2\n2,3,4\n"), HasSubstr("line 3, column 3"));
  EXPECT_THAT(refusal("t,a,b\n0,1,2\n1,2,3,4\n2,3,4\n"), HasSubstr("line 3: the row has 4 cells"));
}

TEST(Log, RefusesWhatCouldBeReadInTwoWays) {
  EXPECT_THAT(refusal("t\ta\n0\t1,250\n1\t2,500\n"), HasSubstr("thousands"));
  EXPECT_THAT(refusal("t;a\n0;1.250\n1;2,5\n"), HasSubstr("one kind of decimal mark"));
  EXPECT_THAT(refusal("t,a\n0,0,1,5\n0,5,2,5\n"), HasSubstr("semicolons"));
  EXPECT_THAT(refusal("t,a\n01/03/2024 09:30:00,1.5\n"), HasSubstr("which is the day"));
  EXPECT_THAT(refusal("t,a\n45352.5,1\n45352.500012,2\n"), HasSubstr("--time-unit d"));
  EXPECT_THAT(refusal("t,a\n1709285400000,1\n"), HasSubstr("--time-unit"));
  EXPECT_THAT(refusal("a,b\n3,1\n1,1\n4,1\n1,1\n5,1\n2,1\n6,1\n3,1\n"), HasSubstr("--time-column"));
}

TEST(Log, RefusesWhatIsNoTable) {
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal("t,a\n"), HasSubstr("no rows of numbers"));
  EXPECT_THAT(refusal(std::string("\xFF\xFEt\0,\0a\0", 8)), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal(std::string(4 << 20, '1')), HasSubstr("limit of 1 MiB"));
}

TEST(Log, ReadsRowsThatStraddleItsBuffer) {
  constexpr int rows = 400'000;
  std::string text = "t,a\r\n";
  for (int row = 0; row < rows; ++row) {
    text += std::to_string(row) + ',' + std::to_string(row) + ".5\r\n";
  }
  const Log log = log_of(text);
  ASSERT_EQ(log.values.size(), rows);
  int wrong = 0;
  for (int row = 0; row < rows; ++row) {
    wrong += log.values[row] == row + 0.5 && log.stamps_ns[row] == row * 1'000'000'000LL ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_THAT(refusal(text + "x,1\r\n"), HasSubstr("line 400002"));
}

RC_GTEST_PROP(Log, GivesBackEveryDoubleInEveryDialect, ()) {
  const char separator = *rc::gen::element(',', ';', '\t', ' ');
  const bool decimal_comma = separator == ';' && *rc::gen::arbitrary<bool>();
  const std::string end = *rc::gen::element<std::string>("\n", "\r\n", "\r");
  const int width = *rc::gen::inRange(1, 6);
  std::string text = "time";
  for (int column = 0; column < width; ++column) {
    text += fmt::format("{}x{}", separator, column);
  }
  std::vector<double> values;
  for (int row = 0, rows = *rc::gen::inRange(1, 20); row < rows; ++row) {
    text += fmt::format("{}{}", end, row);
    for (int column = 0; column < width; ++column) {
      const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
      values.push_back(std::isfinite(std::bit_cast<double>(bits)) ? std::bit_cast<double>(bits)
                                                                  : 0);
      text += fmt::format("{}{}", separator, values.back());
    }
  }
  std::ranges::replace(text, '.', decimal_comma ? ',' : '.');
  RC_ASSERT(log_of(text + end).values == values);
}

}  // namespace
}  // namespace skewlab
