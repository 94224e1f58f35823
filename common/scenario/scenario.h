// A scenario with every default filled in and every size checked. Each node gets only its part.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/math/learned.h"
#include "common/math/problem.h"
#include "common/scenario/network.h"

namespace skewlab {

struct PlantSettings {
  PlantModel model;
  Vector x0;
  Duration sample_period{};
  Vector process_noise;  // standard deviation per sample, one per state
  Vector measurement_noise;
};

struct Sine {
  Vector amplitude;  // one per channel
  double frequency_rad_s = 0;
  double phase = 0;
};

// A channel is an input, or with `excite` a column of L after the inputs.
struct ProbeSettings {
  Vector gaussian;  // standard deviation, one per channel
  Vector bias;      // one per channel
  std::vector<Sine> sines;
  std::optional<Duration> until;
};

// Whether the controller answers samples as they arrive, or runs on its own timer.
enum class Trigger { sample, timer };

struct ControllerSettings {
  Matrix K;  // the behaviour gain, inputs × states
  int hold = 1;
  Duration sample_period{};  // nominal
  Trigger trigger = Trigger::sample;
  bool fallback = true;  // return to the last good gain if the state runs away
  ProbeSettings probe;
};

// It has no field for the model, the seed, true time or any clock.
struct LearnerSettings {
  LearningSetup setup;
  Duration sample_period{};  // nominal
  Duration start{};
  int window = 50;  // transitions, so sample periods
  // From a window's end to its close, for stragglers. Default: 1.5 sample periods.
  Duration wait{};
  // From the close to the sending of a gain. Default: max(1, window / 25) whole sample periods.
  Duration compute_time{};
  std::vector<Method> methods{Method::naive, Method::aligned};
  std::optional<Method> deploy = Method::aligned;
  bool gate = true;
};

struct Scenario {
  std::string name;         // default: the file's stem
  std::string description;  // one line
  std::optional<Duration> duration;
  std::uint64_t seed = 1;
  double speed = 1;  // of a live run, as a multiple of real time
  PlantSettings plant;
  ControllerSettings controller;
  LearnerSettings learner;
  PerNode<ClockSettings> clocks;
  PerNode<std::optional<SyncSettings>> sync;
  PerNode<PerNode<LinkSettings>> links;  // [from][to]
  std::vector<Injection> events;         // in order of time
};

}  // namespace skewlab
