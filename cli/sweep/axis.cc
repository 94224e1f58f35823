#include "cli/sweep/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "common/text/errors.h"
#include "common/text/units.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

// Leaves alone what stands inside brackets, braces or quotes.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      i += quote == '"' && c == '\\' ? 1 : 0;
      quote = c == quote ? '\0' : quote;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '[' || c == '{' || c == ']' || c == '}') {
      depth += c == '[' || c == '{' ? 1 : -1;
    } else if (c == separator && depth == 0) {
      parts.push_back(strip_blanks(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  parts.push_back(strip_blanks(text.substr(start)));
  return parts;
}

// Spreadsheets evaluate a cell that starts with one of these signs. A negative number with its unit
// can do no harm, and anything else means the same to YAML in single quotes.
std::string safe_in_spreadsheets(std::string_view value) {
  const auto quantity = split_quantity(value);
  const auto is_unit_letter = [](unsigned char c) {
    return std::isalpha(c) != 0 || c == '%' || c == '/' || c > 127;
  };
  if (value.find_first_of("=+-@") != 0 ||
      (quantity && std::ranges::all_of(quantity->unit, is_unit_letter))) {
    return std::string(value);
  }
  std::string quoted = "'";
  for (const char c : value) {
    quoted.append(c == '\'' ? 2 : 1, c);
  }
  return quoted + "'";
}

// FROM, TO and STEP as whole multiples of 10^-decimals of one unit.
struct DecimalRange {
  std::array<std::int64_t, 3> numbers{};
  int decimals = 0;
  std::string_view unit;
};

DecimalRange range_of_durations(const std::vector<std::string_view>& parts, Duration step_unit) {
  constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
  DecimalRange range;
  std::ranges::transform(parts, range.numbers.begin(),
                         [](std::string_view part) { return parse_duration(part).count(); });
  for (auto length = step_unit.count(); length > 1 && range.decimals < 9; length /= 1000) {
    range.decimals += 3;
  }
  range.unit = units.at(range.decimals / 3);
  return range;
}

DecimalRange range_of_numbers(const std::array<Quantity, 3>& quantities) {
  DecimalRange range{.unit = quantities[2].unit};
  for (const Quantity& each : quantities) {
    if (!same_word(each.unit, range.unit) && (each.number != 0 || !each.unit.empty())) {
      throw InputError("expected the same unit on FROM, TO and STEP");
    }
  }
  constexpr int most_decimals = 40;
  for (long double scale = 1; range.decimals <= most_decimals; ++range.decimals, scale *= 10) {
    const auto scaled = [scale](const Quantity& each) { return std::round(each.number * scale); };
    const auto is_exact = [&](const Quantity& each) {
      return std::abs(scaled(each)) < 4e18L &&
             static_cast<double>(scaled(each) / scale) == each.number;
    };
    if (std::ranges::all_of(quantities, is_exact)) {
      std::ranges::transform(quantities, range.numbers.begin(),
                             [&](const Quantity& each) { return std::llround(scaled(each)); });
      return range;
    }
  }
  throw InputError("expected a range whose values fit in 18 digits");
}

DecimalRange read_range(const std::vector<std::string_view>& parts) {
  std::array<Quantity, 3> quantities;
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    const auto quantity = parts.size() == 3 ? split_quantity(parts[i]) : std::nullopt;
    if (!quantity) {
      throw InputError("expected a range as FROM:TO:STEP, such as 0:700ms:100ms");
    }
    quantities.at(i) = *quantity;
  }
  if (quantities[2].number == 0) {
    throw InputError("expected a STEP other than zero");
  }
  const auto step_unit = time_unit(quantities[2].unit);
  return step_unit ? range_of_durations(parts, *step_unit) : range_of_numbers(quantities);
}

std::int64_t count_range(std::int64_t from, std::int64_t to, std::int64_t step) {
  if (step == 0 || (to != from && (to > from) != (step > 0))) {
    throw InputError("expected a STEP that leads from FROM to TO, as in FROM:TO:STEP");
  }
  const std::int64_t count = (to - from) / step + 1;
  // MATLAB's order, FROM:STEP:TO, would otherwise pass for a range of one value.
  if (count == 1 && (to != from || (to != 0 && (step - from) / to > 0))) {
    throw InputError("the range has one value; expected FROM:TO:STEP, with the step last");
  }
  return count;
}

std::string decimal_text(std::int64_t number, int decimals) {
  std::string digits = fmt::format("{:0{}}", std::abs(number), decimals + 1);
  digits.insert(digits.size() - decimals, 1, '.');
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) {
    digits.pop_back();
  }
  return number < 0 ? "-" + digits : digits;
}

}  // namespace

Axis::Stretch Axis::read_stretch(std::string_view item) {
  if (item.empty()) {
    throw InputError("expected a value on each side of every comma");
  }
  const std::vector<std::string_view> parts = split_outside_brackets(item, ':');
  if (parts.size() == 1) {
    return {.text = std::string(item)};
  }
  const DecimalRange range = read_range(parts);
  const auto [from, to, step] = range.numbers;
  return {std::string(range.unit), count_range(from, to, step), from, step, range.decimals};
}

Axis::Axis(std::string_view assignment) try {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos || strip_blanks(assignment.substr(equals + 1)).empty()) {
    throw InputError("expected KEY=A,B,C or KEY=FROM:TO:STEP");
  }
  if (strip_blanks(assignment).find_first_of("\r\n") != std::string_view::npos) {
    throw InputError("expected values on one line");
  }
  key_ = strip_blanks(assignment.substr(0, equals));
  for (const std::string_view item : split_outside_brackets(assignment.substr(equals + 1), ',')) {
    Stretch& stretch = stretches_.emplace_back(read_stretch(item));
    stretch.position = size_;
    size_ += stretch.count;
    if (size_ > most_combinations) {
      throw InputError(fmt::format("past the limit of {} values", most_combinations));
    }
  }
} catch (const InputError& error) {
  throw InputError(fmt::format("--vary {}: {}", in_quotes(assignment), error.what()));
}

std::string Axis::value(std::int64_t index) const {
  const Stretch& stretch = *--std::ranges::upper_bound(stretches_, index, {}, &Stretch::position);
  const std::int64_t number = stretch.from + (index - stretch.position) * stretch.step;
  return safe_in_spreadsheets((stretch.step == 0 ? "" : decimal_text(number, stretch.decimals)) +
                              stretch.text);
}

std::vector<std::int64_t> Axis::ends() const {
  std::vector<std::int64_t> positions;
  for (const Stretch& stretch : stretches_) {
    positions.push_back(stretch.position);
    if (stretch.count > 1) {
      positions.push_back(stretch.position + stretch.count - 1);
    }
  }
  return positions;
}

}  // namespace skewlab
