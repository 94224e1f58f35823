// Policy iteration for LQR and robust LQR, over any way of evaluating a policy.
#pragma once

#include <functional>
#include <optional>

#include "common/math/learned.h"
#include "common/math/problem.h"

namespace skewlab {

// In a robust problem the disturbance w, which enters through L, counts as further inputs after
// the controls: B stands for [B L], and a gain has the rows of K and then those of w = -K_w x.
struct PolicyValue {
  Matrix P;
  Matrix W2;  // BᵀPA, or BᵀP in continuous time
  Matrix W3;  // BᵀPB; empty in continuous time
};

// The value of the gain K when the cost per step, or per second, is xᵀ(cost)x. That is the solution
// of the closed loop's Lyapunov equation, whether or not it is stable. Nothing if there is none.
using PolicyEvaluator =
    std::function<std::optional<PolicyValue>(const Matrix& K, const Matrix& cost)>;

// Iterates from the control gain `first_K`, and fills in the status, the iterations, the last
// iterate and, unless it converged, the reason.
Learned iterate_policy(const Objective& objective, const Matrix& first_K,
                       const PolicyEvaluator& evaluate);

}  // namespace skewlab
