#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/reports/run_digests.h"
#include "cli/reports/thinned.h"
#include "common/csv/csv_reader.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

constexpr Index most_channels = 8;  // of each kind: as many as a plot has colours
constexpr std::size_t most_stretches = 4000;

struct Reading {
  double time_s = 0;
  double value = 0;
};

struct Extremes {
  Reading low;
  Reading high;
};

struct SignalStretch {
  double first_s = 0;
  double last_s = 0;
  std::vector<Extremes> channels;

  void absorb(SignalStretch&& later) {
    last_s = later.last_s;
    for (std::size_t i = 0; i < channels.size(); ++i) {
      channels[i].low =
          std::ranges::min(channels[i].low, later.channels[i].low, {}, &Reading::value);
      channels[i].high =
          std::ranges::max(channels[i].high, later.channels[i].high, {}, &Reading::value);
    }
  }

  // A row with each channel's earlier extreme and, unless it is a single sample, one with the
  // later.
  void add_to(Json& rows) const {
    Json first = Json::array({first_s});
    Json last = Json::array({last_s});
    for (const auto& [low, high] : channels) {
      const bool rises = low.time_s < high.time_s;
      first.push_back(rises ? low.value : high.value);
      last.push_back(rises ? high.value : low.value);
    }
    rows.push_back(std::move(first));
    if (last_s > first_s) {
      rows.push_back(std::move(last));
    }
  }
};

}  // namespace

Json signal_digest(const std::filesystem::path& truth, Index states, Index inputs) {
  std::ifstream file = open_input(truth);
  CsvReader reader(file, truth, "time_s");
  if (std::ssize(reader.columns()) < 1 + states + inputs) {
    throw InputError(
        fmt::format("{} has {} columns, but the run has a time, {} states and {} inputs",
                    reader.origin(), reader.columns().size(), states, inputs));
  }
  std::vector<std::size_t> columns;
  for (const auto& [first, count] : {std::pair{Index{1}, states}, {1 + states, inputs}}) {
    for (Index i = 0; i < std::min(count, most_channels); ++i) {
      columns.push_back(first + i);
    }
  }
  Thinned<SignalStretch> stretches(most_stretches);
  while (reader.next() && reader.row().ended) {
    const std::optional<double> time_s = reader.number(0);
    SignalStretch sample{time_s.value_or(0), time_s.value_or(0), {}};
    sample.channels.reserve(columns.size());
    for (const std::size_t column : columns) {
      if (const std::optional<double> value = reader.number(column); time_s && value) {
        sample.channels.push_back({{*time_s, *value}, {*time_s, *value}});
      }
    }
    if (sample.channels.size() == columns.size()) {
      stretches.add(std::move(sample));
    }
  }
  Json rows = Json::array();
  for (const SignalStretch& stretch : stretches.items()) {
    stretch.add_to(rows);
  }
  return {{"states", std::min(states, most_channels)},
          {"inputs", std::min(inputs, most_channels)},
          {"stride", stretches.stride()},
          {"rows", std::move(rows)}};
}

}  // namespace skewlab
