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
    for (Batch batch; (batch = schedule.take(1 + random() % 9)).count > 0;) {
      batches.push_back(batch);
    }
    std::ranges::shuffle(batches, random);
    for (const Batch batch : batches) {
      RC_ASSERT(!schedule.wait({}));
      schedule.finish(batch, numbered_lines(batch));
    }
    RC_ASSERT(schedule.wait({}));
    RC_ASSERT(out == numbered_lines({first, runs}));
  }));
}

TEST(Schedule, OneSlowRunHoldsBackOnlyBoundedMemory) {
  Schedule schedule(0, 1'000'000, 2, [](std::string_view /*lines*/) {});
  const Batch slow = schedule.take(1);
  int held_kib = 0;
  for (std::optional<Batch> batch; (batch = schedule.try_take(1)); ++held_kib) {
    schedule.finish(*batch, std::string(1024, 'x'));
  }
  EXPECT_EQ(held_kib, 1024);
  std::jthread waiting([&] { EXPECT_EQ(schedule.take(1).first, 1025); });
  schedule.finish(slow, "");
}

TEST(Schedule, NothingFollowsAFailedWrite) {
  int writes = 0;
  Schedule schedule(0, 10, 1, [&](std::string_view /*lines*/) {
    ++writes;
    throw Failure("full");
  });
  const Batch first = schedule.take(1);
  const Batch second = schedule.take(1);
  EXPECT_THROW(schedule.finish(first, ""), Failure);
  schedule.finish(second, "");
  EXPECT_EQ(writes, 1);
  schedule.stop(std::make_exception_ptr(Failure("full")));
  EXPECT_EQ(schedule.take(1).count, 0);
  EXPECT_THROW(schedule.wait({}), Failure);
}

}  // namespace
}  // namespace skewlab
