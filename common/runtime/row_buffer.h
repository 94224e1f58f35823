#pragma once

#include <utility>

#include "common/runtime/event_loop.h"

namespace skewlab {

// Gathers a table's rows, so that the monitor gets a message for many samples rather than for each.
class RowBuffer {
 public:
  RowBuffer(EventLoop& loop, Table table) : loop_(loop), rows_{table} {}

  void add(Duration time, std::span<const double> values) {
    constexpr std::size_t values_per_message = 8192;
    rows_.times_ns.push_back(time.count());
    rows_.values.insert(rows_.values.end(), values.begin(), values.end());
    if (rows_.values.size() >= values_per_message) {
      flush();
    }
  }

  void flush() {
    if (!rows_.times_ns.empty()) {
      loop_.send_reliably(NodeId::monitor, std::exchange(rows_, Rows{rows_.table}));
    }
  }

 private:
  EventLoop& loop_;
  Rows rows_;
};

}  // namespace skewlab
