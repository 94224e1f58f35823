#pragma once

#include <optional>

#include "common/math/problem.h"

namespace skewlab {

// The symmetric P with AᵀPA - P + Q = 0 in discrete time, or AᵀP + PA + Q = 0 in continuous time,
// for a symmetric Q, in O(n³). A need not be stable. Nothing if P is not unique or not finite.
std::optional<Matrix> solve_lyapunov(TimeDomain time, const Matrix& A, const Matrix& Q);
// The same, but nothing unless A is stable.
std::optional<Matrix> solve_stable_lyapunov(TimeDomain time, const Matrix& A, const Matrix& Q);

// The P for which x₀ᵀPx₀ is the cost of u = -Kx from x₀ under the objective's Q and R; its
// uncertainty plays no part. `system` is in the objective's time domain. Nothing if the loop is
// not stable.
std::optional<Matrix> cost_matrix(const LinearSystem& system, const Objective& objective,
                                  const Matrix& K);

}  // namespace skewlab
