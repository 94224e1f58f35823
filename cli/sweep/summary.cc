#include "cli/sweep/summary.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "monitor_node/scoring/result_json.h"

namespace skewlab {
namespace {

// Only all is 100.0%, and only none is 0.0%.
double shown_percent(double share) {
  return share > 0 && share < 1 ? std::clamp(100 * share, 0.1, 99.9) : 100 * share;
}

std::string share_cell(const Share& share) {
  return fmt::format("{:5.1f}% ({:.1f} to {:.1f})", shown_percent(share.value),
                     shown_percent(share.low), shown_percent(share.high));
}

Json share_json(const MethodTally& tally, std::int64_t count) {
  const Share share = tally.share(count);
  return {{"rows", count}, {"share", share.value}, {"low", share.low}, {"high", share.high}};
}

}  // namespace

Share wilson_share(double value, double trials) {
  constexpr double z = 1.959963984540054;
  const double weight = z * z / trials;
  const double centre = (value + weight / 2) / (1 + weight);
  const double radius =
      std::sqrt(weight * value * (1 - value) + weight * weight / 4) / (1 + weight);
  return {value, value > 0 ? centre - radius : 0, value < 1 ? centre + radius : 1};
}

// The windows of a run are not independent, so a run is one trial. Runs of unequal length count as
// fewer, by Kish's effective sample size.
Share MethodTally::share(std::int64_t count) const {
  const auto all = static_cast<double>(rows);
  return wilson_share(static_cast<double>(count) / all, all * all / squared_rows);
}

void SweepSummary::add(const RowFacts& row) {
  if (!row.method) {
    return;
  }
  MethodTally& tally = tallies_.at(static_cast<std::size_t>(*row.method));
  tally.rows += 1;
  tally.stable += row.stable ? 1 : 0;
  tally.optimal += row.optimal ? 1 : 0;
  tally.accepted += row.accepted ? 1 : 0;
  tally.unsafe += row.accepted && row.unstable ? 1 : 0;
  tally.failed += row.failed ? 1 : 0;
  tally.rows_of_run = row.run == tally.run ? tally.rows_of_run + 1 : 1;
  tally.run = row.run;
  tally.squared_rows += static_cast<double>(2 * tally.rows_of_run - 1);
}

std::vector<Method> SweepSummary::methods() const {
  std::vector methods{Method::naive, Method::aligned};
  std::erase_if(methods, [this](Method method) { return tally(method).rows == 0; });
  return methods;
}

std::string SweepSummary::table() const {
  constexpr std::string_view line = "{:7} {:>9}  {:22}  {:22}  {:22}  {:>6}  {:>6}\n";
  std::string text =
      fmt::format(line, "method", "rows", "stable", "optimal", "accepted", "unsafe", "failed");
  for (const Method method : methods()) {
    const MethodTally& t = tally(method);
    text += fmt::format(line, name(method), t.rows, share_cell(t.share(t.stable)),
                        share_cell(t.share(t.optimal)), share_cell(t.share(t.accepted)), t.unsafe,
                        t.failed);
  }
  return text + "Brackets hold 95% confidence intervals. Unsafe rows were accepted but unstable.\n";
}

std::string SweepSummary::json(std::int64_t runs, std::int64_t resumed_runs) const {
  Json all = Json::object();
  for (const Method method : methods()) {
    const MethodTally& t = tally(method);
    all[std::string(name(method))] = {{"rows", t.rows},
                                      {"stable", share_json(t, t.stable)},
                                      {"optimal", share_json(t, t.optimal)},
                                      {"accepted", share_json(t, t.accepted)},
                                      {"unsafe", t.unsafe},
                                      {"failed", t.failed}};
  }
  const Json document{
      {"format", result_format}, {"runs", runs}, {"resumed_runs", resumed_runs}, {"methods", all}};
  return document.dump() + '\n';
}

}  // namespace skewlab
