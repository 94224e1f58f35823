#include "controller_node/gain_guard.h"

#include <gtest/gtest.h>

namespace skewlab {
namespace {

Gain scalar_gain(int window) { return {window, Method::aligned, Matrix{{0.5}}, Matrix{{2}}}; }

bool falls_back_at(GainGuard& guard, double state) { return guard.observe(std::span(&state, 1)); }

GainGuard guard_used_to_unit_states(bool enabled = true) {
  GainGuard guard(Matrix{{0}}, enabled);
  falls_back_at(guard, 1);
  return guard;
}

TEST(GainGuard, ReturnsToTheLastGainThatProvedItselfAndThenToTheFirst) {
  GainGuard guard = guard_used_to_unit_states();
  guard.deploy(scalar_gain(0));
  EXPECT_FALSE(falls_back_at(guard, 2));
  guard.deploy(scalar_gain(1));
  EXPECT_FALSE(falls_back_at(guard, 40));
  EXPECT_TRUE(falls_back_at(guard, -60));
  EXPECT_EQ(guard.gain().window, 0);
  EXPECT_TRUE(falls_back_at(guard, 200));
  EXPECT_EQ(guard.gain().window, behaviour_window);
  EXPECT_FALSE(falls_back_at(guard, 1e9));
}

TEST(GainGuard, ARowOfBadGainsDoesNotRaiseTheLimit) {
  GainGuard guard = guard_used_to_unit_states();
  for (const int window : {0, 1, 2}) {
    guard.deploy(scalar_gain(window));
    EXPECT_FALSE(falls_back_at(guard, 15 * (window + 1)));
  }
  guard.deploy(scalar_gain(3));
  EXPECT_TRUE(falls_back_at(guard, 60));
  EXPECT_EQ(guard.gain().window, behaviour_window);
}

TEST(GainGuard, ARestoredGainIsTheOneToReturnTo) {
  GainGuard guard(Matrix{{0}}, true);
  guard.restore(scalar_gain(4));
  EXPECT_FALSE(falls_back_at(guard, 1));
  guard.deploy(scalar_gain(5));
  EXPECT_TRUE(falls_back_at(guard, 60));
  EXPECT_EQ(guard.gain().window, 4);
}

TEST(GainGuard, CanBeTurnedOff) {
  GainGuard guard = guard_used_to_unit_states(false);
  guard.deploy(scalar_gain(0));
  EXPECT_FALSE(falls_back_at(guard, 1e9));
}

}  // namespace
}  // namespace skewlab
