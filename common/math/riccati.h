#pragma once

#include <string>

#include "common/math/problem.h"

namespace skewlab {

struct RiccatiSolution {
  bool solved = false;
  std::string reason;  // why not, naming the mode or the weight at fault
  Matrix K;            // the control gain alone
  Matrix P;
  double residual = 0;  // of the Riccati equation, relative to the size of its terms
};

// The stabilising solution of the discrete, continuous or robust Riccati equation. `system` is in
// the objective's time domain.
RiccatiSolution solve_riccati(const LinearSystem& system, const Objective& objective);

}  // namespace skewlab
