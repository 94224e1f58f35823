#include "cli/logs/log_pair.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <future>

#include "common/csv/columns.h"
#include "common/csv/sampling.h"
#include "common/scenario/limits.h"
#include "common/text/display.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

// Two periods count as the same within this share, which is more than any clock's drift.
constexpr double period_tolerance = 0.15;

Log read_single_log(const LogSource& source) {
  std::ifstream stream = open_input(source.path);
  CsvReader reader(stream, source.path);
  return std::move(read_logs(reader, {&source.selection, 1}).front());
}

LogPair read_shared_log(const LogSource& states, const LogSource& inputs) {
  std::ifstream stream = open_input(states.path);
  CsvReader reader(stream, states.path);
  if (!states.selection.columns && !inputs.selection.columns) {
    throw InputError(fmt::format(
        "{} has both the states and the inputs, so choose them with --state-columns and "
        "--input-columns. Its columns are {}",
        states.path, list_columns(reader)));
  }
  std::vector<Log> logs = read_logs(reader, std::array{states.selection, inputs.selection});
  const bool one_clock = logs[0].time_column == logs[1].time_column;
  return {std::move(logs[0]), std::move(logs[1]), one_clock};
}

SampleSpacing spacing_of(const Log& log, double fallback_s) {
  return estimate_spacing(log.stamps_ns, log.values)
      .value_or(SampleSpacing{fallback_s, fallback_s});
}

double settle_period(const Log& states, double given_s) {
  if (given_s == 0) {
    // Without two samples there is nothing to learn, whatever the period is.
    return spacing_of(states, 1).period_s;
  }
  // A clock's ticks make a grid of their own, and then the average is the period.
  const SampleSpacing seen = spacing_of(states, given_s);
  const auto differs = [&](double seen_s) {
    return std::abs(seen_s / given_s - 1) > period_tolerance;
  };
  if (differs(seen.period_s) && differs(seen.average_s) && states.stamps_ns.size() > 8) {
    throw InputError(fmt::format(
        "the stamps of {} are {} apart, but plant.sample_period is {}. Correct that, or give the "
        "stamps' unit with --time-unit",
        states.origin, display_seconds(seen.period_s), display_seconds(given_s)));
  }
  return given_s;
}

// Keeps each row that changes the input, and each that comes `least_ns` after the last one kept.
void drop_held_rows(Log& inputs, double least_ns) {
  const std::size_t width = inputs.columns.size();
  const auto row = [&](std::size_t i) {
    return std::span(inputs.values).subspan(i * width, width);
  };
  std::size_t kept = 0;
  for (std::size_t i = 1; i < inputs.stamps_ns.size(); ++i) {
    const auto since_ns = static_cast<double>(inputs.stamps_ns[i] - inputs.stamps_ns[kept]);
    if ((std::abs(since_ns) >= least_ns || !std::ranges::equal(row(i), row(kept))) && ++kept < i) {
      inputs.stamps_ns[kept] = inputs.stamps_ns[i];
      std::ranges::copy(row(i), row(kept).begin());
    }
  }
  inputs.stamps_ns.resize(kept + 1);
  inputs.values.resize((kept + 1) * width);
}

int settle_hold(LogPair& logs, double period_s, int given) {
  const int least = std::max(given, 1);
  const double shortest_s = (1 - period_tolerance) * least * period_s;
  const auto spacing_s = [&] {
    const SampleSpacing seen = spacing_of(logs.inputs, least * period_s);
    return seen.period_s < shortest_s ? seen.average_s : seen.period_s;
  };
  const auto refusal = [&](double seen_s, std::string_view why) {
    return InputError(fmt::format(
        "the inputs of {} are {} apart and the states {}, but {}. If the stamps differ in their "
        "unit, give it with --input-time-unit",
        logs.inputs.origin, display_seconds(seen_s), display_seconds(period_s), why));
  };
  double seen_s = spacing_s();
  if (seen_s < shortest_s) {
    drop_held_rows(logs.inputs, (least * period_s - seen_s / 2) * 1e9);
    seen_s = spacing_s();
  }
  if (seen_s < shortest_s) {
    throw refusal(seen_s, given > 1 ? fmt::format("controller.hold is {}", given)
                                    : "an input must stay the same from one state to the next");
  }
  const double ratio = std::round(seen_s / period_s);
  // The nearest two units, minutes and seconds, are a factor of 60 apart.
  const bool as_many_rows = 10 * logs.inputs.stamps_ns.size() > logs.states.stamps_ns.size();
  if (ratio > limits::hold || (ratio >= 50 * least && as_many_rows)) {
    throw refusal(seen_s, "the two logs must cover about the same time");
  }
  return given > 0 ? given : static_cast<int>(ratio);
}

}  // namespace

LogPair read_log_pair(const LogSource& states, const LogSource& inputs) {
  std::error_code missing;
  if (states.path == inputs.path ||
      std::filesystem::equivalent(states.path, inputs.path, missing)) {
    return read_shared_log(states, inputs);
  }
  std::future<Log> second = std::async(std::launch::async, read_single_log, std::cref(inputs));
  return {read_single_log(states), second.get()};
}

void settle_timing(LogPair& logs, LearningSetup& setup) {
  setup.sample_period_s = settle_period(logs.states, setup.sample_period_s);
  setup.hold = settle_hold(logs, setup.sample_period_s, setup.hold);
}

Series take_series(Log& log) {
  return {std::ssize(log.columns), std::move(log.stamps_ns), std::move(log.values), {}};
}

}  // namespace skewlab
