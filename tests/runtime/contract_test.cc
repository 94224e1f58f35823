#include <gmock/gmock.h>

#include "common/scenario/scenario_source.h"
#include "tests/runtime/runtimes.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct Script {
  std::function<void(EventLoop&)> start = [](EventLoop&) {};
  std::function<void(EventLoop&, int)> timer = [](EventLoop&, int) {};
  std::function<void(EventLoop&, NodeId, const Sample&)> sample = [](EventLoop&, NodeId,
                                                                     const Sample&) {};
  std::function<void(const Message&)> message = [](const Message&) {};
};

class Scripted final : public Node {
 public:
  Scripted(EventLoop& loop, const Script& script) : loop_(loop), script_(script) {}
  void start() override { script_.start(loop_); }
  void on_timer(int timer) override { script_.timer(loop_, timer); }
  void on_sample(NodeId from, const Sample& sample) override {
    script_.sample(loop_, from, sample);
  }
  void on_message(const Message& message) override { script_.message(message); }

 private:
  EventLoop& loop_;
  const Script& script_;
};

template <typename Runtime>
class Contract : public testing::Test {
 protected:
  // Runs the scripts under this timing until `seen` has so many entries.
  void run(const std::string& timing, std::size_t entries) {
    const Scenario scenario =
        ScenarioSource::parse(
            "plant: {A: [[0.5, 0], [0, 0.5]], B: [1, 1], sample_period: 2ms}\n" + timing, "test")
            .resolve();
    Runtime::run(
        scenario,
        [this](NodeId node, EventLoop& loop) {
          return std::make_unique<Scripted>(loop, scripts[slot(node)]);
        },
        [&] { return seen.size() >= entries; });
  }

  PerNode<Script> scripts;
  Script& plant = scripts[slot(NodeId::plant)];
  Script& controller = scripts[slot(NodeId::controller)];
  Script& learner = scripts[slot(NodeId::learner)];
  std::vector<std::int64_t> seen;
  std::vector<double> state{0.1, -1e300};
};

std::int64_t in_us(auto time) {
  return std::chrono::round<std::chrono::microseconds>(time.time_since_epoch()).count();
}

using Runtimes = testing::Types<InVirtualTime, InRealTime>;
TYPED_TEST_SUITE(Contract, Runtimes, );

TYPED_TEST(Contract, TimersFireInOrderAtTheirLastSetting) {
  this->plant.start = [](EventLoop& loop) {
    loop.set_timer(0, LocalTime(1ms));
    loop.set_timer(1, LocalTime(4ms));
    loop.set_timer(2, LocalTime(-5ms));
    loop.set_timer(0, LocalTime(6ms));
  };
  this->plant.timer = [this](EventLoop& loop, int timer) {
    this->seen.insert(this->seen.end(), {timer, in_us(loop.now())});
  };
  this->run("clocks: {plant: {drift: 5000ppm}}", 6);
  EXPECT_THAT(this->seen, ElementsAre(2, 0, 1, 4000, 0, 6000));
}

TYPED_TEST(Contract, AStepMovesStampsButNeitherStallsNorBurstsTimers) {
  this->plant.start = [](EventLoop& loop) { loop.set_timer(0, LocalTime(2ms)); };
  this->plant.timer = [this](EventLoop& loop, int) {
    this->seen.push_back(in_us(loop.stamp()));
    loop.set_timer(0, loop.now() + 2ms);
  };
  this->run("events: [{at: 3ms, clock: plant, step: -1s}, {at: 5ms, clock: plant, step: 3s}]", 3);
  this->seen.resize(3);
  EXPECT_THAT(this->seen, ElementsAre(2000, -996'000, 2'006'000));
}

TYPED_TEST(Contract, ASampleArrivesWholeAndNoSoonerThanItsDelay) {
  this->plant.start = [this](EventLoop& loop) {
    loop.send(NodeId::learner,
              {.loop_delay = 0, .sequence = 7, .stamp = loop.stamp(), .values = this->state});
  };
  this->learner.sample = [this](EventLoop& loop, NodeId from, const Sample& sample) {
    EXPECT_EQ(from, NodeId::plant);
    EXPECT_GE(loop.now(), LocalTime(20ms));
    EXPECT_TRUE(std::ranges::equal(sample.values, this->state));
    this->seen = {sample.sequence, sample.loop_delay, in_us(sample.stamp)};
  };
  this->run("clocks: {plant: {offset: -3s}}\nlinks: {plant-learner: {delay: 20ms}}", 3);
  EXPECT_THAT(this->seen, ElementsAre(7, 0, -3'000'000));
}

TYPED_TEST(Contract, ALinkLosesAndRepeatsWhatTheSeedSays) {
  constexpr int count = 20;
  const std::string timing = "links: {plant-learner: {loss: 40%, duplicate: 30%}}";
  LinkSettings settings;
  settings.loss = 0.4;
  settings.duplicate = 0.3;
  Link link(settings, 2ms, node_seed(Scenario(), NodeId::plant), "learner");
  std::vector<std::int64_t> expected;
  for (int sequence = 0; sequence < count; ++sequence) {
    expected.insert(expected.end(), link.transit().copies, sequence);
  }
  this->plant.start = [this](EventLoop& loop) {
    for (int sequence = 0; sequence < count; ++sequence) {
      loop.send(NodeId::learner, {.sequence = sequence, .values = this->state});
    }
  };
  this->learner.sample = [this](EventLoop&, NodeId, const Sample& sample) {
    this->seen.push_back(sample.sequence);
  };
  this->run(timing, expected.size());
  EXPECT_EQ(this->seen, expected);
}

TYPED_TEST(Contract, ReliableMessagesCrossALinkThatIsDownInOrder) {
  this->learner.start = [](EventLoop& loop) {
    for (const int window : {3, 1, 2}) {
      loop.send_reliably(NodeId::controller, Gain{window, Method::naive, {}, {}});
    }
  };
  this->controller.message = [this](const Message& message) {
    this->seen.push_back(std::get<Gain>(message).window);
  };
  this->run("links: {learner-controller: {down: true}}", 3);
  EXPECT_THAT(this->seen, ElementsAre(3, 1, 2));
}

TYPED_TEST(Contract, OffloadedWorkCompletesLaterInOrderOnTheLoopsThread) {
  this->learner.start = [this](EventLoop& loop) {
    for (const int piece : {1, 2}) {
      loop.offload([this, piece, thread = std::this_thread::get_id()] {
        return [this, piece, thread] {
          EXPECT_TRUE(std::this_thread::get_id() == thread);
          this->seen.push_back(piece);
        };
      });
    }
    this->seen.push_back(0);
  };
  this->run("", 3);
  EXPECT_THAT(this->seen, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace skewlab
