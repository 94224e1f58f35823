#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/live/injection_command.h"
#include "common/text/display.h"

namespace skewlab {
namespace {

std::string word_of(const Json& text) { return text.get<std::string>(); }

std::string display_gain(const Json& rows) {
  Matrix K(rows.size(), rows.at(0).size());
  for (Index row = 0; row < K.rows(); ++row) {
    for (Index column = 0; column < K.cols(); ++column) {
      K(row, column) = rows[row][column];
    }
  }
  return "K = " + display_matrix(K);
}

void print_clocks(const Json& status) {
  constexpr std::string_view row = "{:<20}{:<11}{:>13}{:>14}{:>18}\n";
  const auto offset = [](const Json& s) { return s.is_null() ? "-" : display_seconds(s, true); };
  const auto drift = [](const Json& ppm) {
    return ppm.is_null() ? "-" : fmt::format("{:+.1f} ppm", ppm.get<double>());
  };
  fmt::print(row, "clock", "node", "offset", "drift", "missed deadlines");
  for (const auto& [name, node] : status["nodes"].items()) {
    const Json& clock = status["clocks"][name];
    fmt::print(row, name, node["connected"] ? "connected" : "away", offset(clock["offset_s"]),
               drift(clock["drift_ppm"]), node["missed_deadlines"].dump());
  }
  constexpr std::string_view relative = "{:<20}{:<11}{:>13}{:>14}\n";
  const Json& estimate = status["estimate"];
  fmt::print(relative, "controller - plant", "true", offset(estimate["true_offset_s"]),
             drift(estimate["true_drift_ppm"]));
  fmt::print(relative, "", "estimated", offset(estimate["offset_s"]), drift(estimate["drift_ppm"]));
}

void print_links(const Json& status) {
  constexpr std::string_view row = "{:<20}{:>10}{:>8}{:>8}{:>10}{:>11}  {}\n";
  fmt::print(row, "link", "sent", "lost", "late", "repeated", "malformed", "settings");
  for (const auto& [name, link] : status["links"].items()) {
    if (!name.starts_with("learner") || link["malformed"] != 0 || describe_link(link) != "up") {
      fmt::print(row, name, link["sent"].dump(), link["lost"].dump(), link["late"].dump(),
                 link["repeated"].dump(), link["malformed"].dump(), describe_link(link));
    }
  }
  if (status["stray_packets"] != 0) {
    fmt::print("{} malformed packets belonged to no link\n", status["stray_packets"].dump());
  }
}

void print_results(const Json& status) {
  const Json& window = status["latest"];
  if (window.is_null()) {
    fmt::print("no window has closed yet\n");
    return;
  }
  fmt::print("window {}, from {:g} s to {:g} s\n", window["index"].dump(),
             window["start_s"].get<double>(), window["end_s"].get<double>());
  for (const auto& [method, result] : window["results"].items()) {
    std::string line =
        result["K"].is_null() ? word_of(result["status"]) : display_gain(result["K"]);
    if (const Json& truth = result["truth"]; !truth.is_null()) {
      line += truth["stable"] ? ", stable" : ", UNSTABLE";
      if (!truth["cost_ratio"].is_null()) {
        line += fmt::format(", {:.4f} times the optimal cost", truth["cost_ratio"].get<double>());
      }
    }
    fmt::print("  {:<8}{}\n  {:<8}{}: {}\n", method, line, "",
               result["accepted"] ? "accepted" : "rejected", word_of(result["reason"]));
  }
  if (const Json& gain = status["deployed"]; gain.is_null() || gain["method"].is_null()) {
    fmt::print("in force: the behaviour gain\n");
  } else {
    fmt::print("in force: window {}'s {} gain, {}\n", gain["window"].dump(),
               word_of(gain["method"]), display_gain(gain["K"]));
  }
}

int show_status(bool json) {
  const Json status = ask_monitor("/api/status");
  if (json) {
    fmt::print("{}\n", json_text(status));
    return 0;
  }
  fmt::print("{}: {}, {:.1f} s, {} steps\n", word_of(status["name"]),
             status["running"]       ? "running"
             : status["time_s"] == 0 ? "waiting for its nodes"
                                     : "stopping",
             status["time_s"].get<double>(), status["steps"].dump());
  for (const auto print : {print_clocks, print_links, print_results}) {
    fmt::print("\n");
    print(status);
  }
  return 0;
}

}  // namespace

void add_status(Command program) {
  const auto json = std::make_shared<bool>();
  Command command =
      program.subcommand("status", "Show the clocks, links and latest results of a live run");
  command.flag("--json", *json, "Print it as JSON");
  command.examples(
      "  skewlab status\n"
      "  SKEWLAB_PORT=9000 skewlab status --json");
  command.action([json] { return show_status(*json); });
}

}  // namespace skewlab
