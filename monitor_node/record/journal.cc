#include "monitor_node/record/journal.h"

#include "common/scenario/scenario_writer.h"
#include "monitor_node/run_log.h"

namespace skewlab {
namespace {

// Every line starts {"event":"KIND", so it can be sorted and copied without being parsed.
constexpr std::string_view event_opening = R"({"event":")";

std::string_view fields_of(std::string_view line) { return line.substr(line.find(',') + 1); }

}  // namespace

std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool is_event(std::string_view line, std::string_view event) {
  return line.starts_with(event_opening) && line.substr(event_opening.size()).starts_with(event);
}

Json clock_json(const ClockReading& clock) {
  return {{"offset_s", to_seconds(clock.offset)}, {"drift_ppm", clock.drift_ppm}};
}

Json totals_json(const Totals& totals) {
  Json links;
  for (const LinkId link : all_links) {
    const LinkCounters& count = totals.links[slot(link.from)][slot(link.to)];
    links[name(link)] = {{"sent", count.sent},
                         {"lost", count.lost},
                         {"late", count.late},
                         {"repeated", count.repeated},
                         {"malformed", count.malformed}};
  }
  return {{"steps", totals.steps},
          {"missed_deadlines", totals.missed_deadlines},
          {"stray_packets", totals.stray_packets},
          {"links", std::move(links)}};
}

Journal::Journal(const Scenario& scenario, LineFile file, Sink listener)
    : scenario_(scenario), file_(std::move(file)), listener_(std::move(listener)) {}

void Journal::add(std::string_view event, TrueTime at, Json fields) {
  Json whole{{"event", event}, {"at_s", to_seconds(at)}};
  for (const auto& [key, value] : fields.items()) {
    whole[key] = std::move(value);
  }
  const std::string line = json_text(whole);
  file_.write(line);
  file_.write("\n");
  if (listener_) {
    listener_(line);
  }
}

void Journal::on_start(const Scorer& scorer) {
  if (!file_.empty()) {
    return;
  }
  const LearnerSettings& learner = scenario_.learner;
  Json methods = Json::array();
  for (const Method method : learner.methods) {
    methods.push_back(name(method));
  }
  const bool discrete = learner.setup.objective.time == TimeDomain::discrete;
  Json fields{{"format", result_format},
              {"name", scenario_.name},
              {"description", scenario_.description},
              {"seed", scenario_.seed},
              {"states", scenario_.controller.K.cols()},
              {"inputs", scenario_.controller.K.rows()},
              {"time", discrete ? "discrete" : "continuous"},
              {"sample_period_s", to_seconds(learner.sample_period)},
              {"hold", scenario_.controller.hold},
              {"window_s", to_seconds(learner.window * learner.sample_period)},
              {"methods", std::move(methods)},
              {"optimal", solution_json(scorer.optimal())}};
  if (scorer.nominal()) {
    fields["nominal"] = solution_json(*scorer.nominal());
  }
  add("start", {}, std::move(fields));
}

void Journal::on_window(const ScoredWindow& window) {
  Json fields{{"index", window.index}, {"start_s", window.start_s}, {"end_s", window.end_s}};
  fields["true_offset_s"] = window.true_offset_s;
  for (const NodeId node : loop_nodes) {
    fields["clocks"][std::string(name(node))] = clock_json(window.clocks[slot(node)]);
  }
  fields["loop_delay"] = Json::array({window.loop_delay.least, window.loop_delay.most});
  Json& results = fields["results"] = Json::object();
  for (const auto& [learned, truth] : window.results) {
    results[std::string(name(learned.method))] = result_json(learned, truth);
  }
  add("window", window.at, std::move(fields));
}

void Journal::on_gain(TrueTime at, const GainNotice& notice) {
  const Gain& gain = notice.gain;
  const bool learned = gain.window != behaviour_window;
  add(notice.fallback ? "fallback" : "deployment", at,
      {{"method", learned ? Json(name(gain.method)) : Json()},
       {"window", learned ? Json(gain.window) : Json()},
       {"K", matrix_json(gain.K)}});
}

void Journal::on_injection(const Injected& injected) {
  const Injection& injection = injected.injection;
  Json fields{{"text", describe(injection)},
              {"spec", injection_yaml(injection)},
              {"live", injected.ticket != 0}};
  if (const auto* clock = std::get_if<ClockInjection>(&injection.target)) {
    fields["clock"] = name(clock->node);
    fields["before"] = clock_json(injected.before);
    fields["after"] = clock_json(injected.after);
  } else {
    fields["link"] = name(std::get<LinkInjection>(injection.target).link);
  }
  add("injection", injection.at, std::move(fields));
}

void Journal::on_presence(TrueTime at, NodeId node, bool connected) {
  add("node", at, {{"node", name(node)}, {"connected", connected}});
}

void Journal::on_diverged(TrueTime at) { add("diverged", at, Json::object()); }

void Journal::on_stop(TrueTime at, const Totals& totals) { add("stop", at, totals_json(totals)); }

void Journal::write_summary(const Totals& totals, const Sink& write) {
  Json head = Json::object();
  Json diverged_at;
  file_.read([&](std::string_view line) {
    if (is_event(line, "start")) {
      head = Json::parse(line);
    } else if (is_event(line, "diverged")) {
      diverged_at = Json::parse(line).at("at_s");
    }
  });
  head.erase("event");
  head.erase("at_s");
  head.update(totals_json(totals));
  head["diverged"] = !diverged_at.is_null();
  head["diverged_at_s"] = diverged_at;
  std::string opening = json_text(head);
  opening.pop_back();
  write(opening);
  for (const std::string event : {"window", "deployment", "fallback", "injection"}) {
    write(",\n\"" + event + "s\":[");
    std::string_view separator = "\n{";
    file_.read([&](std::string_view line) {
      if (is_event(line, event)) {
        write(std::exchange(separator, ",\n{"));
        write(fields_of(line));
      }
    });
    write("]");
  }
  write("}\n");
}

void Journal::print_summary(const Totals& totals) {
  write_summary(totals,
                [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
}

}  // namespace skewlab
