// The modes that keep a Riccati equation from having a stabilising solution. In both functions a
// coupling weaker than `tolerance`, relative to the size of the matrices, counts as none.
#pragma once

#include <optional>

#include "common/math/linalg.h"
#include "common/math/problem.h"

namespace skewlab {

// A mode of A that is not stable and that B does not reach.
std::optional<Complex> unstabilisable_mode(TimeDomain time, const Matrix& A, const Matrix& B,
                                           double tolerance);

// A mode of A on the stability boundary that the positive semidefinite weight Q does not see.
std::optional<Complex> undetectable_boundary_mode(TimeDomain time, const Matrix& A, const Matrix& Q,
                                                  double tolerance);

}  // namespace skewlab
