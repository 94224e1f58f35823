// Reads a table of numbers row by row, in constant memory. Every mistake is an InputError that
// names the file and, where there is one, the line and the column.
#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/csv/cells.h"
#include "common/csv/layout.h"
#include "common/csv/row.h"

namespace skewlab {

inline constexpr std::size_t longest_csv_row = std::size_t{1} << 20;  // bytes

// Opens a file for reading, or throws an InputError that says why it cannot.
std::ifstream open_input(const std::string& path);

class CsvReader {
 public:
  // `origin` stands for the file in messages. With `known_column`, the header is the first row
  // that has this name, and the table need not be mostly numbers.
  CsvReader(std::istream& stream, std::string origin, std::string_view known_column = {});

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] char separator() const { return layout_.separator; }
  [[nodiscard]] const std::vector<CsvColumn>& columns() const { return layout_.columns; }

  // Moves to the next row of data, past blank rows and comments. False at the end.
  bool next();
  // Its cells are valid until the next call of next().
  [[nodiscard]] const CsvRow& row() const { return row_; }

  [[nodiscard]] std::string_view cell(std::size_t column) const {
    if (column >= row_.cells.size()) {
      refuse_short_row(column);
    }
    return row_.cells[column];
  }

  // Nothing for a missing value.
  [[nodiscard]] std::optional<double> number(std::size_t column) const {
    const std::optional<double> value = parse_cell_number(cell(column));
    if (!value) {
      require_missing(column);
    }
    return value;
  }

  // After the current row, as far as the stream can tell.
  [[nodiscard]] std::size_t bytes_left() const;
  // The last few MiB of the stream.
  [[nodiscard]] bool near_end() const { return stream_.eof(); }

  // `column 3 ("x2")`, counted from 1.
  [[nodiscard]] std::string describe(std::size_t column) const;
  // The file, the current line and the column.
  [[nodiscard]] std::string place(std::size_t column) const;

 private:
  void refill();
  void require_missing(std::size_t column) const;
  [[noreturn]] void refuse_short_row(std::size_t column) const;

  std::istream& stream_;
  std::string origin_;
  std::unique_ptr<char[]> buffer_;
  std::string_view unread_;
  CsvLayout layout_;
  CsvRow row_;
};

}  // namespace skewlab
