#include "cli/sweep/rows.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "monitor_node/run_observer.h"

namespace skewlab {
namespace {

constexpr int sweep_format = 1;
constexpr double optimal_within = 0.01;
constexpr std::string_view failed_status = "failed";

// They follow the varied keys.
constexpr auto fixed_columns = std::to_array<std::string_view>(
    {"seed",          "window",       "method",     "status",   "accepted",
     "stable",        "cost_ratio",   "optimal",    "unstable", "spectral_radius",
     "gain_error",    "learning_gap", "iterations", "offset_s", "drift_ppm",
     "true_offset_s", "reason",       "run",        "run_rows", "sweep"});

consteval std::size_t column(std::string_view name) {
  return std::ranges::find(fixed_columns, name) - fixed_columns.begin();
}

// A row is always one line, so that a file can be cut after any line end.
std::string text_cell(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string quoted = "\"";
  for (const char c : text) {
    quoted.append(c == '"' ? 2 : 1, c == '\r' || c == '\n' ? ' ' : c);
  }
  return quoted + '"';
}

std::string leading_cells(const std::vector<std::string>& texts) {
  std::string cells;
  for (const std::string& text : texts) {
    cells.append(text_cell(text)).append(",");
  }
  return cells;
}

std::string number_cell(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::format(FMT_COMPILE("{}"), *number) : "";
}

}  // namespace

std::string sweep_header(const SweepPlan& plan) {
  return fmt::format("{}{}\n", leading_cells(plan.keys()), fmt::join(fixed_columns, ","));
}

std::string sweep_label(const SweepPlan& plan) {
  return fmt::format("v{}-{:016x}", sweep_format, plan.fingerprint());
}

// On any one plant of the box a wrong robust gain can cost less than the right one.
bool RunRows::is_optimal(const ScoredResult& result) const {
  if (!result.truth || !result.truth->stable) {
    return false;
  }
  return scenario_.learner.setup.objective.uncertainty
             ? result.truth->gain_error.value_or(INFINITY) <= optimal_within
             : result.truth->cost_ratio.value_or(INFINITY) <= 1 + optimal_within;
}

void RunRows::add_window(const ScoredWindow& window) {
  for (const ScoredResult& result : window.results) {
    const Learned& learned = result.learned;
    const Truth truth = result.truth.value_or(Truth{});
    const std::optional<Alignment>& alignment = learned.alignment;
    middles_.push_back(fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}", window.index, name(learned.method),
        name(learned.status), learned.accepted, truth.stable, number_cell(truth.cost_ratio),
        is_optimal(result), result.truth && !truth.stable,
        result.truth ? number_cell(truth.spectral_radius) : "", number_cell(truth.gain_error),
        number_cell(truth.learning_gap), learned.iterations.size(),
        alignment ? number_cell(alignment->offset_s) : "",
        alignment ? number_cell(alignment->drift_ppm) : "", number_cell(window.true_offset_s),
        text_cell(learned.reason)));
  }
  next_window_ = window.index + 1;
}

void RunRows::add_failure(std::string_view reason) {
  const auto add = [&](std::string_view method) {
    middles_.push_back(fmt::format("{},{},{},false,false,,false,false,,,,0,,,,{}", next_window_,
                                   method, failed_status, text_cell(reason)));
  };
  for (const Method method : scenario_.learner.methods) {
    add(name(method));
  }
  if (scenario_.learner.methods.empty()) {
    add("");
  }
}

void RunRows::append_to(std::string& text, const std::vector<std::string>& values, std::int64_t run,
                        std::string_view label) const {
  const std::string start = fmt::format("{}{},", leading_cells(values), scenario_.seed);
  const std::string end = fmt::format(",{},{},{}\n", run, middles_.size(), label);
  for (const std::string& middle : middles_) {
    text.append(start).append(middle).append(end);
  }
}

std::optional<RowFacts> read_row_facts(const CsvRow& row, std::size_t keys) {
  if (row.cells.size() != keys + fixed_columns.size()) {
    return std::nullopt;
  }
  const auto cells = std::span(row.cells).subspan(keys);
  bool sound = true;
  const auto truth = [&](std::string_view cell) {
    sound = sound && (cell == "true" || cell == "false");
    return cell == "true";
  };
  const auto whole = [&](std::string_view cell) {
    std::int64_t number = -1;
    std::from_chars(cell.data(), cell.data() + cell.size(), number);
    sound = sound && number >= 0;
    return number;
  };
  RowFacts facts{.method = {},
                 .failed = cells[column("status")] == failed_status,
                 .accepted = truth(cells[column("accepted")]),
                 .stable = truth(cells[column("stable")]),
                 .optimal = truth(cells[column("optimal")]),
                 .unstable = truth(cells[column("unstable")]),
                 .run = whole(cells[column("run")]),
                 .run_rows = whole(cells[column("run_rows")]),
                 .label = cells[column("sweep")]};
  for (const Method method : {Method::naive, Method::aligned}) {
    if (cells[column("method")] == name(method)) {
      facts.method = method;
    }
  }
  return sound ? std::optional(facts) : std::nullopt;
}

}  // namespace skewlab
