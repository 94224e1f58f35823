#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "common/scenario/scenario_source.h"
#include "common/wire/datagram_codec.h"
#include "common/wire/message_codec.h"

namespace skewlab {
namespace {

constexpr Shape two_by_one{.states = 2, .inputs = 1, .channels = 1};
constexpr std::uint64_t this_run = 0x1234;

std::string packet_from(NodeId sender, const std::vector<double>& values,
                        std::uint64_t run = this_run) {
  return std::string(
      DatagramCodec(sender, run, two_by_one).encode({.sequence = 5, .values = values}));
}

bool is_taken(std::string_view packet) {
  return DatagramCodec(NodeId::learner, this_run, two_by_one).decode(packet).sample.has_value();
}

RC_GTEST_PROP(Datagram, ComesBackAsItWasSent,
              (std::int32_t stamp, std::uint32_t sequence, double x, double y)) {
  const std::vector values{x, y};
  DatagramCodec plant(NodeId::plant, this_run, two_by_one);
  DatagramCodec learner(NodeId::learner, this_run, two_by_one);
  const Sample sample =
      *learner
           .decode(plant.encode(
               {.sequence = sequence, .stamp = Stamp(Duration(stamp)), .values = values}))
           .sample;
  RC_ASSERT(sample.sequence == sequence);
  RC_ASSERT(sample.stamp.time_since_epoch().count() == stamp);
  RC_ASSERT(sample.loop_delay == unknown_delay);
  RC_ASSERT(std::ranges::equal(sample.values, values));
}

RC_GTEST_PROP(Datagram, GarbageIsRefused, (const std::string& bytes)) {
  RC_ASSERT(!is_taken(bytes));
}

TEST(Datagram, IsRefusedWhereverItIsCut) {
  const std::string packet = packet_from(NodeId::plant, {1, 2});
  EXPECT_TRUE(is_taken(packet));
  for (std::size_t size = 0; size < packet.size(); ++size) {
    EXPECT_FALSE(is_taken(packet.substr(0, size))) << size;
  }
}

TEST(Datagram, MustFitTheRun) {
  EXPECT_FALSE(is_taken(packet_from(NodeId::plant, {1, 2}, this_run + 1)));
  EXPECT_FALSE(is_taken(packet_from(NodeId::plant, {1})));
  EXPECT_FALSE(is_taken(packet_from(NodeId::controller, {1, 2})));
  EXPECT_FALSE(is_taken(packet_from(NodeId::plant, {1, NAN})));
  EXPECT_FALSE(is_taken(packet_from(NodeId::controller, {INFINITY})));
  EXPECT_FALSE(is_taken(packet_from(NodeId::learner, {1, 2})));
}

WindowReport full_report() {
  Learned learned;
  learned.method = Method::aligned;
  learned.status = Status::not_converged;
  learned.transitions = 50;
  learned.K = Matrix{{1, 2}};
  learned.P = Matrix{{1, 2}, {3, 4}};
  learned.W2 = Matrix{{5, 6}};
  learned.W3 = Matrix{{7}};
  learned.iterations = {{learned.K, 0.5, 0.25}};
  learned.accepted = true;
  learned.reason = "because";
  Alignment& alignment = learned.alignment.emplace();
  alignment.offset_s = 0.1;
  alignment.steps = {{2, 3}};
  alignment.operating_state = Vector{{8, 9}};
  return {3, Duration(4), {learned}, {1, 2}, 5, 6};
}

TEST(Frame, EveryMessageComesBackAsItWasSent) {
  const Gain gain{2, Method::naive, Matrix{{1, 2}}, Matrix{{1, 2}, {3, 4}}};
  NodeStatus status{{TrueTime(Duration(1)), Duration(-2), 3}, {}, 4, 5};
  status.links[1] = {6, 7, 8, 9, 10};
  for (const Message& message : std::vector<Message>{
           full_report(), gain, GainNotice{true, gain}, Rows{Table::truth, {-1}, {1, 2, 3}},
           Progress{9, true}, status,
           Injected{parse_injection("{at: 1s, link: plant-learner, loss: 5%}", "test"),
                    7,
                    status.clock,
                    {}}}) {
    const std::optional<Message> back = decode(encode(message), two_by_one);
    ASSERT_TRUE(back) << message.index();
    EXPECT_EQ(encode(*back).SerializeAsString(), encode(message).SerializeAsString());
  }
  const wire::Gain sent = encode_gain(gain);
  EXPECT_EQ(sent.p().values(1), 2) << "matrices go row by row";
  EXPECT_EQ(decode_gain(sent, two_by_one)->P, gain.P);
}

TEST(Frame, WhatDoesNotFitTheRunIsRefused) {
  for (const Message& message :
       std::vector<Message>{Gain{0, Method::naive, Matrix{{1, 2, 3}}, {}},
                            Gain{0, Method::naive, Matrix{{1, NAN}}, {}}, Gain{},
                            Rows{Table::states, {1, 2}, {1, 2, 3}}, Rows{}, Progress{-1, false}}) {
    EXPECT_FALSE(decode(encode(message), two_by_one)) << message.index();
  }
}

}  // namespace
}  // namespace skewlab
