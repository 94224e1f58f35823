// Judges learned gains against the real plant.
#pragma once

#include <optional>

#include "common/math/learned.h"
#include "common/math/riccati.h"

namespace skewlab {

// What the monitor knows about the window that a gain was learned from.
struct WindowFacts {
  DelayRange loop_delay;
  int offset_samples = 0;  // how far the controller's clock is truly ahead of the plant's
  double state_bound = 0;  // the largest norm of a state in the window
  double input_bound = 0;
};

// The analysis of Zhai et al., for discrete problems. A part is absent where it is not defined.
struct OffsetAnalysis {
  std::optional<double> theorem1_measure;
  std::optional<bool> corollary1_holds;
  std::optional<double> theorem2_bound;
};

// A gain's worst case over the uncertainty box.
struct BoxScore {
  bool stable = false;
  double worst_margin = 0;           // least distance of a pole from the imaginary axis, in 1/s
  std::optional<double> worst_cost;  // trace of the cost matrix; absent if unstable
};

struct BoxComparison {
  BoxScore nominal;  // of the LQR gain that ignores the uncertainty
  BoxScore learned;
};

struct Truth {
  // Of the loop as it runs: sampled, held and delayed.
  bool stable = false;
  double spectral_radius = 0;  // per sample
  // In the objective's own time domain, against the optimum. Absent if unstable.
  std::optional<double> cost_ratio;
  std::optional<double> gain_error;  // ‖K - K*‖ / ‖K*‖
  std::optional<double> learning_gap;
  std::optional<OffsetAnalysis> analysis;
  std::optional<BoxComparison> box;
};

class Scorer {
 public:
  Scorer(PlantModel plant, LearningSetup setup);

  // The objective's solution for the real plant: what a perfect learner would find.
  [[nodiscard]] const RiccatiSolution& optimal() const { return optimal_; }
  // For a robust objective, the LQR solution for the nominal plant without the uncertainty.
  [[nodiscard]] const std::optional<RiccatiSolution>& nominal() const { return nominal_; }

  // Nothing if the result has no gain.
  [[nodiscard]] std::optional<Truth> score(const Learned& learned, const WindowFacts& facts) const;

 private:
  PlantModel plant_;
  LearningSetup setup_;
  RiccatiSolution optimal_;
  std::optional<RiccatiSolution> nominal_;
};

}  // namespace skewlab
