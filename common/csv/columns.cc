#include "common/csv/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "common/text/errors.h"
#include "common/text/units.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

// "Time [ms]" and "timeMs" each give two words.
std::vector<std::string> words_of(std::string_view label) {
  std::vector<std::string> words;
  bool in_word = false;
  char previous = ' ';
  for (const char c : label) {
    const bool upper = c >= 'A' && c <= 'Z';
    const bool letter = upper || (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
    if (letter && (!in_word || (upper && previous >= 'a' && previous <= 'z'))) {
      words.emplace_back();
    }
    if (letter) {
      words.back() += c;
    }
    in_word = letter;
    previous = c;
  }
  return words;
}

// The columns that `name` fits best: exactly, then in any case, then without the label's unit.
std::vector<std::size_t> columns_named(const CsvReader& reader, std::string_view name) {
  const auto distance = [&](std::string_view label) {
    const std::string_view bare = strip_blanks(label.substr(0, label.find_first_of("([")));
    const std::array fits{label == name, same_word(label, name), bare == name,
                          same_word(bare, name)};
    return std::ranges::find(fits, true) - fits.begin();
  };
  std::vector<std::size_t> found;
  for (std::ptrdiff_t wanted = 0; wanted < 4 && found.empty(); ++wanted) {
    for (std::size_t i = 0; i < reader.columns().size(); ++i) {
      if (std::ranges::count(reader.columns()[i].labels, wanted, distance) > 0) {
        found.push_back(i);
      }
    }
  }
  return found;
}

std::optional<std::size_t> column_number(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

void add_columns(const CsvReader& reader, std::string_view item, std::vector<std::size_t>& chosen) {
  const std::size_t dash = item.find_first_of("-:");
  const auto first = column_number(item.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : column_number(item.substr(dash + 1));
  const bool numbered = first && last;
  if (numbered && *first >= 1 && *first <= *last && *last <= reader.columns().size()) {
    for (std::size_t number = *first; number <= *last; ++number) {
      chosen.push_back(number - 1);
    }
    return;
  }
  const auto found = numbered ? std::vector<std::size_t>() : columns_named(reader, item);
  if (found.size() != 1) {
    throw InputError(fmt::format("{} has {} {}. Its columns are {}", reader.origin(),
                                 found.empty() ? "no column" : "several columns named",
                                 numbered ? std::string(item) : in_quotes(item),
                                 list_columns(reader)));
  }
  chosen.push_back(found.front());
}

bool names_time(const CsvColumn& column) {
  constexpr std::array<std::string_view, 4> names{"time", "stamp", "timestamp", "datetime"};
  return std::ranges::any_of(column.labels, [&](const std::string& label) {
    const std::vector<std::string> words = words_of(label);
    // "T" with no unit of time is more often a temperature, and so is "t1".
    const bool is_t =
        label == "t" || (words.size() == 2 && same_word(words[0], "t") && time_unit(words[1]));
    return is_t || (!words.empty() && std::ranges::any_of(names, [&](auto name) {
             return same_word(name, words.front());
           }));
  });
}

}  // namespace

std::vector<std::size_t> find_columns(const CsvReader& reader, std::string_view list) {
  // A name may itself hold a comma.
  if (list.find(',') != std::string_view::npos) {
    if (std::vector<std::size_t> whole = columns_named(reader, list); whole.size() == 1) {
      return whole;
    }
  }
  std::vector<std::size_t> chosen;
  for (std::size_t from = 0; from <= list.size();) {
    const std::size_t comma = std::min(list.find(',', from), list.size());
    add_columns(reader, strip_blanks(list.substr(from, comma - from)), chosen);
    from = comma + 1;
  }
  return chosen;
}

std::size_t default_time_column(const CsvReader& reader) {
  const std::vector<CsvColumn>& columns = reader.columns();
  auto found = std::ranges::find_if(columns, names_time);
  if (found == columns.end()) {
    found = std::ranges::find(columns, CsvColumn::Content::date_times, &CsvColumn::content);
  }
  return found == columns.end() ? 0 : static_cast<std::size_t>(found - columns.begin());
}

std::optional<Duration> stated_time_unit(const CsvColumn& column) {
  for (const std::string& label : column.labels) {
    for (const std::string& word : words_of(label)) {
      if (const std::optional<Duration> unit = time_unit(word)) {
        return unit;
      }
    }
  }
  return std::nullopt;
}

std::string list_columns(const CsvReader& reader) {
  constexpr std::size_t most_listed = 24;
  const std::vector<CsvColumn>& columns = reader.columns();
  if (std::ranges::all_of(columns, &std::string::empty, &CsvColumn::name)) {
    return fmt::format("1 to {}, with no names", columns.size());
  }
  std::string list;
  for (std::size_t i = 0; i < std::min(columns.size(), most_listed); ++i) {
    list += fmt::format("{}{} {}", i > 0 ? ", " : "", i + 1, in_quotes(columns[i].name));
  }
  return columns.size() > most_listed ? fmt::format("{} and so on to {}", list, columns.size())
                                      : list;
}

}  // namespace skewlab
