#pragma once

#include "common/math/problem.h"

namespace skewlab {

// The exact zero-order-hold equivalent of a continuous system over `seconds`.
LinearSystem discretise(const LinearSystem& continuous, double seconds);

}  // namespace skewlab
