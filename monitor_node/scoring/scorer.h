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
  bool every_corner = true;          // false if there were too many, and they were searched instead
  Vector worst_eta;                  // where the margin is least
};

struct BoxComparison {
  std::optional<BoxScore> nominal;  // of the LQR gain that ignores the uncertainty, if one exists
  BoxScore learned;
};

struct Truth {
  // Of the loop as it runs: sampled, held and delayed.
  bool stable = false;
  double spectral_radius = 0;  // per sample
  // In the objective's own time domain, against the optimum. Absent if unstable.
  std::optional<double> cost_ratio;
  // The same for a discrete objective, but with the hold and the longest delay in the learned loop.
  std::optional<double> loop_cost_ratio;
  std::optional<double> gain_error;  // ‖K - K*‖ / ‖K*‖
  std::optional<double> learning_gap;
  std::optional<OffsetAnalysis> analysis;
  std::optional<BoxComparison> box;
};

// The real plant in the objective's time domain: a continuous one is sampled for a discrete
// objective.
LinearSystem system_for_objective(const PlantModel& plant, const LearningSetup& setup);

class Scorer {
 public:
  Scorer(PlantModel plant, LearningSetup setup);

  // The objective's solution for the real plant: what a perfect learner would find.
  [[nodiscard]] const RiccatiSolution& optimal() const { return optimal_; }
  // If the plant has an uncertainty, the LQR solution for the nominal plant without it.
  [[nodiscard]] const std::optional<RiccatiSolution>& nominal() const { return nominal_; }

  // Nothing if the result has no gain.
  [[nodiscard]] std::optional<Truth> score(const Learned& learned, const WindowFacts& facts) const;

  // Per sample, of the loop as it runs under u = -Kx: sampled, held and delayed.
  [[nodiscard]] double spectral_radius(const Matrix& K, DelayRange delay) const;

  // Nothing if the plant has no uncertainty.
  [[nodiscard]] std::optional<BoxComparison> compare_over_box(const Matrix& K) const;

 private:
  PlantModel plant_;
  LearningSetup setup_;
  LinearSystem system_;  // in the objective's time domain
  RiccatiSolution optimal_;
  std::optional<double> optimal_cost_;
  std::optional<RiccatiSolution> nominal_;
  std::optional<BoxScore> nominal_box_;
};

}  // namespace skewlab
