#include "common/csv/decimal_marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/csv/cells.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

bool could_be_thousands(std::string_view number) {
  number.remove_prefix(number.starts_with('-') || number.starts_with('+') ? 1 : 0);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.front() != '0' && number.size() == comma + 4 &&
         std::ranges::all_of(number.substr(comma + 1), is_digit);
}

}  // namespace

void DecimalMarks::see(const CsvReader& reader, std::size_t column) {
  const std::string_view cell = reader.cell(column);
  const auto mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  if (mark == cell.end()) {
    return;
  }
  comma_is_decimal_ = comma_is_decimal_ || (*mark == ',' && !could_be_thousands(cell));
  std::string& first = *mark == '.' ? point_ : comma_;
  if (!first.empty()) {
    return;
  }
  first =
      fmt::format("line {}, {}: {}", reader.row().line, reader.describe(column), in_quotes(cell));
  if (!point_.empty() && !comma_.empty()) {
    throw InputError(
        fmt::format("{}, {} has a comma, but {} has a point. Save the file with one kind of "
                    "decimal mark, and without thousands separators",
                    reader.origin(), comma_, point_));
  }
}

void DecimalMarks::check(const CsvReader& reader) const {
  // Semicolons are the custom where the decimal mark is a comma.
  if (!comma_.empty() && !comma_is_decimal_ && reader.separator() != ';') {
    throw InputError(
        fmt::format("{}, {} may have a decimal comma or a thousands separator. Save the file with "
                    "decimal points, and without thousands separators",
                    reader.origin(), comma_));
  }
}

}  // namespace skewlab
