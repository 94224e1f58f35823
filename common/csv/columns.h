// Finds the columns that a user means, by name, by number or by default.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/clock/time.h"
#include "common/csv/csv_reader.h"

namespace skewlab {

// `list` is names, numbers from 1 and ranges such as 2-4, apart by commas. A name may differ in
// case and leave out a unit in brackets.
std::vector<std::size_t> find_columns(const CsvReader& reader, std::string_view list);

// The first column with a name such as "time" or "stamp", or else the first column.
std::size_t default_time_column(const CsvReader& reader);

// The unit that a header such as "time_ms" or "Time (min)" gives, or a row of units below it.
std::optional<Duration> stated_time_unit(const CsvColumn& column);

// `1 "time", 2 "x1"`, for messages.
std::string list_columns(const CsvReader& reader);

}  // namespace skewlab
