// Works out from the top of a file how it is laid out: its separator, header and first row of data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skewlab {

inline constexpr std::size_t most_csv_columns = 10'000;

struct CsvColumn {
  // What most of the first rows hold. A cell such as "1.5V" counts as a number: a bad one.
  enum class Content { nothing, text, numbers, date_times };

  std::string name;                 // empty without a header
  std::vector<std::string> labels;  // all that stands above it: its name, its unit, its group
  Content content = Content::nothing;
};

struct CsvLayout {
  char separator = ',';
  std::vector<CsvColumn> columns;
  std::size_t data_offset = 0;  // of the first row of data, in bytes
  std::int64_t data_line = 1;
};

// Throws an InputError that starts with `origin` if `top` holds no table of numbers.
CsvLayout find_layout(std::string_view top, const std::string& origin);

// For a table whose header is known to have this name among its cells.
CsvLayout find_layout_by_name(std::string_view top, std::string_view name,
                              const std::string& origin);

}  // namespace skewlab
