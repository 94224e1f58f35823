#include "common/csv/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "common/csv/cells.h"
#include "common/csv/row.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

constexpr std::size_t sampled_rows = 400;
constexpr std::size_t sampled_cells = 40'000;
constexpr std::array separators{',', '\t', ';', '|', ' '};

enum class CellKind { missing, text, number, date_time };

CellKind kind_of(std::string_view cell) {
  if (parse_cell_number(cell)) {
    return CellKind::number;
  }
  if (parse_cell_date_time(cell)) {
    return CellKind::date_time;
  }
  return is_missing_cell(cell) ? CellKind::missing : CellKind::text;
}

constexpr bool is_value(CellKind kind) {
  return kind == CellKind::number || kind == CellKind::date_time;
}

struct SampledRow : CsvRow {
  std::size_t offset = 0;
  std::vector<CellKind> kinds;

  [[nodiscard]] bool has_values() const { return !comment && std::ranges::any_of(kinds, is_value); }
};

// The first rows that are not blank.
std::vector<SampledRow> sample_rows(std::string_view top, char separator) {
  std::vector<SampledRow> rows;
  CsvRow row;
  std::size_t cells = 0;
  for (std::string_view rest = top;
       !rest.empty() && rows.size() < sampled_rows && cells < sampled_cells;) {
    const std::size_t offset = top.size() - rest.size();
    take_row(rest, separator, row);
    if (row.filled_width() > 0) {
      SampledRow& added = rows.emplace_back(SampledRow{row, offset, {}});
      std::ranges::transform(row.cells, std::back_inserter(added.kinds), kind_of);
      cells += row.cells.size();
    }
  }
  return rows;
}

// The right separator leaves the largest share of the text as values. "0,1;2,5" is all numbers when
// split at the semicolon, but not at the commas.
double share_of_values(const std::vector<SampledRow>& rows) {
  double values = 0;
  double all = 1;
  for (const SampledRow& row : rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const auto size = static_cast<double>(row.cells[i].size());
      values += row.cells.size() > 1 && is_value(row.kinds[i]) ? size + 1 : 0;
      all += size > 0 ? size + 1 : 0;
    }
  }
  return values / all;
}

std::size_t usual_width(const std::vector<SampledRow>& rows) {
  std::map<std::size_t, int> counts;
  std::size_t usual = 0;
  for (const SampledRow& row : rows) {
    if (row.has_values() && row.cells.size() > 1 && ++counts[row.cells.size()] >= counts[usual]) {
      usual = row.cells.size();
    }
  }
  return usual;
}

// The columns that are mostly values, in the rows that have any.
std::vector<std::size_t> value_columns(const std::vector<SampledRow>& rows, std::size_t width) {
  std::vector<int> lead(width, 0);
  for (const SampledRow& row : rows) {
    if (row.has_values() && row.cells.size() == width) {
      for (std::size_t i = 0; i < width; ++i) {
        lead[i] += is_value(row.kinds[i]) ? 1 : row.kinds[i] == CellKind::text ? -1 : 0;
      }
    }
  }
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < width; ++i) {
    if (lead[i] > 0) {
      columns.push_back(i);
    }
  }
  return columns;
}

// pandas names columns 0, 1, 2 and so on by default. Where all of a row is like that, it is data
// only if the next two rows carry on from its stamp of zero.
bool names_columns_by_number(std::span<const SampledRow> rows) {
  const SampledRow& row = rows.front();
  const std::size_t first = is_value(row.kinds.front()) ? 0 : 1;
  for (std::size_t i = first; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i - first)) {
      return false;
    }
  }
  if (first > 0 || rows.size() < 3) {
    return first > 0 && row.cells.size() > 1;
  }
  const double second = parse_cell_number(rows[1].cells.front()).value_or(0);
  const double third = parse_cell_number(rows[2].cells.front()).value_or(0);
  return second <= 0 || second > 4 * (third - second);
}

class TableTop {
 public:
  TableTop(std::vector<SampledRow> rows, char separator)
      : rows_(std::move(rows)),
        separator_(separator),
        width_(usual_width(rows_)),
        values_(value_columns(rows_, width_)) {}

  [[nodiscard]] bool is_table() const { return !values_.empty(); }

  [[nodiscard]] CsvLayout layout(const std::string& origin) const {
    const std::size_t first = first_data_row();
    CsvLayout layout{separator_, {}, rows_[first].offset, rows_[first].line};
    const std::vector<const SampledRow*> above = label_rows(first);
    const SampledRow* header = most_distinct(above);
    const std::size_t width = std::max(width_, header != nullptr ? header->filled_width() : 0);
    if (width > most_csv_columns) {
      throw InputError(
          fmt::format("{} has {} columns, and the limit is {}", origin, width, most_csv_columns));
    }
    if (header != nullptr && header->cells.size() <= values_.back()) {
      throw InputError(fmt::format(
          "{}, line {}: the header has {} cells, but the rows below it have {}{}", origin,
          header->line, header->cells.size(), values_.back() + 1,
          separator_ == ',' ? "; with decimal commas, separate the cells by semicolons" : ""));
    }
    layout.columns.resize(width);
    for (std::size_t i = 0; i < width; ++i) {
      CsvColumn& column = layout.columns[i];
      column.content = content(i, first);
      for (const SampledRow* row : above) {
        if (i < row->cells.size() && !row->cells[i].empty()) {
          column.labels.push_back(cell_text(row->cells[i]));
          column.name = row == header ? column.labels.back() : column.name;
        }
      }
    }
    return layout;
  }

 private:
  // How many of the value columns hold a value in this row.
  [[nodiscard]] std::size_t values_in(const SampledRow& row) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        values_, [&](std::size_t i) { return i < row.kinds.size() && is_value(row.kinds[i]); }));
  }

  [[nodiscard]] bool is_label_row(std::size_t index) const {
    const SampledRow& row = rows_[index];
    return (values_in(row) == 0 && std::ranges::count(row.kinds, CellKind::text) > 0) ||
           (index == 0 && names_columns_by_number(rows_));
  }

  // The data start after the last row of labels that comes before the first full row of values.
  // Anything in between is data too, so that a bad first row is reported and not skipped.
  [[nodiscard]] std::size_t first_data_row() const {
    const auto fullness = [&](std::size_t i) {
      return rows_[i].comment || is_label_row(i) ? 0 : values_in(rows_[i]);
    };
    std::size_t fullest = 0;
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      fullest = fullness(i) > fullness(fullest) ? i : fullest;
    }
    std::size_t first = fullest;
    while (first > 0 && !is_label_row(first - 1)) {
      --first;
    }
    // Without a header, a short row such as "Rate,100" is a title.
    const auto is_title = [&](const SampledRow& row) {
      return row.comment || (row.cells.size() < width_ && row.kinds.front() == CellKind::text);
    };
    while (first < fullest && is_title(rows_[first])) {
      ++first;
    }
    return first;
  }

  // The rows of labels that stand directly above the data, from the top. A title is not one.
  [[nodiscard]] std::vector<const SampledRow*> label_rows(std::size_t first) const {
    std::vector<const SampledRow*> above;
    for (std::size_t i = first; i-- > 0;) {
      const SampledRow& row = rows_[i];
      const bool fits = row.cells.size() == width_ || row.filled_width() == values_.back() + 1;
      // Prose splits into any number of cells at spaces, and so may a comment at anything.
      const bool may_be_prose = separator_ == ' ' || row.comment || !above.empty();
      if (is_label_row(i) && row.filled_width() > 1 && (fits || !may_be_prose)) {
        above.insert(above.begin(), &row);
      } else if (!above.empty() && !row.comment) {
        break;
      }
    }
    return above;
  }

  // Names differ from each other more than units or groups do.
  static const SampledRow* most_distinct(const std::vector<const SampledRow*>& rows) {
    const auto found = std::ranges::max_element(rows, {}, [](const SampledRow* row) {
      std::set<std::string_view> names(row->cells.begin(), row->cells.end());
      names.erase("");
      return names.size();
    });
    return found == rows.end() ? nullptr : *found;
  }

  [[nodiscard]] CsvColumn::Content content(std::size_t column, std::size_t first) const {
    using Content = CsvColumn::Content;
    std::map<Content, int> counts{{Content::nothing, 0}};
    for (const SampledRow& row : std::span(rows_).subspan(first)) {
      if (row.comment || column >= row.cells.size() || row.kinds[column] == CellKind::missing) {
        continue;
      }
      const std::string_view cell = row.cells[column];
      const bool starts_word = (cell.front() | 0x20) >= 'a' && (cell.front() | 0x20) <= 'z';
      const bool numeric = !starts_word && std::ranges::any_of(cell, is_digit);
      ++counts[row.kinds[column] == CellKind::date_time ? Content::date_times
               : numeric                                ? Content::numbers
                                                        : Content::text];
    }
    // A tie goes to the later kind, so that a bad cell among numbers is reported.
    return std::max_element(counts.rbegin(), counts.rend(),
                            [](auto a, auto b) { return a.second < b.second; })
        ->first;
  }

  std::vector<SampledRow> rows_;
  char separator_;
  std::size_t width_;
  std::vector<std::size_t> values_;
};

}  // namespace

CsvLayout find_layout(std::string_view top, const std::string& origin) {
  std::vector<SampledRow> best;
  char separator = ',';
  for (const char candidate : separators) {
    std::vector<SampledRow> rows = sample_rows(top, candidate);
    // Spaces split a header's words and the padding of other separators too, so they must do
    // clearly better.
    const double handicap = candidate == ' ' ? 1.1 : 1;
    if (best.empty() || share_of_values(rows) > handicap * share_of_values(best)) {
      best = std::move(rows);
      separator = candidate;
    }
  }
  if (best.empty()) {
    throw InputError(fmt::format("{} is empty", origin));
  }
  const std::string last = in_quotes(best.back().cells.front());
  const std::int64_t last_line = best.back().line;
  const TableTop table(std::move(best), separator);
  if (!table.is_table()) {
    throw InputError(fmt::format(
        "{} has no rows of numbers in two or more columns, up to line {}, which starts with {}",
        origin, last_line, last));
  }
  return table.layout(origin);
}

CsvLayout find_layout_by_name(std::string_view top, std::string_view name,
                              const std::string& origin) {
  for (const char separator : separators) {
    CsvRow row;
    for (std::string_view rest = top; !rest.empty() && row.line < std::int64_t{sampled_rows};) {
      take_row(rest, separator, row);
      if (row.filled_width() > 1 && row.cells.size() <= most_csv_columns &&
          std::ranges::any_of(row.cells, [&](auto cell) { return same_word(cell, name); })) {
        CsvLayout layout{separator, {}, top.size() - rest.size(), row.next_line};
        for (const std::string_view cell : row.cells) {
          layout.columns.push_back({cell_text(cell), {cell_text(cell)}});
        }
        return layout;
      }
    }
  }
  throw InputError(fmt::format(
      "{} has no header with a column {}, so it is not a table of the kind that is needed", origin,
      in_quotes(name)));
}

}  // namespace skewlab
