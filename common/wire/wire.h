// What the two codecs share.
#pragma once

#include <skewlab.pb.h>

#include <optional>

#include "common/scenario/scenario.h"

namespace skewlab {

constexpr std::uint32_t protocol_version = 1;

// The sizes that a run's messages must have.
struct Shape {
  Index states = 0;
  Index inputs = 0;
  Index channels = 0;  // of a command: the inputs, then any fictitious ones

  static Shape of(const Scenario& scenario) {
    const ControllerSettings& controller = scenario.controller;
    return {controller.K.cols(), controller.K.rows(), controller.probe.gaussian.size()};
  }
};

inline wire::Node to_wire(NodeId node) { return static_cast<wire::Node>(slot(node) + 1); }

// Nothing unless it is the plant, the controller or the learner.
inline std::optional<NodeId> loop_node(int node) {
  if (node < wire::PLANT || node > wire::LEARNER) {
    return std::nullopt;
  }
  return loop_nodes.at(node - wire::PLANT);
}

// Whether a time is small enough that its difference from any other cannot overflow.
constexpr bool is_time(std::int64_t ns) {
  constexpr std::int64_t largest = (std::int64_t{1} << 62) - 1;
  return ns >= -largest && ns <= largest;
}

// Whether a count is small enough to be added to others.
constexpr bool is_count(std::int64_t count) { return count >= 0 && count < std::int64_t{1} << 56; }

}  // namespace skewlab
