#include "cli/logs/log_results.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/text/display.h"
#include "common/text/words.h"
#include "monitor_node/scoring/result_json.h"

namespace skewlab {
namespace {

Json log_json(const Log& log, const Series& series) {
  Json numbers = Json::array();
  for (const std::size_t column : log.columns) {
    numbers.push_back(column + 1);
  }
  return {{"file", log.origin}, {"time_column", log.time_column + 1}, {"columns", numbers},
          {"names", log.names}, {"samples", series.size()},           {"lost", log.lost}};
}

void print_log(std::string_view role, const Log& log, const Series& series) {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(log.columns.size(), most_named); ++i) {
    names.push_back(log.names[i].empty() ? fmt::format("column {}", log.columns[i] + 1)
                                         : in_quotes(log.names[i]));
  }
  if (log.columns.size() > most_named) {
    names.push_back(fmt::format("and {} more", log.columns.size() - most_named));
  }
  fmt::print("{:8} {}: {} samples, {} lost, of {}\n", role, log.origin, series.size(), log.lost,
             fmt::join(names, ", "));
}

// Whole and in MATLAB's notation, which a scenario takes too.
void print_entries(std::string_view name, const Matrix& matrix) {
  std::vector<std::string> rows;
  for (const auto& row : matrix.rowwise()) {
    rows.push_back(fmt::format("{:.8g}", fmt::join(row.begin(), row.end(), " ")));
  }
  fmt::print("  {:2} = [{}]\n", name, fmt::join(rows, ";\n        "));
}

void print_control_law(const Learned& learned, const Alignment* alignment) {
  const bool shifted = alignment != nullptr && alignment->operating_state.size() > 0;
  fmt::print("\nUse u = {}, from {}:\n", shifted ? "u0 - K (x - x0)" : "-K x",
             name(learned.method));
  print_entries("K", learned.K);
  if (shifted) {
    print_entries("x0", alignment->operating_state.transpose());
    print_entries("u0", alignment->operating_input.transpose());
  }
}

}  // namespace

void print_log_results(const LogResults& results) {
  print_log("states", results.logs.states, results.recording.states);
  print_log("inputs", results.logs.inputs, results.recording.inputs);
  const int hold = results.setup.hold;
  fmt::print("{:8} a state every {}, and an input for {}\n", "timing",
             display_seconds(results.setup.sample_period_s),
             hold == 1 ? "each" : fmt::format("every {}", hold));
  if (const int delay = results.recording.loop_delay.most; delay > 0) {
    fmt::print("{:8} the gate allows for inputs that act {} late\n", "delay",
               display_seconds(delay * results.setup.sample_period_s));
  }
  const Alignment* alignment = nullptr;
  const Learned* best = nullptr;
  for (const Learned& learned : results.learned) {
    fmt::print("{:8} {}\n", name(learned.method), display_result(learned));
    alignment = learned.alignment ? &*learned.alignment : alignment;
    if (learned.accepted && (best == nullptr || learned.method == Method::aligned)) {
      best = &learned;
    }
  }
  if (alignment != nullptr) {
    fmt::print("{:8} a linear model explains {:.2f}% of the change in the state; outliers: {}\n",
               "fit", 100 * alignment->fit, alignment->outliers);
  }
  if (best != nullptr) {
    print_control_law(*best, alignment);
  } else {
    fmt::print("\nNo gain was accepted.\n");
  }
}

void print_log_results_json(const LogResults& results) {
  const DelayRange delay = results.recording.loop_delay;
  Json document{{"format", result_format},
                {"logs",
                 {{"states", log_json(results.logs.states, results.recording.states)},
                  {"inputs", log_json(results.logs.inputs, results.recording.inputs)}}},
                {"sample_period_s", results.setup.sample_period_s},
                {"hold", results.setup.hold},
                {"loop_delay", {delay.least, delay.most}},
                {"results", Json::object()}};
  for (const Learned& learned : results.learned) {
    document["results"][std::string(name(learned.method))] = result_json(learned, std::nullopt);
  }
  fmt::print("{}\n", document.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace skewlab
