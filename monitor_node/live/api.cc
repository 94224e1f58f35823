#include "monitor_node/live/api.h"

#include "common/runtime/link.h"
#include "common/scenario/names.h"
#include "monitor_node/live/live_run.h"

namespace skewlab {
namespace {

// The link's settings after every event up to and including `time`.
Json link_json(const Scenario& scenario, LinkId link, TrueTime time) {
  const LinkSettings& initial = scenario.links[slot(link.from)][slot(link.to)];
  LinkSettings settings = initial;
  for (const Injection& event : scenario.events) {
    const auto* target = std::get_if<LinkInjection>(&event.target);
    if (event.at <= time && target != nullptr && target->link.from == link.from &&
        target->link.to == link.to) {
      settings = changed(std::move(settings), target->change, initial);
    }
  }
  return {{"delay_s", to_seconds(settings.delay)},
          {"jitter_s", to_seconds(settings.jitter)},
          {"distribution", distribution_names.at(static_cast<int>(settings.distribution))},
          {"loss", settings.loss},
          {"burst", settings.burst},
          {"duplicate", settings.duplicate},
          {"reorder", settings.reorder},
          {"down", settings.down}};
}

}  // namespace

std::string status_json(const LiveRun& run) {
  const Scenario& scenario = run.record().scenario();
  const Monitor& monitor = run.monitor();
  const TrueTime now = run.now();
  Json status{{"format", result_format},
              {"name", scenario.name},
              {"running", run.running()},
              {"time_s", to_seconds(now)},
              {"speed", scenario.speed}};
  status.update(totals_json(monitor.totals()));
  for (const LinkId link : all_links) {
    status["links"][name(link)].update(link_json(scenario, link, now));
  }
  for (const NodeId node : loop_nodes) {
    const std::string key(name(node));
    status["nodes"][key] = {{"connected", run.present(node)},
                            {"missed_deadlines", monitor.missed_deadlines(node)}};
    status["clocks"][key] = clock_json(monitor.clock(node, now));
  }
  Json latest = Json::parse(run.record().feed().latest_window());
  const Json aligned =
      latest.is_null() ? Json::object() : latest["results"].value("aligned", Json::object());
  const ClockReading controller = monitor.clock(NodeId::controller, now);
  const ClockReading plant = monitor.clock(NodeId::plant, now);
  status["estimate"] = {{"true_offset_s", to_seconds(controller.offset - plant.offset)},
                        {"true_drift_ppm", controller.drift_ppm - plant.drift_ppm},
                        {"offset_s", aligned.value("offset_s", Json())},
                        {"drift_ppm", aligned.value("drift_ppm", Json())}};
  status["latest"] = std::move(latest);
  status["deployed"] = Json::parse(run.record().feed().latest_gain());
  return json_text(status);
}

std::string injected_json(const LiveRun& run, const Injected& injected) {
  const Injection& injection = injected.injection;
  Json answer{
      {"format", result_format}, {"at_s", to_seconds(injection.at)}, {"text", describe(injection)}};
  if (const auto* link = std::get_if<LinkInjection>(&injection.target)) {
    answer["before"] = link_json(run.record().scenario(), link->link, injection.at - Duration(1));
    answer["after"] = link_json(run.record().scenario(), link->link, injection.at);
  } else {
    answer["before"] = clock_json(injected.before);
    answer["after"] = clock_json(injected.after);
  }
  return json_text(answer);
}

}  // namespace skewlab
