// Reads streams of stamped samples from a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/clock/time.h"
#include "common/csv/csv_reader.h"

namespace skewlab {

// Stamps and values together, which is 2 GB.
inline constexpr std::size_t most_log_numbers = 250'000'000;

// Columns are given as for find_columns().
struct LogSelection {
  std::optional<std::string> time_column;  // default: default_time_column()
  std::optional<std::string> columns;      // default: every column of numbers that is left
  std::optional<Duration> time_unit;       // default: the header's, or else seconds
};

struct Log {
  std::string origin;
  std::size_t time_column = 0;
  std::vector<std::size_t> columns;
  std::vector<std::string> names;  // one for each of `columns`; empty text without a header
  std::vector<std::int64_t> stamps_ns;
  std::vector<double> values;  // one for each of `columns` in each sample
  std::int64_t lost = 0;       // rows that lack the stamp or a value, and are left out
  std::vector<std::string> warnings;
};

// A log for each selection, in one pass. Rows that run from the newest to the oldest are reversed.
std::vector<Log> read_logs(CsvReader& reader, std::span<const LogSelection> selections);

}  // namespace skewlab
