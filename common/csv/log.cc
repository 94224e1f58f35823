#include "common/csv/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/csv/cells.h"
#include "common/csv/columns.h"
#include "common/csv/decimal_marks.h"
#include "common/csv/sampling.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

std::size_t choose_time_column(const CsvReader& reader, const LogSelection& selection) {
  if (!selection.time_column) {
    return default_time_column(reader);
  }
  const std::vector<std::size_t> found = find_columns(reader, *selection.time_column);
  if (found.size() != 1) {
    throw InputError(fmt::format("{}: the time must be one column, but {} is {}", reader.origin(),
                                 in_quotes(*selection.time_column), found.size()));
  }
  return found.front();
}

// Every column of numbers besides the time and those that are `spoken_for`.
void choose_default_columns(const CsvReader& reader, std::span<const std::size_t> spoken_for,
                            Log& log) {
  using Content = CsvColumn::Content;
  const std::vector<CsvColumn>& columns = reader.columns();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool named = !columns[i].name.empty();
    // pandas and R put the rows' numbers first, with no name.
    const bool row_numbers = i == 0 && !named && !columns[log.time_column].name.empty();
    if (i == log.time_column || row_numbers || std::ranges::count(spoken_for, i) > 0 ||
        (columns[i].content == Content::nothing && !named)) {
      continue;
    }
    if (columns[i].content == Content::text || columns[i].content == Content::date_times) {
      log.warnings.push_back(fmt::format("{}: {} does not hold numbers, and is not used",
                                         reader.origin(), reader.describe(i)));
    } else {
      log.columns.push_back(i);
    }
  }
}

void check_columns(const CsvReader& reader, const Log& log, std::vector<bool>& taken) {
  if (log.columns.empty()) {
    throw InputError(fmt::format("{} has no column of numbers left to use. Its columns are {}",
                                 reader.origin(), list_columns(reader)));
  }
  for (const std::size_t column : log.columns) {
    if (taken[column] || column == log.time_column) {
      throw InputError(
          fmt::format("{}: {} is {}", reader.origin(), reader.describe(column),
                      taken[column] ? "chosen twice" : "the time, and cannot be a value too"));
    }
    taken[column] = true;
  }
}

// Logs with their columns chosen, and no samples yet.
std::vector<Log> choose_columns(const CsvReader& reader, std::span<const LogSelection> selections) {
  std::vector<Log> logs(selections.size());
  std::vector<std::size_t> spoken_for;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    Log& log = logs[i];
    log.origin = reader.origin();
    log.time_column = choose_time_column(reader, selections[i]);
    if (selections[i].columns) {
      log.columns = find_columns(reader, *selections[i].columns);
    }
    spoken_for.push_back(log.time_column);
    spoken_for.insert(spoken_for.end(), log.columns.begin(), log.columns.end());
  }
  std::vector<bool> taken(reader.columns().size());
  for (Log& log : logs) {
    if (log.columns.empty()) {
      choose_default_columns(reader, spoken_for, log);
    }
    check_columns(reader, log, taken);
    for (const std::size_t column : log.columns) {
      log.names.push_back(reader.columns()[column].name);
    }
  }
  return logs;
}

// How the numbers of one column have ended lately, to tell whether one has lost its end.
class NumberEndings {
 public:
  void see(std::string_view cell) { recent_.at(seen_++ % recent_.size()) = ending(cell); }

  // It has as many decimals as some row before it, and any exponent that the last one had.
  [[nodiscard]] bool looks_whole(std::string_view cell) const {
    const Ending own = ending(cell);
    const auto no_longer = [&](const Ending& other) { return other.decimals <= own.decimals; };
    return seen_ > 0 && own.exponent >= recent_.at((seen_ - 1) % recent_.size()).exponent &&
           std::any_of(recent_.begin(), recent_.begin() + std::min(seen_, recent_.size()),
                       no_longer);
  }

 private:
  // Lengths in characters, each with the mark or letter that starts it.
  struct Ending {
    std::size_t decimals = 0;
    std::size_t exponent = 0;
  };

  static Ending ending(std::string_view cell) {
    const auto e = std::ranges::find_if(cell, [](char c) { return c == 'e' || c == 'E'; });
    const auto mark = std::find_if(cell.begin(), e, [](char c) { return c == '.' || c == ','; });
    return {static_cast<std::size_t>(e - mark), static_cast<std::size_t>(cell.end() - e)};
  }

  std::array<Ending, 64> recent_{};
  std::size_t seen_ = 0;
};

class LogReader {
 public:
  LogReader(const CsvReader& reader, Log log, std::optional<Duration> time_unit)
      : reader_(reader),
        log_(std::move(log)),
        unit_(time_unit ? time_unit : stated_time_unit(reader.columns()[log_.time_column])),
        last_column_(std::max(log_.time_column, std::ranges::max(log_.columns))) {}

  void read_row() {
    if (reader_.row().ended || admit_unended_row()) {
      add_row();
    }
  }

  Log finish() && {
    marks_.check(reader_);
    if (log_.stamps_ns.empty()) {
      throw InputError(
          fmt::format("{} has no whole sample: {} lacks a value in line {}. To leave a column out, "
                      "choose the others with --state-columns or --input-columns",
                      log_.origin, reader_.describe(gap_column_), gap_line_));
    }
    const Direction direction = direction_of(log_.stamps_ns);
    if (direction == Direction::neither) {
      throw InputError(fmt::format(
          "{}: {} does not advance as a time would. Name the time with --time-column; the columns "
          "are {}",
          log_.origin, reader_.describe(log_.time_column), list_columns(reader_)));
    }
    if (direction == Direction::backward) {
      reverse_rows();
    }
    if (!unit_) {
      refuse_days_or_seconds();
    }
    return std::move(log_);
  }

 private:
  std::optional<std::int64_t> stamp() {
    const std::string_view cell = reader_.cell(log_.time_column);
    if (const auto counted = parse_cell_stamp(cell, unit_.value_or(std::chrono::seconds(1)))) {
      marks_.see(reader_, log_.time_column);
      return counted;
    }
    const auto dated = parse_cell_date_time(cell);
    if (dated || is_missing_cell(cell)) {
      return dated;
    }
    const std::string_view problem =
        parse_cell_number(cell)
            ? "is more than 145 years. If the stamps are in ms, us or ns, say so with --time-unit"
        : std::ranges::count(cell, '/') == 2
            ? "does not show which is the day and which the month. Write dates as 2024-03-01"
            : "is not a time. Expected one such as 12.5 or 2024-03-01T09:30:00.25";
    throw InputError(
        fmt::format("{}: {} {}", reader_.place(log_.time_column), in_quotes(cell), problem));
  }

  // A spreadsheet counts days since 1900, so its dates of this century look like the seconds of a
  // fast logger that has been on for 10 to 20 hours.
  void refuse_days_or_seconds() const {
    const double first_s = to_seconds(Duration(log_.stamps_ns.front()));
    if (first_s > 36'525 && first_s < 73'051 &&
        estimate_spacing(log_.stamps_ns, log_.values).value_or(SampleSpacing{1, 1}).period_s <
            8e-4) {
      throw InputError(
          fmt::format("{}: {} may count seconds, or days as a spreadsheet's dates do. Say which "
                      "with --time-unit s or --time-unit d",
                      log_.origin, reader_.describe(log_.time_column)));
    }
  }

  void add_row() {
    const std::size_t before = log_.values.size();
    if (before + log_.stamps_ns.size() + log_.columns.size() >= most_log_numbers) {
      throw InputError(fmt::format("{}, line {}: a log may have {} million numbers at most",
                                   log_.origin, reader_.row().line, most_log_numbers / 1'000'000));
    }
    const std::optional<std::int64_t> stamp_ns = stamp();
    bool whole = stamp_ns.has_value();
    gap_column_ = whole ? gap_column_ : log_.time_column;
    for (const std::size_t column : log_.columns) {
      if (double value = 0; parse_plain_number(reader_.cell(column), value) && marks_.has_point()) {
        log_.values.push_back(value);
      } else if (const std::optional<double> unusual = reader_.number(column)) {
        marks_.see(reader_, column);
        log_.values.push_back(*unusual);
      } else {
        whole = false;
        gap_column_ = column;
      }
    }
    if (!whole) {
      log_.values.resize(before);
      count_lost();
      return;
    }
    log_.stamps_ns.push_back(*stamp_ns);
    if (reader_.near_end()) {
      endings_.see(reader_.cell(last_column_));
    }
    if (log_.stamps_ns.size() == rows_to_measure) {
      make_room();
    }
  }

  // Growing by doubling would touch twice the memory, which takes a quarter of the reading time.
  void make_room() {
    const std::size_t left = reader_.bytes_left();
    if (left < bytes_at_start_) {
      const std::size_t rows =
          std::min(bytes_at_start_ / (bytes_at_start_ - left) * rows_to_measure * 5 / 4,
                   most_log_numbers / (log_.columns.size() + 1));
      log_.stamps_ns.reserve(rows);
      log_.values.reserve(rows * log_.columns.size());
    }
  }

  void reverse_rows() {
    std::ranges::reverse(log_.stamps_ns);
    std::ranges::reverse(log_.values);
    const auto width = std::ssize(log_.columns);
    for (auto row = log_.values.begin(); row != log_.values.end(); row += width) {
      std::reverse(row, row + width);
    }
  }

  void count_lost() {
    ++log_.lost;
    gap_line_ = reader_.row().line;
  }

  // A file may lack its last line end because an editor left it out, or because the logger died in
  // the middle of a number.
  bool admit_unended_row() {
    const CsvRow& row = reader_.row();
    const std::size_t whole_cells = row.cells.size() - (row.open_ended ? 1 : 0);
    if (whole_cells > last_column_) {
      return true;
    }
    const std::string_view last = row.cells.back();
    const bool admitted = whole_cells == last_column_ && row.open_ended &&
                          (parse_cell_number(last) || parse_cell_date_time(last)) &&
                          endings_.looks_whole(last);
    if (!admitted) {
      log_.warnings.push_back(fmt::format(
          "{}, line {}: the file stops at {}; the row looks cut short, and counts as lost",
          log_.origin, row.line, in_quotes(last)));
      gap_column_ = last_column_;
      count_lost();
    }
    return admitted;
  }

  static constexpr std::size_t rows_to_measure = 1024;

  const CsvReader& reader_;
  std::size_t bytes_at_start_ = reader_.bytes_left();
  Log log_;
  std::optional<Duration> unit_;
  std::size_t last_column_ = 0;  // the rightmost that is read
  DecimalMarks marks_;
  NumberEndings endings_;
  // The latest missing value.
  std::size_t gap_column_ = 0;
  std::int64_t gap_line_ = 0;
};

}  // namespace

std::vector<Log> read_logs(CsvReader& reader, std::span<const LogSelection> selections) {
  std::vector<Log> logs = choose_columns(reader, selections);
  std::vector<LogReader> readers;
  readers.reserve(logs.size());
  for (std::size_t i = 0; i < logs.size(); ++i) {
    readers.emplace_back(reader, std::move(logs[i]), selections[i].time_unit);
  }
  while (reader.next()) {
    for (LogReader& each : readers) {
      each.read_row();
    }
  }
  for (std::size_t i = 0; i < logs.size(); ++i) {
    logs[i] = std::move(readers[i]).finish();
  }
  return logs;
}

}  // namespace skewlab
