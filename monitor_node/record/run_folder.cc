#include "monitor_node/record/run_folder.h"

#include <fmt/format.h>

#include <charconv>

#include "common/scenario/scenario_writer.h"
#include "common/text/errors.h"
#include "monitor_node/record/journal.h"

namespace skewlab {
namespace {

// Enough for a number and the separator after it.
constexpr std::size_t widest_cell = 32;

std::string column_names(char letter, Index count) {
  std::string names;
  for (Index i = 1; i <= count; ++i) {
    names += fmt::format(",{}{}", letter, i);
  }
  return names;
}

// In seconds, exactly, however large the stamp is.
char* write_seconds(char* out, std::int64_t ns) {
  constexpr std::int64_t per_second = 1'000'000'000;
  if (ns < 0) {
    *out++ = '-';
  }
  out = std::to_chars(out, out + widest_cell, std::abs(ns) / per_second).ptr;
  if (const std::int64_t fraction = std::abs(ns) % per_second; fraction != 0) {
    // The leading 1 keeps the fraction's leading zeros, and then gives way to the point.
    char* const point = out;
    out = std::to_chars(out, out + widest_cell, per_second + fraction).ptr;
    *point = '.';
    while (out[-1] == '0') {
      --out;
    }
  }
  return out;
}

}  // namespace

void require_vacant(const std::filesystem::path& path) {
  if (std::filesystem::exists(path) &&
      !(std::filesystem::is_directory(path) && std::filesystem::is_empty(path))) {
    throw InputError(fmt::format(
        "--out: {} already exists and is not an empty folder; choose another, or remove it",
        path.string()));
  }
}

RunFolder::RunFolder(std::filesystem::path path, const Scenario& scenario)
    : path_(std::move(path)), scenario_(scenario) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) {
    throw InputError(fmt::format("--out: cannot make {}: {}", path_.string(), error.message()));
  }
  const Matrix& K = scenario.controller.K;
  const std::string states = column_names('x', K.cols());
  const std::string inputs =
      column_names('u', K.rows()) +
      column_names('w', scenario.controller.probe.gaussian.size() - K.rows());
  for (const auto& [file, header] : {std::pair{"states.csv", "stamp_s" + states},
                                     {"inputs.csv", "stamp_s" + inputs},
                                     {"truth.csv", "time_s" + (states + inputs)}}) {
    LineFile& table = tables_.emplace_back(path_ / file);
    if (table.empty()) {
      table.write(header + "\n");
    }
  }
}

void RunFolder::on_rows(const Rows& rows) {
  const std::size_t width = rows.values.size() / rows.times_ns.size();
  text_.resize(std::max(text_.size(), rows.times_ns.size() * (width + 1) * widest_cell));
  char* out = text_.data();
  const double* value = rows.values.data();
  for (const std::int64_t time : rows.times_ns) {
    out = write_seconds(out, time);
    for (std::size_t column = 0; column < width; ++column) {
      *out++ = ',';
      out = std::to_chars(out, out + widest_cell, *value++).ptr;
    }
    *out++ = '\n';
  }
  tables_.at(static_cast<std::size_t>(rows.table)).write({text_.data(), out});
}

void RunFolder::save_scenario(TrueTime reached) {
  Scenario replay = scenario_;
  if (!replay.duration) {
    const Duration period = replay.plant.sample_period;
    replay.duration = (reached.time_since_epoch() / period + 1) * period;
  }
  replace_file(path_ / "scenario.yaml", [&](LineFile& file) { file.write(scenario_yaml(replay)); });
}

void RunFolder::flush(Journal& journal) {
  journal.file().flush();
  for (LineFile& table : tables_) {
    table.flush();
  }
}

void RunFolder::save(TrueTime reached, Journal& journal, const Totals& totals) {
  flush(journal);
  save_scenario(reached);
  replace_file(path_ / "summary.json", [&](LineFile& file) {
    journal.write_summary(totals, [&](std::string_view text) { file.write(text); });
  });
}

void RunFolder::refresh(TrueTime reached, Journal& journal, const Totals& totals) {
  const auto began = std::chrono::steady_clock::now();
  if (began < next_save_) {
    flush(journal);
    return;
  }
  save(reached, journal, totals);
  const Duration took = std::chrono::steady_clock::now() - began;
  next_save_ = began + std::max<Duration>(std::chrono::milliseconds(500), 50 * took);
}

}  // namespace skewlab
