#pragma once

#include <string>

#include "common/csv/csv_reader.h"

namespace skewlab {

// Refuses a file in which a comma or a point might separate thousands, so that "1,250" is never
// read as 1.25 by mistake.
class DecimalMarks {
 public:
  // For each cell of the current row that was read as a number.
  void see(const CsvReader& reader, std::size_t column);
  // Once it is true, a number without a comma need not be shown.
  [[nodiscard]] bool has_point() const { return !point_.empty(); }
  // After the last row.
  void check(const CsvReader& reader) const;

 private:
  // The place and text of the first number with each mark.
  std::string point_;
  std::string comma_;
  bool comma_is_decimal_ = false;  // some number has it where thousands could not
};

}  // namespace skewlab
