// What the text of one cell means. Numbers take a decimal point or a decimal comma.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/clock/time.h"

namespace skewlab {

// A stamp may be this far from zero, so that the difference of two fits in 64 bits. As Unix time it
// is the year 2115.
inline constexpr std::int64_t largest_stamp_ns = 4'600'000'000'000'000'000;

// Whether all of the text is a finite number as C writes it.
inline bool parse_plain_number(std::string_view text, double& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

// One with a decimal comma or another sign.
std::optional<double> parse_unusual_cell_number(std::string_view cell);

// A finite number.
inline std::optional<double> parse_cell_number(std::string_view cell) {
  double value = 0;
  return parse_plain_number(cell, value) ? value : parse_unusual_cell_number(cell);
}

// A number of `unit`s, rounded to the nanosecond without passing through a double.
std::optional<std::int64_t> parse_cell_stamp(std::string_view cell, Duration unit);

// Nanoseconds of Unix time for an ISO 8601 date and time, which is UTC unless it gives a zone, or
// nanoseconds since midnight for a time of day.
std::optional<std::int64_t> parse_cell_date_time(std::string_view cell);

// Whether the cell is empty, or is one of the words that programs write for a missing value.
bool is_missing_cell(std::string_view cell);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace skewlab
