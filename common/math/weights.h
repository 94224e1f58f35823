// Checks of symmetric matrices that do not depend on the units of the states.
#pragma once

#include <optional>
#include <string>

#include "common/math/matrix.h"

namespace skewlab {

enum class Definiteness { semidefinite, definite };

// Whether a symmetric matrix is positive (semi)definite. With its diagonal scaled to one, an
// eigenvalue within `tolerance` of zero counts as zero.
bool is_positive(const Matrix& M, Definiteness required, double tolerance);

// What is wrong with a square weight, to follow its name in a message: "is not positive
// semidefinite: it has the eigenvalue -1". Nothing if it is fine, or wrong only by round-off.
std::optional<std::string> weight_fault(const Matrix& weight, Definiteness required);

}  // namespace skewlab
