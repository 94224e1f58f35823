// Splits text into rows of cells, as RFC 4180 does, but with any line end and separator.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skewlab {

struct CsvRow {
  // Views of the text, without the quotes and spaces around them. A quote inside stays doubled.
  std::vector<std::string_view> cells;
  std::int64_t line = 0;       // where the row starts, from 1
  std::int64_t next_line = 1;  // where the one after it does
  bool comment = false;        // it starts with "# ", which is not part of the first cell
  bool ended = false;          // by a line end
  bool open_ended = false;     // the text stops inside its last cell, which may thus be cut short

  // The number of cells up to the last one that is not empty. It is zero for a blank row.
  [[nodiscard]] std::size_t filled_width() const;
};

// Takes the next row off the front of `text`. With ' ' as the separator, any run of spaces and tabs
// is one. A quote that does not enclose a whole cell is an ordinary character.
void take_row(std::string_view& text, char separator, CsvRow& row);

// A cell with its doubled quotes made single.
std::string cell_text(std::string_view cell);

}  // namespace skewlab
