#include "common/scenario/loop_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/scenario/matrix_field.h"
#include "common/scenario/names.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;

struct LoopSizes {
  Index states = 0;
  Index inputs = 0;
  Index channels = 0;  // the inputs, and with `excite` the columns of L
};

struct TimeDomains {
  TimeDomain plant;
  TimeDomain learner;
};

TimeDomain read_time_domain(const Field& field, TimeDomain fallback) {
  return field ? static_cast<TimeDomain>(field.choice(time_domain_names)) : fallback;
}

TimeDomains read_time_domains(const Field& root, bool for_logs) {
  const Field plant = root["plant"];
  const Field learner_time = root["learner"]["time"];
  // The plant behind a log is whatever the problem needs, unless the scenario describes it.
  TimeDomain implied = TimeDomain::discrete;
  if (for_logs && !plant["A"]) {
    implied =
        root["uncertainty"] ? TimeDomain::continuous : read_time_domain(learner_time, implied);
  }
  const TimeDomain plant_time = read_time_domain(plant["time"], implied);
  const TimeDomains times{plant_time, read_time_domain(learner_time, plant_time)};
  if (times.plant == TimeDomain::discrete) {
    if (times.learner == TimeDomain::continuous) {
      learner_time.refuse("continuous needs a continuous plant, but plant.time is discrete");
    }
    if (const Field uncertainty = root["uncertainty"]) {
      uncertainty.refuse("needs a continuous plant, but plant.time is discrete");
    }
  }
  return times;
}

Uncertainty read_uncertainty(const Field& field, Index states, TimeDomain learner_time) {
  field.allow_keys({"L", "N", "gamma", "excite"});
  Uncertainty uncertainty{read_state_rows(field["L"], states), read_state_rows(field["N"], states)};
  if (uncertainty.N.cols() != uncertainty.L.cols()) {
    field["N"].refuse(fmt::format("expected {} columns as in L, but found {}", uncertainty.L.cols(),
                                  uncertainty.N.cols()));
  }
  if (const Field gamma = field["gamma"]) {
    uncertainty.gamma = gamma.number();
    if (uncertainty.gamma <= 0) {
      gamma.expected("a number above 0");
    }
  }
  const Field excite = field["excite"];
  uncertainty.excite = excite && excite.boolean() && learner_time == TimeDomain::continuous;
  return uncertainty;
}

Vector read_eta(const Field& field, const std::optional<Uncertainty>& uncertainty) {
  if (!uncertainty) {
    if (field) {
      field.refuse("needs an `uncertainty` with L and N");
    }
    return {};
  }
  Vector eta = read_vector(field, uncertainty->L.cols(), "column of L");
  if (eta.cwiseAbs().maxCoeff() > 1) {
    field.refuse("expected every entry from -1 to 1, which is the uncertainty box");
  }
  return eta;
}

// For logs, A and B may be missing; where they are given they must fit the columns.
LoopSizes read_model(const Field& root, const std::optional<LogShape>& logs, TimeDomains times,
                     PlantModel& model) {
  const Field A = root["plant"]["A"];
  const Field B = root["plant"]["B"];
  model.time = times.plant;
  LoopSizes sizes{.states = logs ? logs->states : 0};
  if (A || !logs) {
    model.nominal.A = read_matrix(A);
    sizes.states = model.nominal.A.rows();
    if (model.nominal.A.cols() != sizes.states) {
      A.refuse(fmt::format("expected a square matrix, but found {}x{}", sizes.states,
                           model.nominal.A.cols()));
    }
    if (logs && logs->states != sizes.states) {
      A.refuse(fmt::format("has {} states, but the log has {} state columns", sizes.states,
                           logs->states));
    }
  }
  if (const Field uncertainty = root["uncertainty"]) {
    model.uncertainty = read_uncertainty(uncertainty, sizes.states, times.learner);
  }
  model.eta = read_eta(root["plant"]["eta"], model.uncertainty);
  const Index excited = model.uncertainty && model.uncertainty->excite ? model.eta.size() : 0;
  if (B || !logs) {
    model.nominal.B = read_state_rows(B, sizes.states);
    sizes.inputs = model.nominal.B.cols();
  } else {
    sizes.inputs = std::max<Index>(1, logs->input_columns - excited);
  }
  sizes.channels = sizes.inputs + excited;
  if (logs && logs->input_columns != sizes.channels) {
    (B ? B : root["uncertainty"]["excite"])
        .refuse(fmt::format("needs {} input columns, but the log has {}", sizes.channels,
                            logs->input_columns));
  }
  return sizes;
}

Duration read_sample_period(const Field& field, TimeDomains times, bool for_logs) {
  if (field) {
    return field.duration(limits::shortest_period, limits::longest_period);
  }
  if (for_logs) {
    return {};
  }
  if (times.plant != times.learner) {
    field.expected("a duration such as 10ms, since the sampled optimum depends on it");
  }
  return times.plant == TimeDomain::discrete ? 100ms : 10ms;
}

ProbeSettings read_probe(const Field& field, Index channels) {
  field.allow_keys({"gaussian", "bias", "sines", "until"});
  const Field gaussian = field["gaussian"];
  const Field bias = field["bias"];
  const Field sines = field["sines"];
  ProbeSettings probe;
  probe.gaussian = gaussian || bias || sines ? read_deviations(gaussian, channels, "input")
                                             : Vector::Ones(channels);
  probe.bias = read_vector(bias, channels, "input");
  for (const Field& sine : sines.list(limits::sines)) {
    sine.allow_keys({"amplitude", "frequency", "phase"});
    const Field amplitude = sine["amplitude"];
    const Field phase = sine["phase"];
    probe.sines.push_back(
        {amplitude ? read_vector(amplitude, channels, "input") : Vector::Ones(channels),
         sine["frequency"].frequency(), phase ? phase.number() : 0});
  }
  if (const Field until = field["until"]) {
    probe.until = until.duration(0s, limits::duration);
  }
  return probe;
}

ControllerSettings read_controller(const Field& field, LoopSizes sizes, Duration sample_period) {
  field.allow_keys({"K", "hold", "trigger", "fallback", "probe"});
  ControllerSettings controller;
  controller.K = read_gain(field["K"], sizes.inputs, sizes.states);
  controller.sample_period = sample_period;
  if (const Field hold = field["hold"]) {
    controller.hold = hold.count(limits::hold);
  }
  if (const Field trigger = field["trigger"]) {
    controller.trigger = static_cast<Trigger>(trigger.choice(trigger_names));
  }
  if (const Field fallback = field["fallback"]) {
    controller.fallback = fallback.boolean();
  }
  controller.probe = read_probe(field["probe"], sizes.channels);
  return controller;
}

Objective read_objective(const Field& cost, LoopSizes sizes, TimeDomain time,
                         const PlantModel& model) {
  cost.allow_keys({"Q", "R"});
  return {time, read_weight(cost["Q"], sizes.states, "state", Definiteness::semidefinite),
          read_weight(cost["R"], sizes.inputs, "input", Definiteness::definite),
          time == TimeDomain::continuous ? model.uncertainty : std::nullopt};
}

bool runs_method(const LearnerSettings& learner, Method method) {
  return std::ranges::find(learner.methods, method) != learner.methods.end();
}

void read_methods(const Field& field, LearnerSettings& learner) {
  if (const Field methods = field["methods"]) {
    learner.methods.clear();
    const bool listed = methods.is(YamlNode::Kind::list);
    for (const Field& entry : listed ? methods.list(limits::keys) : std::vector{methods}) {
      const auto method = static_cast<Method>(entry.choice(method_names));
      if (runs_method(learner, method)) {
        entry.refuse(fmt::format("{} is listed twice", name(method)));
      }
      learner.methods.push_back(method);
    }
  }
  const Field deploy = field["deploy"];
  if (deploy) {
    constexpr std::array<std::string_view, 3> choices{method_names[0], method_names[1], "none"};
    const std::size_t chosen = deploy.choice(choices);
    learner.deploy =
        chosen < method_names.size() ? std::optional(static_cast<Method>(chosen)) : std::nullopt;
  }
  if (learner.deploy && !runs_method(learner, *learner.deploy)) {
    if (deploy && !learner.methods.empty()) {
      deploy.expected("one of learner.methods, or none");
    }
    learner.deploy.reset();
  }
}

int read_window(const Field& field, const LearnerSettings& learner, LoopSizes sizes) {
  const Index width = sizes.states + sizes.channels;
  const Index most =
      std::min<Index>({limits::window, limits::learner_values / (width * learner.setup.pool),
                       limits::duration / std::max(learner.sample_period, 1ns)});
  if (field) {
    const int window = field.count(limits::window);
    if (window > most) {
      field.expected(
          fmt::format("at most {}, the limit for this plant's size, pool and period", most));
    }
    return window;
  }
  // Two commands per unknown of the naive regression, or five per unknown of a row of the model.
  const Index commands =
      std::max(runs_method(learner, Method::naive) ? width * (width + 1) : 0, 5 * width);
  const Index needed = commands * std::max(1, learner.setup.hold);
  return static_cast<int>(std::min(most, std::max<Index>(learner.window, needed)));
}

LearnerSettings read_learner(const Field& field, LearningSetup setup, LoopSizes sizes,
                             Duration sample_period) {
  LearnerSettings learner;
  learner.setup = std::move(setup);
  learner.sample_period = sample_period;
  read_methods(field, learner);
  if (const Field gate = field["gate"]) {
    learner.gate = gate.boolean();
  }
  if (const Field pool = field["pool"]) {
    learner.setup.pool = pool.count(limits::pool);
  }
  learner.window = read_window(field["window"], learner, sizes);
  const auto time = [&](std::string_view key, Duration fallback) {
    const Field given = field[key];
    return given ? given.duration(0s, limits::duration) : fallback;
  };
  learner.start = time("start", 0s);
  learner.wait = time("wait", sample_period * 3 / 2);
  learner.compute_time = time("compute_time", std::max(1, learner.window / 25) * sample_period);
  return learner;
}

}  // namespace

void read_loop(const Field& root, const std::optional<LogShape>& logs, Scenario& scenario) {
  const Field plant = root["plant"];
  const Field learner = root["learner"];
  plant.allow_keys(
      {"time", "A", "B", "x0", "sample_period", "process_noise", "measurement_noise", "eta"});
  learner.allow_keys(
      {"time", "start", "window", "methods", "deploy", "gate", "pool", "wait", "compute_time"});
  const TimeDomains times = read_time_domains(root, logs.has_value());
  const LoopSizes sizes = read_model(root, logs, times, scenario.plant.model);
  const Duration period = read_sample_period(plant["sample_period"], times, logs.has_value());
  scenario.plant.sample_period = period;
  scenario.plant.x0 = read_vector(plant["x0"], sizes.states, "state");
  scenario.plant.process_noise = read_deviations(plant["process_noise"], sizes.states, "state");
  scenario.plant.measurement_noise =
      read_deviations(plant["measurement_noise"], sizes.states, "state");
  scenario.controller = read_controller(root["controller"], sizes, period);
  LearningSetup setup{
      .objective = read_objective(root["cost"], sizes, times.learner, scenario.plant.model),
      .sample_period_s = to_seconds(period),
      .hold = logs && !root["controller"]["hold"] ? 0 : scenario.controller.hold,
      .behaviour_K = scenario.controller.K};
  scenario.learner = read_learner(learner, std::move(setup), sizes, period);
}

}  // namespace skewlab
