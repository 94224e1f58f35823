#include "bench/studies/studies.h"

#include <fmt/core.h>

#include <algorithm>

#include "bench/studies/experiment.h"
#include "common/math/closed_loop.h"
#include "common/math/linalg.h"
#include "common/math/riccati.h"

namespace skewlab::studies {
namespace {

// One run in `every` is on a published plant.
Experiment random_experiment(Dice& dice, int every, int most_states) {
  Experiment experiment;
  while (experiment.K.size() == 0) {
    const auto& published = published_plants();
    const int states = dice.integer(1, most_states);
    const int inputs = dice.integer(1, std::min(states + 1, 4));
    experiment.plant = dice.integer(1, every) == 1 ? published[dice.bits() % published.size()]
                                                   : random_plant(dice, states, inputs);
    experiment.K = detuned_gain(experiment.plant, dice);
  }
  return experiment;
}

Faults random_faults(Dice& dice, int transitions) {
  Faults faults;
  faults.offset = dice.uniform(-50, 50);
  faults.drift_ppm = dice.uniform(-5000, 5000);
  faults.step = dice.uniform(-20, 20);
  faults.step_at = dice.integer(transitions / 10, transitions * 8 / 10);
  faults.jitter = dice.uniform(0, 0.15);
  faults.loss = 0.1;
  faults.input_shift = dice.integer(-transitions / 10, transitions / 10);
  faults.log = dice.chance(0.5);
  return faults;
}

Learned learn_once(const Experiment& experiment, const Recording& recording) {
  return Learner(experiment.setup(), {Method::aligned}).learn(recording, recording).front();
}

double optimal_cost(const Plant& plant) {
  return cost_of(plant, solve_riccati(plant.sampled, plant.objective).K);
}

std::string describe(const Experiment& e, const Faults& faults) {
  return fmt::format(
      "{} {}x{}, gain {:.2g}, {} transitions, hold {}, delay {}, probe {} of {:.2g}, noise {:.2g} "
      "and {:.2g}, commands lost {}, loss {}, jitter {:.2f}, {}",
      e.plant.name, e.K.cols(), e.K.rows(), e.K.norm(), e.transitions, e.hold, e.loop_delay,
      static_cast<int>(e.probe), e.probe_size, e.process_noise, e.measurement_noise, e.command_loss,
      faults.loss, faults.jitter, faults.log ? "log" : "live");
}

std::string describe(const Learned& learned) {
  return fmt::format("{} {} on {} pairs, {} outliers: {}", name(learned.method),
                     name(learned.status), learned.transitions,
                     learned.alignment ? learned.alignment->outliers : 0, learned.reason);
}

// Makes the experiment poor in the way that `kind` names, on top of whatever else is wrong with it.
void spoil(Experiment& experiment, const std::string& kind, Dice& dice) {
  const int unknowns = static_cast<int>(experiment.K.rows() + experiment.K.cols());
  experiment.transitions = dice.integer(8 * unknowns, 8 * unknowns + 200);
  experiment.hold = dice.one_of({1, 1, 1, 1, 2, 4});
  experiment.command_loss = dice.one_of({0.0, 0.0, 0.0, 0.1});
  const double least_noise = kind == "heavy noise" ? 0.1 : 1e-4;
  const double most_noise = kind == "heavy noise" ? 3 : 0.1;
  const int noises = dice.integer(kind == "heavy noise" ? 1 : 0, 3);
  experiment.process_noise = noises % 2 == 1 ? dice.log_uniform(least_noise, most_noise) : 0;
  experiment.measurement_noise = noises >= 2 ? dice.log_uniform(least_noise, most_noise) : 0;
  if (kind == "short window") {
    experiment.transitions = dice.integer(2, 4 * unknowns + 10);
  } else if (kind == "no probe") {
    experiment.probe = Probe::none;
  } else if (kind == "one sine") {
    experiment.probe = Probe::one_sine;
  } else if (kind == "weak probe") {
    experiment.probe = dice.one_of({Probe::gaussian, Probe::smooth, Probe::sines});
    experiment.probe_size = dice.log_uniform(1e-4, 0.1);
  } else if (kind == "loop delay") {
    experiment.loop_delay = dice.integer(1, 5);
  } else if (kind == "other probes" || dice.chance(0.3)) {
    experiment.probe =
        dice.one_of({Probe::smooth, Probe::binary, Probe::sines, Probe::square_wave});
  }
}

}  // namespace

TimingRun run_timing_study(std::uint64_t seed) {
  Dice dice(seed);
  Experiment experiment = random_experiment(dice, 2, 12);
  const int unknowns = static_cast<int>(experiment.K.rows() + experiment.K.cols());
  experiment.transitions = std::max(dice.one_of({100, 200, 400, 1000}), 10 * unknowns);
  experiment.probe = dice.one_of({Probe::gaussian, Probe::gaussian, Probe::gaussian, Probe::sines});
  experiment.process_noise = dice.one_of({0.0, 0.0, 1e-4, 1e-3, 1e-2});
  experiment.measurement_noise = dice.one_of({0.0, 0.0, 0.0, 1e-4, 1e-3});
  experiment.command_loss = dice.one_of({0.0, 0.1});
  const Faults faults = random_faults(dice, experiment.transitions);
  const Trajectory trajectory = run_loop(experiment, dice);
  Dice same_dice = dice;
  const Faults loss_alone{.loss = faults.loss, .input_shift = faults.input_shift};
  const Learned learned = learn_once(experiment, record(experiment, trajectory, faults, dice));
  const Learned perfect =
      learn_once(experiment, record(experiment, trajectory, loss_alone, same_dice));

  const Plant& plant = experiment.plant;
  const double reference = cost_of(plant, perfect.K);
  const double ratio = cost_of(plant, learned.K) / reference;
  const double offset = learned.alignment ? learned.alignment->offset_s / plant.sample_period_s : 0;
  const double offset_error = offset - faults.offset_at(experiment.transitions);
  return {
      .kind = plant.name,
      .counted = reference < 1.001 * optimal_cost(plant),
      .accepted_with_perfect_clocks = perfect.accepted,
      .recovered = learned.accepted && ratio < 1.01,
      .offset_found = std::abs(offset_error) < 0.5,
      .story = fmt::format("{}; cost {:.4f}, offset wrong by {:.2f}; {}",
                           describe(experiment, faults), ratio, offset_error, describe(learned))};
}

GateRun run_gate_study(std::uint64_t seed) {
  Dice dice(seed);
  GateRun run;
  run.kind = dice.one_of({"ordinary", "heavy noise", "short window", "no probe", "one sine",
                          "weak probe", "other probes", "unrelated inputs", "loop delay"});
  Experiment experiment = random_experiment(dice, 5, 8);
  spoil(experiment, run.kind, dice);
  Faults faults = random_faults(dice, experiment.transitions);
  if (dice.chance(0.6)) {
    faults = {.offset = dice.one_of({0.0, 0.0, 1.0, -1.0, 3.0}), .log = faults.log};
  }
  Trajectory trajectory = run_loop(experiment, dice);
  if (run.kind == "unrelated inputs") {
    trajectory.commands = run_loop(experiment, dice).commands;
  }
  const Recording recording = record(experiment, trajectory, faults, dice);
  LearningSetup setup = experiment.setup();
  if (faults.log && dice.chance(0.5)) {
    // As a user who has only the two files would run it.
    setup.behaviour_K.setZero();
    setup.operating_point = true;
  }

  const Plant& plant = experiment.plant;
  run.story = describe(experiment, faults) + (setup.operating_point ? ", gain not given" : "");
  for (const Learned& learned :
       Learner(setup, {Method::naive, Method::aligned}).learn(recording, recording)) {
    if (learned.status != Status::converged) {
      run.story += "; " + describe(learned);
      continue;
    }
    const double radius =
        loop_spectral_radius(plant.sampled, learned.K, experiment.hold, recording.loop_delay);
    const bool good = radius < 1 && cost_of(plant, learned.K) < 1.1 * optimal_cost(plant);
    run.destabilising += radius < 1 ? 0 : 1;
    run.destabilising_accepted += radius < 1 || !learned.accepted ? 0 : 1;
    run.good += good ? 1 : 0;
    run.good_refused += good && !learned.accepted ? 1 : 0;
    run.accepted += learned.accepted ? 1 : 0;
    const double offset = learned.alignment ? learned.alignment->offset_s : 0;
    run.story += fmt::format("; radius {:.4f}, offset wrong by {:.1f}, {}", radius,
                             offset / plant.sample_period_s -
                                 faults.offset_at(experiment.transitions) + experiment.loop_delay,
                             describe(learned));
  }
  return run;
}

}  // namespace skewlab::studies
