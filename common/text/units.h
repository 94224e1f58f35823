// Numbers with units, as people type them. Writing a value and reading it back is exact.
// A parser throws an InputError that says what it expected and what it found. Units may be in any
// letter case and may follow a space, and zero needs none.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/clock/time.h"

namespace skewlab {

// About 126 years, so that the difference of any two durations still fits in one.
inline constexpr Duration longest_duration = std::chrono::seconds(4'000'000'000);

struct Quantity {
  double number = 0;
  std::string_view unit;  // whatever follows the number; may be empty
};

// Nothing unless the text starts with a finite number.
std::optional<Quantity> split_quantity(std::string_view text);

// The length of a unit of time, such as "ms" or "seconds".
std::optional<Duration> time_unit(std::string_view unit);

double parse_number(std::string_view text);
// Rounded to the nanosecond. With `implied_unit`, a bare number counts in that unit.
Duration parse_duration(std::string_view text, std::optional<Duration> implied_unit = {});
double parse_ppm(std::string_view text);
// "2Hz" or "10rad/s", in rad/s.
double parse_frequency(std::string_view text);
// "5%" or "0.05", from 0 to 1.
double parse_share(std::string_view text);

std::string duration_text(Duration duration);
std::string ppm_text(double ppm);
std::string frequency_text(double rad_s);
std::string share_text(double share);

}  // namespace skewlab
