#pragma once

#include <spdlog/spdlog.h>

#include "common/runtime/event_loop.h"

namespace skewlab {

// A line of the run's log: true time, who speaks, and what about.
inline void log_line(LogLevel level, TrueTime time, NodeId node, std::string_view line) {
  spdlog::log(level, "{:9.3f}s {:<10} {}", to_seconds(time), name(node), line);
}

// The same from outside a run, where there is no time yet.
inline void log_line(LogLevel level, NodeId node, std::string_view line) {
  spdlog::log(level, "{:10} {:<10} {}", "", name(node), line);
}

}  // namespace skewlab
