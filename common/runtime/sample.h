// What travels over the simulated links, where it can be delayed, lost or repeated.
#pragma once

#include <cstdint>
#include <span>

#include "common/clock/random.h"
#include "common/clock/time.h"

namespace skewlab {

// `data` is a state if the plant sends it, and a command or its record if the controller does.
enum class SampleKind : std::uint8_t { data, sync_request, sync_reply };

constexpr int unknown_delay = -1;

struct Sample {
  SampleKind kind = SampleKind::data;
  // In a state for the learner: the whole samples that the latest command took to come back.
  int loop_delay = unknown_delay;
  // Counts the messages on one link. Towards the learner it starts at a random value; between the
  // plant and the controller it starts at zero.
  std::int64_t sequence = 0;
  Stamp stamp{};
  // In a command: the sequence number of the state that it answers. In a synchronisation reply:
  // the request's stamp. Never set in data for the learner.
  std::int64_t answers = 0;
  std::span<const double> values{};  // valid only during the call that it is passed to
};

// Where a node's sequence numbers towards the learner start, so that they say nothing about which
// input goes with which state.
inline std::int64_t random_first_sequence(std::uint64_t seed) {
  return static_cast<std::int64_t>(Random(seed, "sequence")() >> 24);
}

}  // namespace skewlab
