#include "common/scenario/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "common/scenario/input_file.h"
#include "common/scenario/limits.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {

std::vector<Duration> parse_trace(std::string_view text, const std::string& origin) {
  std::vector<Duration> delays;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    try {
      if (const std::string_view cell = strip_blanks(text.substr(0, end)); !cell.empty()) {
        delays.push_back(parse_duration(cell));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", origin, line, error.what()));
    }
    text.remove_prefix(end);
  }
  return delays;
}

const std::vector<Duration>& TraceFiles::read(const std::string& folder, const std::string& file) {
  const std::string path = std::filesystem::path(folder) / file;
  const std::scoped_lock lock(mutex_);
  auto found = delays_.find(path);
  if (found == delays_.end()) {
    found = delays_.emplace(path, parse_trace(read_input_file(path), path)).first;
  }
  return found->second;
}

}  // namespace skewlab
