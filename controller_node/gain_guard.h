#pragma once

#include <span>

#include "common/runtime/messages.h"

namespace skewlab {

// Holds the gain in force, and goes back to the last good one if the state runs away under it.
//
// The state's size is V = xᵀPx with the deployed gain's own P. Under a right gain V falls, however
// the states are scaled and however far they swing on the way, so a large rise has one meaning.
class GainGuard {
 public:
  GainGuard(const Matrix& behaviour_K, bool enabled);

  [[nodiscard]] const Gain& gain() const { return current_; }
  void deploy(const Gain& gain);
  // Goes on with a gain that was in force before a restart. It needs no trial.
  void restore(const Gain& gain) { current_ = good_ = gain; }
  // Returns whether this state made it fall back.
  bool observe(std::span<const double> state);

 private:
  [[nodiscard]] double size_of(const double* state);

  bool enabled_;
  Gain behaviour_;
  Gain good_;
  Gain current_;
  Vector peaks_;  // of each state's magnitude under the behaviour gain
  Vector latest_;
  Vector scratch_;
  Matrix weight_;       // empty while the behaviour gain is in force
  double usual_ = 0;    // V at the peaks
  double highest_ = 0;  // V's highest under the gain in force
  double limit_ = 0;
  bool on_trial_ = false;
  bool ever_deployed_ = false;
};

}  // namespace skewlab
