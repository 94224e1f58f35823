// The vocabulary of a linear-quadratic problem. Throughout, u = -Kx.
#pragma once

#include <optional>

#include "common/math/matrix.h"

namespace skewlab {

enum class TimeDomain { discrete, continuous };

// x⁺ = Ax + Bu, or dx/dt = Ax + Bu.
struct LinearSystem {
  Matrix A;
  Matrix B;
};

// The plant is A + L diag(η) Nᵀ with every |ηᵢ| ≤ 1.
struct Uncertainty {
  Matrix L;
  Matrix N;
  double gamma = 1;
  // The controller also drives a fictitious input w through L, and an input sample is (u, w).
  bool excite = false;
};

// What a gain should minimise. With an uncertainty, which needs continuous time, it is robust LQR.
struct Objective {
  TimeDomain time = TimeDomain::discrete;
  Matrix Q;
  Matrix R;
  std::optional<Uncertainty> uncertainty;
};

// The whole samples that pass between a state and the first use of the command that answers it.
struct DelayRange {
  int least = 0;
  int most = 0;
};

// The real plant, which only the plant node and the monitor know.
struct PlantModel {
  TimeDomain time = TimeDomain::discrete;
  LinearSystem nominal;
  std::optional<Uncertainty> uncertainty;
  Vector eta;  // one entry per column of L; empty without an uncertainty

  // The nominal system with A + L diag(η) Nᵀ in place of A.
  [[nodiscard]] LinearSystem actual() const;
};

// All that learning may know besides the data. It has no field for the model or for any clock.
struct LearningSetup {
  Objective objective;
  double sample_period_s = 0;  // nominal
  int hold = 1;                // samples per command
  Matrix behaviour_K;          // inputs × states
  int pool = 1;                // windows that the aligned method learns from at once
  // The data may lie around an unknown operating point: x⁺ = Ax + Bu + c.
  bool operating_point = false;
};

}  // namespace skewlab
