#include "cli/sweep/sweep_file.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "cli/sweep/progress_bar.h"
#include "cli/sweep/worker.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

// Three runs, which have one, two and three windows.
class Resuming : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }

  void store(const std::string& text) const { std::ofstream(path, std::ios::binary) << text; }
  [[nodiscard]] std::string stored() const {
    std::ifstream stream(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  std::string path = testing::TempDir() + "sweep" + std::to_string(getpid()) + ".csv";
  SweepPlan plan{ScenarioSource::load("demo", {"learner.methods=naive"}),
                 {.varied = {"cost.Q=[1,1,1]", "duration=6s:16s:5s"}},
                 2};
  SweepWorker worker{plan};
  std::array<std::string, 3> runs{worker.run({0, 1})->lines, worker.run({1, 1})->lines,
                                  worker.run({2, 1})->lines};
  std::string header = sweep_header(plan);
  std::string whole = header + runs[0] + runs[1] + runs[2];
};

TEST_F(Resuming, WorksFromEveryByte) {
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    store(whole.substr(0, size));
    SweepFile file(path, plan);
    ASSERT_EQ(file.runs() == 3, size == whole.size());
    ASSERT_EQ(file.runs() == 0, size < header.size() + runs[0].size());
    while (file.runs() < 3) {
      file.append(runs.at(file.runs()));
    }
    ASSERT_EQ(stored(), whole) << size;
    ASSERT_EQ(file.summary().tally(Method::naive).optimal, 6) << size;
  }
}

TEST_F(Resuming, LeavesAnEditedFileAlone) {
  const std::string second_row_on = runs[1].substr(runs[1].find('\n') + 1);
  for (const std::string& edited :
       {std::string("notes"), header + runs[1], header + runs[0] + second_row_on + runs[2],
        whole + runs[2], whole + "mean,0.5\n", header + "\n" + runs[0]}) {
    store(edited);
    EXPECT_THROW(SweepFile(path, plan), InputError);
    EXPECT_EQ(stored(), edited);
  }
}

// The figures are those of SciPy's binomtest().proportion_ci(method="wilson").
TEST(Summary, IntervalsAreWilsons) {
  EXPECT_NEAR(wilson_share(81.0 / 263, 263).low, 0.2553, 5e-5);
  EXPECT_NEAR(wilson_share(81.0 / 263, 263).high, 0.3662, 5e-5);
  EXPECT_EQ(wilson_share(0, 20).low, 0);
  EXPECT_NEAR(wilson_share(0, 20).high, 0.1611, 5e-5);
}

TEST(Summary, TheWindowsOfARunAreOneTrial) {
  SweepSummary summary;
  for (int row = 0; row < 20 * 7; ++row) {
    summary.add({.method = Method::aligned, .run = row / 7, .label = ""});
  }
  EXPECT_DOUBLE_EQ(summary.tally(Method::aligned).share(0).high, wilson_share(0, 20).high);
}

TEST(ProgressBar, TellsTheTimeLeft) {
  EXPECT_EQ(progress_text(250, 1000, 3.75), "25%  250 of 1000 runs, 3 min 20 s left");
  EXPECT_EQ(progress_text(0, 1000, 0), "0%  0 of 1000 runs");
}

}  // namespace
}  // namespace skewlab
