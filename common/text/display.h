// Values as people read them in a log: rounded, and with their units.
#pragma once

#include <string>

#include "common/math/learned.h"

namespace skewlab {

// "100 ms", "1.5 s". With `sign`, a positive time starts with a plus.
std::string display_seconds(double seconds, bool sign = false);

// "[-0.0643 -0.0699 0.0667]", with rows apart by semicolons. A large matrix shows its size and
// norm.
std::string display_matrix(const Matrix& matrix);

// One line: the gain or why there is none, the offset, and the gate's decision.
std::string display_result(const Learned& learned);

}  // namespace skewlab
