#include "common/scenario/scenario_writer.h"

#include <fmt/format.h>

#include "common/scenario/names.h"
#include "common/text/units.h"

namespace skewlab {
namespace {

// "[a, b, c]", with each element written by `write`.
template <typename Range, typename Write>
std::string flow_list(const Range& range, Write write) {
  std::string text = "[";
  for (const auto& element : range) {
    text.append(text.size() > 1 ? ", " : "").append(write(element));
  }
  return text + "]";
}

// Readers of YAML 1.1 take 1e-05 for text, but 1.0e-05 for a number.
std::string number_yaml(double number) {
  std::string text = fmt::format("{}", number);
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

std::string vector_yaml(const Vector& vector) { return flow_list(vector, number_yaml); }

// A row to a line, under a key of the second level.
std::string matrix_yaml(const Matrix& matrix) {
  std::string text;
  for (Index row = 0; row < matrix.rows(); ++row) {
    text.append("\n    - ").append(vector_yaml(matrix.row(row).transpose()));
  }
  return text;
}

std::string weight_yaml(const Matrix& weight) {
  return weight.isDiagonal(0) ? vector_yaml(weight.diagonal()).insert(0, 1, ' ')
                              : matrix_yaml(weight);
}

std::string_view time_yaml(TimeDomain time) {
  return time_domain_names.at(static_cast<std::size_t>(time));
}

std::string plant_yaml(const PlantSettings& plant) {
  const PlantModel& model = plant.model;
  std::string text = fmt::format(
      "plant:\n  time: {}\n  A:{}\n  B:{}\n  x0: {}\n  sample_period: {}\n  process_noise: {}\n"
      "  measurement_noise: {}\n",
      time_yaml(model.time), matrix_yaml(model.nominal.A), matrix_yaml(model.nominal.B),
      vector_yaml(plant.x0), duration_text(plant.sample_period), vector_yaml(plant.process_noise),
      vector_yaml(plant.measurement_noise));
  if (const auto& uncertainty = model.uncertainty) {
    text += fmt::format("  eta: {}\nuncertainty:\n  L:{}\n  N:{}\n  gamma: {}\n  excite: {}\n",
                        vector_yaml(model.eta), matrix_yaml(uncertainty->L),
                        matrix_yaml(uncertainty->N), number_yaml(uncertainty->gamma),
                        uncertainty->excite);
  }
  return text;
}

std::string controller_yaml(const ControllerSettings& controller) {
  const ProbeSettings& probe = controller.probe;
  std::string text = fmt::format(
      "controller:\n  K:{}\n  hold: {}\n  trigger: {}\n  fallback: {}\n  probe:\n"
      "    gaussian: {}\n    bias: {}\n    sines:{}\n",
      matrix_yaml(controller.K), controller.hold,
      trigger_names.at(static_cast<std::size_t>(controller.trigger)), controller.fallback,
      vector_yaml(probe.gaussian), vector_yaml(probe.bias), probe.sines.empty() ? " []" : "");
  for (const Sine& sine : probe.sines) {
    text += fmt::format("      - {{amplitude: {}, frequency: {}, phase: {}}}\n",
                        vector_yaml(sine.amplitude), frequency_text(sine.frequency_rad_s),
                        number_yaml(sine.phase));
  }
  if (probe.until) {
    text += fmt::format("    until: {}\n", duration_text(*probe.until));
  }
  return text;
}

std::string learner_yaml(const LearnerSettings& learner) {
  return fmt::format(
      "learner:\n  time: {}\n  start: {}\n  window: {}\n  methods: {}\n  deploy: {}\n  gate: {}\n"
      "  pool: {}\n  wait: {}\n  compute_time: {}\n",
      time_yaml(learner.setup.objective.time), duration_text(learner.start), learner.window,
      flow_list(learner.methods, [](Method method) { return name(method); }),
      learner.deploy ? name(*learner.deploy) : "none", learner.gate, learner.setup.pool,
      duration_text(learner.wait), duration_text(learner.compute_time));
}

std::string clock_yaml(const ClockSettings& clock, const std::optional<SyncSettings>& sync) {
  return fmt::format("{{offset: {}, drift: {}, wander: {}, jitter: {}, resolution: {}, sync: {}}}",
                     duration_text(clock.offset), ppm_text(clock.drift_ppm),
                     ppm_text(clock.wander_ppm), duration_text(clock.jitter),
                     duration_text(clock.resolution),
                     sync ? fmt::format("{{with: {}, interval: {}}}", name(sync->with),
                                        duration_text(sync->interval))
                          : "false");
}

// ", key: value" for a value that is there, and nothing for one that is not.
template <typename T, typename Write>
std::string entry_yaml(std::string_view key, const std::optional<T>& value, Write write) {
  return value ? fmt::format(", {}: {}", key, write(*value)) : "";
}

// The keys that a link and a change to a link have in common, each after a comma.
template <typename Link>
std::string impairments_yaml(const Link& link) {
  const auto distribution = [](Distribution value) {
    return distribution_names.at(static_cast<std::size_t>(value));
  };
  return entry_yaml<Duration>("delay", link.delay, duration_text) +
         entry_yaml<Duration>("jitter", link.jitter, duration_text) +
         entry_yaml<Distribution>("distribution", link.distribution, distribution) +
         entry_yaml<double>("loss", link.loss, share_text) +
         entry_yaml<double>("burst", link.burst, number_yaml) +
         entry_yaml<double>("duplicate", link.duplicate, share_text) +
         entry_yaml<double>("reorder", link.reorder, share_text) +
         entry_yaml<bool>("down", link.down, [](bool down) { return down; });
}

std::string link_yaml(const LinkSettings& link) {
  return fmt::format("{{{}{}}}", impairments_yaml(link).substr(2),
                     link.trace.empty() ? "" : ", trace: " + flow_list(link.trace, duration_text));
}

std::string_view reset_yaml(bool reset) { return reset ? ", reset: true" : ""; }

std::string target_yaml(const ClockInjection& clock) {
  const ClockChange& change = clock.change;
  return fmt::format("clock: {}{}{}{}{}{}", name(clock.node), reset_yaml(change.reset),
                     entry_yaml("step", change.step, duration_text),
                     entry_yaml("slew", change.slew, duration_text),
                     change.slew ? ", slew_rate: " + ppm_text(change.slew_rate_ppm) : "",
                     entry_yaml("drift", change.drift_ppm, ppm_text));
}

std::string target_yaml(const LinkInjection& link) {
  return fmt::format("link: {}{}{}", name(link.link), reset_yaml(link.change.reset),
                     impairments_yaml(link.change));
}

}  // namespace

std::string injection_yaml(const Injection& injection) {
  return fmt::format(
      "{{at: {}, {}}}", duration_text(injection.at.time_since_epoch()),
      std::visit([](const auto& target) { return target_yaml(target); }, injection.target));
}

std::string scenario_yaml(const Scenario& scenario) {
  // The escapes that fmt writes are all valid between YAML's double quotes.
  std::string text = fmt::format("format: {}\nname: {:?}\ndescription: {:?}\n", scenario_format,
                                 scenario.name, scenario.description);
  if (scenario.duration) {
    text += fmt::format("duration: {}\n", duration_text(*scenario.duration));
  }
  text += fmt::format("seed: {}\nspeed: {}\n", scenario.seed, number_yaml(scenario.speed));
  text += plant_yaml(scenario.plant);
  const Objective& objective = scenario.learner.setup.objective;
  text +=
      fmt::format("cost:\n  Q:{}\n  R:{}\n", weight_yaml(objective.Q), weight_yaml(objective.R));
  text += controller_yaml(scenario.controller);
  text += learner_yaml(scenario.learner);
  text += "clocks:\n";
  for (const NodeId node : loop_nodes) {
    text += fmt::format("  {}: {}\n", name(node),
                        clock_yaml(scenario.clocks[slot(node)], scenario.sync[slot(node)]));
  }
  text += "links:\n";
  for (const LinkId link : all_links) {
    text += fmt::format("  {}: {}\n", name(link),
                        link_yaml(scenario.links[slot(link.from)][slot(link.to)]));
  }
  text += scenario.events.empty() ? "events: []\n" : "events:\n";
  for (const Injection& event : scenario.events) {
    text += fmt::format("  - {}\n", injection_yaml(event));
  }
  return text;
}

}  // namespace skewlab
