// The words that stand for choices in a scenario, each list in the order of its enumeration.
#pragma once

#include <array>
#include <string_view>

#include "common/scenario/scenario.h"

namespace skewlab {

// The version of the keys and their meanings.
inline constexpr int scenario_format = 1;

inline constexpr std::array<std::string_view, 2> time_domain_names{"discrete", "continuous"};
inline constexpr std::array<std::string_view, 2> trigger_names{"sample", "timer"};
inline constexpr std::array<std::string_view, 3> distribution_names{"uniform", "normal",
                                                                    "exponential"};
inline constexpr std::array method_names{name(Method::naive), name(Method::aligned)};
inline constexpr std::array loop_node_names{name(NodeId::plant), name(NodeId::controller),
                                            name(NodeId::learner)};

}  // namespace skewlab
