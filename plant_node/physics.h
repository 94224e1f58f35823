#pragma once

#include <span>

#include "common/clock/random.h"
#include "common/scenario/scenario.h"

namespace skewlab {

// The plant's state, its actuator and its sensor.
class Physics {
 public:
  Physics(const PlantSettings& settings, std::uint64_t seed);

  // Holds this command from now on.
  void actuate(std::span<const double> command);
  // One sample onwards. `passed` is the true time since the last, which a continuous plant goes by.
  void advance(Duration passed);
  // The state as the sensor gives it, valid until the next call.
  std::span<const double> measure();

  [[nodiscard]] std::span<const double> state_and_command() const { return z_; }
  // Whether the state has grown so far that nothing but overflow lies ahead.
  [[nodiscard]] bool diverged() const { return diverged_; }

 private:
  void use(const LinearSystem& discrete);

  bool continuous_;
  LinearSystem system_;  // with L beside B if the controller drives it
  Duration step_;        // the time that AB_ stands for
  Matrix AB_;            // x⁺ = [A B] z
  std::vector<double> z_;
  std::vector<double> scratch_;
  Vector process_noise_;  // empty if there is none
  Vector measurement_noise_;
  Random process_draws_;
  Random measurement_draws_;
  double limit_;
  bool diverged_ = false;
};

}  // namespace skewlab
