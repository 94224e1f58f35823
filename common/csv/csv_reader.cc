#include "common/csv/csv_reader.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

constexpr std::size_t buffer_size = 3 * longest_csv_row;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

std::ifstream open_input(const std::string& path) {
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) {
    throw InputError(fmt::format("{} is a folder, and a file is needed", path));
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw InputError(fmt::format("cannot open {}: {}", path, std::strerror(errno)));
  }
  return stream;
}

CsvReader::CsvReader(std::istream& stream, std::string origin, std::string_view known_column)
    : stream_(stream),
      origin_(std::move(origin)),
      buffer_(std::make_unique_for_overwrite<char[]>(buffer_size)),
      unread_(buffer_.get(), 0) {
  refill();
  if (unread_.starts_with(byte_order_mark)) {
    unread_.remove_prefix(byte_order_mark.size());
  }
  if (unread_.substr(0, 64).find('\0') != std::string_view::npos) {
    throw InputError(fmt::format(
        "{} is not plain text. If it is a workbook, compressed or UTF-16, save it as CSV in UTF-8",
        origin_));
  }
  if (unread_.size() > longest_csv_row && unread_.find_first_of("\r\n") > longest_csv_row) {
    next();  // refuses it
  }
  const std::string_view top = unread_.substr(0, longest_csv_row * 2);
  layout_ = known_column.empty() ? find_layout(top, origin_)
                                 : find_layout_by_name(top, known_column, origin_);
  unread_.remove_prefix(layout_.data_offset);
  row_.next_line = layout_.data_line;
}

// Keeps more than a whole row in the buffer until the stream ends.
void CsvReader::refill() {
  if (unread_.size() > longest_csv_row || stream_.eof()) {
    return;
  }
  std::memmove(buffer_.get(), unread_.data(), unread_.size());
  stream_.read(buffer_.get() + unread_.size(),
               static_cast<std::streamsize>(buffer_size - unread_.size()));
  if (stream_.bad()) {
    throw Failure(fmt::format("cannot read {}: {}", origin_, std::strerror(errno)));
  }
  unread_ = {buffer_.get(), unread_.size() + static_cast<std::size_t>(stream_.gcount())};
}

bool CsvReader::next() {
  for (refill(); !unread_.empty(); refill()) {
    const std::size_t before = unread_.size();
    take_row(unread_, layout_.separator, row_);
    if (before - unread_.size() > longest_csv_row) {
      throw InputError(fmt::format("{}, line {}: the row is longer than the limit of 1 MiB",
                                   origin_, row_.line));
    }
    const std::size_t width = row_.filled_width();
    if (width == 0 || row_.comment) {
      continue;
    }
    if (width > columns().size()) {
      throw InputError(
          fmt::format("{}, line {}: the row has {} cells, but the table has {} columns", origin_,
                      row_.line, width, columns().size()));
    }
    return true;
  }
  return false;
}

std::size_t CsvReader::bytes_left() const {
  return unread_.size() + std::max<std::streamsize>(stream_.rdbuf()->in_avail(), 0);
}

void CsvReader::require_missing(std::size_t column) const {
  if (!is_missing_cell(cell(column))) {
    throw InputError(fmt::format("{}: expected a finite number such as -12.5 or 1e-3, but found {}",
                                 place(column), in_quotes(cell(column))));
  }
}

std::string CsvReader::describe(std::size_t column) const {
  const std::string& name = columns().at(column).name;
  return fmt::format("column {}{}", column + 1, name.empty() ? "" : " (" + in_quotes(name) + ")");
}

std::string CsvReader::place(std::size_t column) const {
  return fmt::format("{}, line {}, {}", origin_, row_.line, describe(column));
}

void CsvReader::refuse_short_row(std::size_t column) const {
  throw InputError(fmt::format("{}: the row ends before it, with {}", place(column),
                               in_quotes(row_.cells.back())));
}

}  // namespace skewlab
