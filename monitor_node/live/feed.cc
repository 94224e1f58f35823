#include "monitor_node/live/feed.h"

#include <fmt/format.h>

#include <random>

#include "monitor_node/record/journal.h"

namespace skewlab {
namespace {

constexpr std::int64_t kept_values = 6000;

}  // namespace

std::int64_t Feed::thinning(const Scenario& scenario) {
  constexpr double rows_per_real_second = 100;
  return std::max<std::int64_t>(
      1, std::llround(scenario.speed / to_seconds(scenario.plant.sample_period) /
                      rows_per_real_second));
}

Feed::Feed(const Scenario& scenario)
    : id_(fmt::format("{:08x}", std::random_device()())),
      spacing_(thinning(scenario) * scenario.plant.sample_period -
               scenario.plant.sample_period / 2) {}

void Feed::add_event(std::string_view line) {
  if (is_event(line, "start")) {
    start_ = line;
  } else if (is_event(line, "window")) {
    latest_window_ = line;
  } else if (is_event(line, "deployment") || is_event(line, "fallback")) {
    latest_gain_ = line;
  }
  events_.add(std::string(line));
}

void Feed::on_rows(const Rows& rows) {
  if (rows.table != Table::truth) {
    return;
  }
  const std::size_t width = rows.values.size() / rows.times_ns.size();
  for (std::size_t row = 0; row < rows.times_ns.size(); ++row) {
    const std::span values = std::span(rows.values).subspan(row * width, width);
    if (const std::int64_t time = rows.times_ns[row];
        time >= next_sample_ns_ &&
        std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      next_sample_ns_ = time + spacing_.count();
      samples_.add(fmt::format("[{},{:.6g}]", to_seconds(Duration(time)), fmt::join(values, ",")));
    }
  }
}

std::string Feed::since(std::int64_t event, std::int64_t sample) const {
  std::string json = fmt::format(R"({{"run":"{}","start":{},)", id_, start_);
  events_.append(json, "events", event, 1000);
  json += ',';
  samples_.append(json, "samples", sample, kept_values);
  return json + '}';
}

void Feed::Backlog::add(std::string value) {
  constexpr std::size_t kept_bytes = std::size_t{16} << 20;
  for (; std::ssize(values_) == kept_values || bytes_ > kept_bytes; ++first_) {
    bytes_ -= values_.front().size();
    values_.pop_front();
  }
  bytes_ += values_.emplace_back(std::move(value)).size();
}

void Feed::Backlog::append(std::string& json, std::string_view name, std::int64_t from,
                           std::int64_t most) const {
  const std::int64_t begin = std::clamp(from, first_, first_ + std::ssize(values_)) - first_;
  const std::int64_t end = std::min(begin + most, std::ssize(values_));
  fmt::format_to(std::back_inserter(json), R"("{0}":[{1}],"next_{0}":{2})", name,
                 fmt::join(values_.begin() + begin, values_.begin() + end, ","), first_ + end);
}

}  // namespace skewlab
