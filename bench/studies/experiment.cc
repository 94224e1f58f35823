#include "bench/studies/experiment.h"

#include <algorithm>

#include "common/math/linalg.h"

namespace skewlab::studies {
namespace {

// One input's probe, with a column for each command.
Matrix probe_signal(Probe probe, Index commands, Index states, Dice& dice) {
  Matrix signal = Matrix::Zero(1, commands);
  if (probe == Probe::sines || probe == Probe::one_sine) {
    const Index sines = probe == Probe::sines ? states + 3 : 1;
    for (Index i = 0; i < sines; ++i) {
      const double frequency = dice.uniform(0.05, 2.5);
      const double phase = dice.uniform(0, 7);
      for (Index k = 0; k < commands; ++k) {
        signal(k) += std::sin(frequency * static_cast<double>(k) + phase) * std::sqrt(2.0 / sines);
      }
    }
    return signal;
  }
  const int half_period = dice.integer(2, 12);
  double value = 1;
  for (Index k = 0; k < commands && probe != Probe::none; ++k) {
    if (probe == Probe::gaussian) {
      value = dice.normal();
    } else if (probe == Probe::smooth) {
      value = 0.9 * value + 0.44 * dice.normal();
    } else if (probe == Probe::binary ? dice.chance(0.2) : k % half_period == 0) {
      value = -value;
    }
    signal(k) = value;
  }
  return signal;
}

}  // namespace

LearningSetup Experiment::setup() const {
  return {.objective = plant.objective,
          .sample_period_s = plant.sample_period_s,
          .hold = hold,
          .behaviour_K = K};
}

Trajectory run_loop(const Experiment& experiment, Dice& dice) {
  const Plant& plant = experiment.plant;
  const auto& [A, B] = plant.sampled;
  const Index samples = experiment.transitions + 1;
  Matrix probe(B.cols(), samples / experiment.hold + 1);
  for (Index i = 0; i < B.cols(); ++i) {
    probe.row(i) = experiment.probe_size * plant.input_units(i) *
                   probe_signal(experiment.probe, probe.cols(), A.rows(), dice);
  }
  const auto noise = [&](double size) -> Matrix {
    return size * plant.state_units.asDiagonal() * dice.normal(A.rows(), 1);
  };
  Trajectory run{Matrix(A.rows(), samples), Matrix(B.cols(), samples), Matrix(B.cols(), samples)};
  Matrix x = noise(1);
  Matrix command;
  Matrix applied = Matrix::Zero(B.cols(), 1);
  for (Index k = 0; k < samples; ++k) {
    run.states.col(k) = x + noise(experiment.measurement_noise);
    if (k % experiment.hold == 0) {
      command = probe.col(k / experiment.hold) - multiply(experiment.K, run.states.col(k));
    }
    run.commands.col(k) = command;
    const Index sent = k - experiment.loop_delay;
    if (sent >= 0 && sent % experiment.hold == 0 && !dice.chance(experiment.command_loss)) {
      applied = run.commands.col(sent);
    }
    run.applied.col(k) = applied;
    x = multiply(A, x) + multiply(B, applied) + noise(experiment.process_noise);
    x = x.cwiseMin(1e150).cwiseMax(-1e150);
  }
  return run;
}

double Faults::offset_at(Index sample) const {
  return offset + 1e-6 * drift_ppm * static_cast<double>(sample) + (sample >= step_at ? step : 0);
}

Recording record(const Experiment& experiment, const Trajectory& trajectory, const Faults& faults,
                 Dice& dice) {
  Recording recording;
  recording.loop_delay = {experiment.loop_delay, experiment.loop_delay};
  const auto add = [&](Series& series, const Matrix& values, Index k, double time,
                       std::uint64_t sequence) {
    series.dimension = values.rows();
    if (dice.chance(faults.loss)) {
      return;
    }
    const double stamp_s =
        (time + faults.jitter * dice.normal()) * experiment.plant.sample_period_s;
    series.add(std::llround(stamp_s * 1e9), std::span(values.col(k).data(), values.rows()));
    if (!faults.log) {
      series.sequence.push_back(sequence);
    }
  };
  const std::uint64_t first_state = dice.bits() / 2;
  const std::uint64_t first_input = dice.bits() / 2;
  const Index samples = trajectory.states.cols();
  for (Index k = 0; k < samples; ++k) {
    const auto time = static_cast<double>(k);
    add(recording.states, trajectory.states, k, time, first_state + k);
    if (k % experiment.hold == 0 && k >= faults.input_shift && k < samples + faults.input_shift) {
      add(recording.inputs, trajectory.commands, k, time + faults.offset_at(k),
          first_input + k / experiment.hold);
    }
  }
  return recording;
}

}  // namespace skewlab::studies
