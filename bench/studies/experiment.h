// Makes recordings from known plants. It shares no code with the simulator's nodes, clocks or
// links, so the two check each other.
#pragma once

#include "bench/studies/plants.h"
#include "learner_node/learning/learner.h"

namespace skewlab::studies {

enum class Probe {
  gaussian,
  smooth,  // Gaussian, through a low-pass filter
  binary,  // ±1, and switching now and then
  sines,   // enough to excite every mode
  one_sine,
  square_wave,
  none
};

// Noise and probe are in the plant's units.
struct Experiment {
  Plant plant;
  Matrix K;
  int transitions = 200;
  int hold = 1;
  int loop_delay = 0;
  Probe probe = Probe::gaussian;
  double probe_size = 1;
  double process_noise = 0;
  double measurement_noise = 0;
  double command_loss = 0;  // the share of commands that never reach the plant

  [[nodiscard]] LearningSetup setup() const;
};

// A column per sample.
struct Trajectory {
  Matrix states;    // as measured
  Matrix commands;  // the latest that the controller sent
  Matrix applied;   // the one that acted on the plant
};

Trajectory run_loop(const Experiment& experiment, Dice& dice);

// Times are in sample periods.
struct Faults {
  double offset = 0;  // of the controller's clock
  double drift_ppm = 0;
  double step = 0;
  int step_at = 0;
  double jitter = 0;    // of every stamp, as a standard deviation
  double loss = 0;      // on each stream
  int input_shift = 0;  // the inputs' record begins this much later, or else ends earlier
  bool log = false;     // without sequence numbers

  [[nodiscard]] double offset_at(Index sample) const;
};

Recording record(const Experiment& experiment, const Trajectory& trajectory, const Faults& faults,
                 Dice& dice);

}  // namespace skewlab::studies
