// The nodes, the links between them, and the changes that can be injected into a run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/clock/clock_settings.h"

namespace skewlab {

enum class NodeId : std::uint8_t { plant, controller, learner, monitor };

// The nodes that have a simulated clock and simulated links.
inline constexpr std::array<NodeId, 3> loop_nodes{NodeId::plant, NodeId::controller,
                                                  NodeId::learner};

constexpr std::size_t slot(NodeId node) { return static_cast<std::size_t>(node); }

constexpr std::string_view name(NodeId node) {
  constexpr std::array names{"plant", "controller", "learner", "monitor"};
  return names.at(slot(node));
}

// One for each of `loop_nodes`, indexed by slot().
template <typename T>
using PerNode = std::array<T, loop_nodes.size()>;

struct LinkId {
  NodeId from = NodeId::plant;
  NodeId to = NodeId::controller;
};

// The last two carry only clock synchronisation.
inline constexpr std::array<LinkId, 6> all_links{
    LinkId{NodeId::plant, NodeId::controller}, LinkId{NodeId::controller, NodeId::plant},
    LinkId{NodeId::plant, NodeId::learner},    LinkId{NodeId::controller, NodeId::learner},
    LinkId{NodeId::learner, NodeId::plant},    LinkId{NodeId::learner, NodeId::controller}};

inline std::string name(LinkId link) {
  return std::string(name(link.from)).append("-").append(name(link.to));
}

// What `jitter` adds to the delay: up to ± itself, a normal draw with that standard deviation, or
// an exponential one with that mean. A total below zero counts as zero.
enum class Distribution { uniform, normal, exponential };

struct LinkSettings {
  Duration delay{};
  Duration jitter{};
  Distribution distribution = Distribution::uniform;
  std::vector<Duration> trace;  // measured delays, added to the rest in turn and then repeated
  double loss = 0;              // long-run share of messages, from 0 to 1
  double burst = 0;             // mean length of a run of losses, at least 1; 0 is independent loss
  double duplicate = 0;         // share of messages that arrive twice
  double reorder = 0;           // share that are held back until the next one has passed
  bool down = false;
};

// `reset` acts first, then the rest.
struct LinkChange {
  bool reset = false;  // back to the settings that the link began with
  std::optional<Duration> delay;
  std::optional<Duration> jitter;
  std::optional<Distribution> distribution;
  std::optional<double> loss;
  std::optional<double> burst;
  std::optional<double> duplicate;
  std::optional<double> reorder;
  std::optional<bool> down;
};

// NTP-style synchronisation of a node's wall clock with another's, over the links between them.
struct SyncSettings {
  NodeId with = NodeId::plant;
  Duration interval = std::chrono::seconds(1);
};

struct ClockInjection {
  NodeId node = NodeId::controller;
  ClockChange change;
};

struct LinkInjection {
  LinkId link;
  LinkChange change;
};

struct Injection {
  TrueTime at;
  std::variant<ClockInjection, LinkInjection> target;
};

}  // namespace skewlab
