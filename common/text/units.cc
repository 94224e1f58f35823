#include "common/text/units.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <numbers>

#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;

struct TimeUnitNames {
  Duration length;
  std::array<std::string_view, 7> names;
};

// Both the micro sign and the Greek letter are typed for microseconds.
constexpr std::array<TimeUnitNames, 7> time_unit_names{{
    {1s, {"s", "sec", "secs", "second", "seconds"}},
    {1ms, {"ms", "msec", "millis", "millisecond", "milliseconds"}},
    {1us, {"us", "\u00b5s", "\u03bcs", "usec", "micros", "microsecond", "microseconds"}},
    {1ns, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
    {1min, {"min", "mins", "minute", "minutes"}},
    {1h, {"h", "hr", "hour", "hours"}},
    {24h, {"d", "day", "days"}},
}};

// Returns what follows the number, or nothing if the text does not start with a finite one.
template <typename Real>
std::optional<std::string_view> read_leading_number(std::string_view text, Real& number) {
  text = strip_blanks(text);
  // Numbers that are pasted from a paper have a typographic minus.
  constexpr std::string_view minus = "\u2212";
  const bool negated = text.starts_with(minus);
  const std::size_t sign = negated ? minus.size() : text.starts_with('+') ? 1 : 0;
  text.remove_prefix(sign);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number) || (sign > 0 && text.starts_with('-'))) {
    return std::nullopt;
  }
  number = negated ? -number : number;
  return strip_blanks(text.substr(end - text.data()));
}

[[noreturn]] void refuse_quantity(std::string_view expected, std::string_view text) {
  throw InputError(fmt::format("expected {}, but found {}", expected, in_quotes(text)));
}

bool is_bare_zero(const Quantity& quantity) {
  return quantity.number == 0 && quantity.unit.empty();
}

}  // namespace

std::optional<Quantity> split_quantity(std::string_view text) {
  double number = 0;
  const auto unit = read_leading_number(text, number);
  return unit ? std::optional(Quantity{number, *unit}) : std::nullopt;
}

std::optional<Duration> time_unit(std::string_view unit) {
  for (const TimeUnitNames& known : time_unit_names) {
    for (const std::string_view name : known.names) {
      if (!name.empty() && same_word(name, unit)) {
        return known.length;
      }
    }
  }
  return std::nullopt;
}

double parse_number(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !quantity->unit.empty()) {
    refuse_quantity("a finite number, such as 0.5 or 1e-3", text);
  }
  return quantity->number;
}

Duration parse_duration(std::string_view text, std::optional<Duration> implied_unit) {
  // A double cannot hold Unix time to the nanosecond.
  long double number = 0;
  const auto unit = read_leading_number(text, number);
  if (unit && unit->empty() && number == 0) {
    return {};
  }
  const auto length = !unit ? std::nullopt : unit->empty() ? implied_unit : time_unit(*unit);
  if (!length) {
    refuse_quantity("a duration with its unit (ns, us, ms, s, min or h), such as 100ms", text);
  }
  const long double nanoseconds = number * static_cast<long double>(length->count());
  if (std::abs(nanoseconds) > static_cast<long double>(longest_duration.count())) {
    refuse_quantity("a duration within the limit of " + duration_text(longest_duration), text);
  }
  return Duration(std::llround(nanoseconds));
}

double parse_ppm(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !(is_bare_zero(*quantity) || same_word(quantity->unit, "ppm"))) {
    refuse_quantity("a rate with its unit (ppm), such as 50ppm", text);
  }
  return quantity->number;
}

double parse_frequency(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (quantity && same_word(quantity->unit, "Hz")) {
    return 2 * std::numbers::pi * quantity->number;
  }
  if (!quantity || !(is_bare_zero(*quantity) || same_word(quantity->unit, "rad/s"))) {
    refuse_quantity("a frequency with its unit (Hz or rad/s), such as 2Hz", text);
  }
  return quantity->number;
}

double parse_share(std::string_view text) {
  if (const auto quantity = split_quantity(text)) {
    const bool percent = quantity->unit == "%";
    const double share = percent ? quantity->number / 100 : quantity->number;
    if ((percent || quantity->unit.empty()) && share >= 0 && share <= 1) {
      return share;
    }
  }
  refuse_quantity("a share from 0% to 100%, written as 5% or 0.05", text);
}

std::string duration_text(Duration duration) {
  const Duration size = std::chrono::abs(duration);
  // The first four units are the decimal ones, from the longest down.
  std::size_t chosen = 0;
  while (size > 0ns && size < time_unit_names.at(chosen).length) {
    ++chosen;
  }
  const TimeUnitNames& unit = time_unit_names.at(chosen);
  std::string text = fmt::format("{}{}", duration < 0ns ? "-" : "", size / unit.length);
  if (const Duration rest = size % unit.length; rest > 0ns) {
    text += fmt::format(".{:0{}}", rest.count(), 9 - 3 * chosen);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text.append(unit.names[0]);
}

std::string ppm_text(double ppm) { return fmt::format("{}ppm", ppm); }

std::string frequency_text(double rad_s) { return fmt::format("{}rad/s", rad_s); }

std::string share_text(double share) {
  const std::string percent = fmt::format("{:.12g}", share * 100);
  return parse_number(percent) / 100 == share ? percent + "%" : fmt::format("{}", share);
}

}  // namespace skewlab
