// Files of measured delays: one column, or a table with a column named for the delay.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "common/clock/time.h"

namespace skewlab {

// The unit stands in each cell or in the column's header. `origin` names the file in messages.
std::vector<Duration> parse_trace(std::string_view text, const std::string& origin);

// Reads each file once, however many runs of a sweep use it. Thread-safe.
class TraceFiles {
 public:
  const std::vector<Duration>& read(const std::string& folder, const std::string& file);

 private:
  std::mutex mutex_;
  std::map<std::string, std::vector<Duration>> delays_;
};

}  // namespace skewlab
