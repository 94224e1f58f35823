#include "cli/sweep/schedule.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <random>
#include <thread>

#include "common/text/errors.h"

namespace skewlab {
namespace {

std::string numbered_lines(Batch batch) {
  std::string lines;
  for (std::int64_t run = batch.first; run < batch.first + batch.count; ++run) {
    lines += std::to_string(run) + '\n';
  }
  return lines;
}

TEST(Schedule, RowsComeOutInOrderHoweverBatchesFinish) {
  EXPECT_TRUE(rc::check([](std::uint8_t first, std::uint8_t runs, unsigned seed) {
    std::mt19937 random(seed);
    std::string out;
    Schedule schedule(first, first + runs, 3, [&](std::string_view lines) { out += lines; });
    std::vector<Batch> batches;
    while (!schedule.wait({})) {
      while (const std::optional<Batch> batch = schedule.try_take(1 + random() % 9)) {
        batches.push_back(*batch);
      }
      RC_ASSERT(!batches.empty());
      std::ranges::shuffle(batches, random);
      const Batch batch = batches.back();
      batches.pop_back();
      const auto done = static_cast<std::int64_t>(1 + random() % batch.count);
      schedule.finish({batch, done, numbered_lines({batch.first, done})});
    }
    RC_ASSERT(batches.empty());
    RC_ASSERT(out == numbered_lines({first, runs}));
  }));
}

TEST(Schedule, OneSlowRunHoldsBackOnlyBoundedMemory) {
  Schedule schedule(0, 1'000'000, 2, [](std::string_view /*lines*/) {});
  const Batch slow = schedule.take(3);
  int held_kib = 0;
  for (std::optional<Batch> batch; (batch = schedule.try_take(1)); ++held_kib) {
    schedule.finish({*batch, 1, std::string(1024, 'x')});
  }
  EXPECT_EQ(held_kib, 1024);
  schedule.finish({slow, 1, ""});
  // What it left undone is shared out, and then there is room again.
  const std::array rest{schedule.take(1), schedule.take(1)};
  EXPECT_FALSE(schedule.try_take(1));
  const std::jthread waiting([&] { EXPECT_EQ(schedule.take(1).first, 1027); });
  for (const Batch batch : rest) {
    schedule.finish({batch, 1, ""});
  }
}

TEST(Schedule, NothingFollowsAFailedWrite) {
  int writes = 0;
  Schedule schedule(0, 10, 1, [&](std::string_view /*lines*/) {
    ++writes;
    throw Failure("full");
  });
  const Batch first = schedule.take(1);
  const Batch second = schedule.take(1);
  EXPECT_THROW(schedule.finish({first, 1, ""}), Failure);
  schedule.finish({second, 1, ""});
  EXPECT_EQ(writes, 1);
  schedule.stop(std::make_exception_ptr(Failure("full")));
  EXPECT_EQ(schedule.take(1).count, 0);
  EXPECT_THROW(schedule.wait({}), Failure);
}

}  // namespace
}  // namespace skewlab
