#include "common/scenario/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "common/csv/columns.h"
#include "common/csv/decimal_marks.h"
#include "common/scenario/input_file.h"
#include "common/scenario/limits.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

// Without the quotes and the empty cells that spreadsheets put around a line of one value.
std::string_view take_bare_line(std::string_view& text) {
  constexpr std::string_view wrapping = " \t\",;";
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  line.remove_prefix(std::min(line.find_first_not_of(wrapping), line.size()));
  return line.substr(0, line.find_last_not_of(wrapping) + 1);
}

// A mistyped number counts, so that it is reported and not taken for a title.
bool is_lone_value(std::string_view line) {
  const auto quantity = split_quantity(line);
  return quantity && (parse_cell_number(line) || time_unit(quantity->unit) ||
                      line.find_first_of(" ,;|\t") == std::string_view::npos);
}

bool has_separator(std::string_view line) {
  return line.find_first_of(",;\t") != std::string_view::npos;
}

// A table needs two columns, so a file of one gets a second, line for line. Nothing if it has
// several already: "0,12" is two cells under "seq,delay", and one number under "delay".
std::optional<std::string> one_column_as_table(std::string_view text) {
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::string_view header;
  std::string table;
  std::size_t lines_above = 0;
  while (!text.empty()) {
    const std::string_view whole_line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view line = take_bare_line(text);
    if (!table.empty()) {
      const bool skipped = line.empty() || line.starts_with("# ");
      table += skipped ? "\n" : fmt::format("\"{}\"\t-1\n", line);
    } else if (is_lone_value(line)) {
      if (has_separator(header) && has_separator(whole_line)) {
        return std::nullopt;
      }
      table = header.empty()
                  ? std::string(lines_above, '\n')
                  : fmt::format("{}\"{}\"\trow\n", std::string(lines_above - 1, '\n'), header);
      table += fmt::format("\"{}\"\t-1\n", line);
    } else if (split_quantity(line) && has_separator(line)) {
      return std::nullopt;
    } else {
      header = is_missing_cell(line) ? header : line;
      ++lines_above;
    }
  }
  return table.empty() ? std::nullopt : std::optional(std::move(table));
}

bool names_delay(const CsvColumn& column) {
  const auto mentions = [&](std::string_view word) {
    const auto same = [](char a, char b) { return same_word({&a, 1}, {&b, 1}); };
    return !std::ranges::search(column.name, word, same).empty();
  };
  return mentions("delay") || mentions("latency");
}

std::size_t delay_column(const CsvReader& reader) {
  const std::vector<CsvColumn>& columns = reader.columns();
  if (std::ranges::count_if(columns, names_delay) != 1) {
    throw InputError(
        fmt::format("{}: expected one column named for the delay, such as delay_ms, but found {}",
                    reader.origin(), list_columns(reader)));
  }
  return std::ranges::find_if(columns, names_delay) - columns.begin();
}

std::vector<Duration> read_delays(CsvReader& reader, std::size_t column) {
  const std::optional<Duration> unit = stated_time_unit(reader.columns()[column]);
  DecimalMarks marks;
  std::vector<Duration> delays;
  while (reader.next()) {
    std::string cell(reader.cell(column));
    if (is_missing_cell(cell)) {
      continue;
    }
    marks.see(reader, column);
    std::ranges::replace(cell, ',', '.');
    try {
      delays.push_back(parse_duration(cell, unit));
      if (delays.back() < Duration(0) || delays.back() > limits::delay) {
        throw InputError(fmt::format("expected a delay from 0s to the limit of {}, but found {}",
                                     duration_text(limits::delay), in_quotes(cell)));
      }
      if (delays.size() > limits::trace_delays) {
        throw InputError(fmt::format("past the limit of {} delays", limits::trace_delays));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}{}", reader.place(column), error.what(),
                                   unit ? "" : ". A header such as delay_ms can give the unit"));
    }
  }
  marks.check(reader);
  return delays;
}

}  // namespace

std::vector<Duration> parse_trace(std::string_view text, const std::string& origin) {
  const std::optional<std::string> widened = one_column_as_table(text);
  std::istringstream stream(widened ? *widened : std::string(text));
  CsvReader reader(stream, origin);
  std::vector<Duration> delays = read_delays(reader, widened ? 0 : delay_column(reader));
  if (delays.empty()) {
    throw InputError(fmt::format("{}: expected at least one delay", origin));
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
