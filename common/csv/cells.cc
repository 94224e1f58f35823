#include "common/csv/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "common/text/words.h"

namespace skewlab {
namespace {

__extension__ using Wide = unsigned __int128;

// digits × 10^exponent
struct Decimal {
  bool negative = false;
  std::uint64_t digits = 0;
  std::int64_t exponent = 0;
};

// Digits after the 19th are dropped: they are worth less than a nanosecond in any stamp that fits.
std::optional<Decimal> parse_decimal(std::string_view text) {
  constexpr std::uint64_t full = 1'000'000'000'000'000'000;
  Decimal decimal{.negative = text.starts_with('-')};
  std::size_t at = decimal.negative || text.starts_with('+') ? 1 : 0;
  const std::size_t first = at;
  const auto take_digits = [&](bool fraction) {
    for (; at < text.size() && is_digit(text[at]) && decimal.digits < full; ++at) {
      decimal.digits = decimal.digits * 10 + static_cast<std::uint64_t>(text[at] - '0');
      decimal.exponent -= fraction ? 1 : 0;
    }
    for (; at < text.size() && is_digit(text[at]); ++at) {
      decimal.exponent += fraction ? 0 : 1;
    }
  };
  take_digits(false);
  const bool marked = at < text.size() && (text[at] == '.' || text[at] == ',');
  if (marked) {
    ++at;
    take_digits(true);
  }
  if (at - first == (marked ? 1 : 0)) {
    return std::nullopt;
  }
  if (at == text.size()) {
    return decimal;
  }
  if (text[at] != 'e' && text[at] != 'E') {
    return std::nullopt;
  }
  text.remove_prefix(at + 1);
  const bool smaller = text.starts_with('-');
  text.remove_prefix(smaller || text.starts_with('+') ? 1 : 0);
  std::uint16_t exponent = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exponent);
  if (error != std::errc() || end != text.data() + text.size()) {
    return std::nullopt;
  }
  decimal.exponent += smaller ? -exponent : exponent;
  return decimal;
}

// Reads the fixed-width parts of a date or a time from left to right.
struct DateText {
  std::string_view rest;

  bool skip(std::string_view any_of) {
    const bool found = !rest.empty() && any_of.find(rest.front()) != std::string_view::npos;
    rest.remove_prefix(found ? 1 : 0);
    return found;
  }

  bool number(std::size_t width, int most, int& value) {
    if (rest.size() < width || !std::all_of(rest.begin(), rest.begin() + width, is_digit)) {
      return false;
    }
    std::from_chars(rest.data(), rest.data() + width, value);
    rest.remove_prefix(width);
    return value <= most;
  }

  // YYYY-MM-DD or DD.MM.YYYY, and the letter or space after it.
  std::optional<Duration> date() {
    int year = 0;
    int month = 0;
    int day = 0;
    const bool found = rest.find('.') == 2
                           ? number(2, 31, day) && skip(".") && number(2, 12, month) && skip(".") &&
                                 number(4, 2114, year)
                           : number(4, 2114, year) && skip("-/") && number(2, 12, month) &&
                                 skip("-/") && number(2, 31, day);
    if (!found || year < 1900 || !skip("T ")) {
      return std::nullopt;
    }
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok()) {
      return std::nullopt;
    }
    return std::chrono::sys_days(date).time_since_epoch();
  }

  // HH:MM:SS with any fraction.
  std::optional<Duration> time_of_day() {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!((number(2, 23, hour) || (hour == 0 && number(1, 9, hour))) && skip(":") &&
          number(2, 59, minute) && skip(":") && number(2, 60, second))) {
      return std::nullopt;
    }
    Duration time = std::chrono::seconds((hour * 60 + minute) * 60 + second);
    if (rest.starts_with('.') || rest.starts_with(',')) {
      const std::string_view fraction = rest.substr(0, rest.find_first_not_of("0123456789", 1));
      const auto nanoseconds = parse_cell_stamp(fraction, std::chrono::seconds(1));
      if (!nanoseconds) {
        return std::nullopt;
      }
      time += Duration(*nanoseconds);
      rest.remove_prefix(fraction.size());
    }
    return time;
  }

  // How far ahead of UTC: nothing, Z, ±HH, ±HHMM or ±HH:MM, up to the end of the text.
  std::optional<Duration> zone() {
    skip(" ");
    if (rest.empty() || rest == "Z" || rest == "UTC") {
      return Duration(0);
    }
    const int sign = rest.starts_with('-') ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!skip("+-") || !number(2, 23, hours)) {
      return std::nullopt;
    }
    if ((skip(":") || !rest.empty()) && !(number(2, 59, minutes) && rest.empty())) {
      return std::nullopt;
    }
    return std::chrono::minutes(sign * (hours * 60 + minutes));
  }
};

}  // namespace

std::optional<double> parse_unusual_cell_number(std::string_view cell) {
  // Typeset text has a minus sign of its own.
  constexpr std::string_view minus_sign = "\u2212";
  const bool typeset = cell.starts_with(minus_sign);
  const bool plus = cell.starts_with('+');
  cell.remove_prefix(typeset ? minus_sign.size() : plus ? 1 : 0);
  std::array<char, 64> copy{};
  if (cell.size() > copy.size() || cell.ends_with(',') ||
      ((typeset || plus) && cell.starts_with('-'))) {
    return std::nullopt;
  }
  std::ranges::replace_copy(cell, copy.begin(), ',', '.');
  double value = 0;
  if (!parse_plain_number({copy.data(), cell.size()}, value)) {
    return std::nullopt;
  }
  return typeset ? -value : value;
}

std::optional<std::int64_t> parse_cell_stamp(std::string_view cell, Duration unit) {
  const std::optional<Decimal> decimal = parse_decimal(cell);
  if (!decimal) {
    return std::nullopt;
  }
  std::int64_t exponent = decimal->exponent;
  auto factor = static_cast<std::uint64_t>(unit.count());
  // Cancelling the unit's tens first spares most stamps a 128-bit division.
  for (; exponent < 0 && factor % 1000 == 0; exponent += 3) {
    factor /= 1000;
  }
  constexpr auto largest = static_cast<Wide>(largest_stamp_ns);
  Wide size = Wide{decimal->digits} * factor;
  for (; exponent > 0 && size > 0 && size <= largest; --exponent) {
    size *= 10;
  }
  if (exponent < 0) {
    Wide divisor = 1;
    for (; exponent < 0 && divisor <= 2 * size; ++exponent) {
      divisor *= 10;
    }
    size = (size + divisor / 2) / divisor;
  }
  if (size > largest) {
    return std::nullopt;
  }
  return (decimal->negative ? -1 : 1) * static_cast<std::int64_t>(size);
}

std::optional<std::int64_t> parse_cell_date_time(std::string_view cell) {
  DateText text{cell};
  const bool has_date = cell.find(':') > 2;
  const std::optional<Duration> date = has_date ? text.date() : Duration(0);
  const std::optional<Duration> time = date ? text.time_of_day() : std::nullopt;
  const std::optional<Duration> zone = time ? text.zone() : std::nullopt;
  if (!zone) {
    return std::nullopt;
  }
  return (*date + *time - *zone).count();
}

bool is_missing_cell(std::string_view cell) {
  constexpr std::array<std::string_view, 10> words{"",    "nan",  "-nan", "na",   "<na>",
                                                   "n/a", "#n/a", "nat",  "null", "none"};
  return cell.size() <= 4 &&
         std::ranges::any_of(words, [&](auto word) { return same_word(word, cell); });
}

}  // namespace skewlab
