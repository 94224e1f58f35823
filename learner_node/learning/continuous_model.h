#pragma once

#include <optional>

#include "common/math/problem.h"

namespace skewlab {

// The continuous system of which `sampled` is the zero-order-hold equivalent over `seconds`. A mode
// that dies out within one sample leaves no trace of its speed, and is given a fast one. Nothing if
// the logarithm does not converge.
std::optional<LinearSystem> continuous_model(const LinearSystem& sampled, double seconds);

}  // namespace skewlab
