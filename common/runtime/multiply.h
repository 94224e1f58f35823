#pragma once

#include "common/math/matrix.h"

namespace skewlab {

// y = Mx, for the products that nodes compute on every sample. A call into BLAS costs more than
// the whole of a small one.
inline void multiply(const Matrix& M, const double* x, double* y) {
  constexpr Index most_for_plain_loops = 144;
  const Index rows = M.rows();
  const Index columns = M.cols();
  if (M.size() > most_for_plain_loops) {
    Eigen::Map<Vector>(y, rows).noalias() = M * Eigen::Map<const Vector>(x, columns);
    return;
  }
  for (Index row = 0; row < rows; ++row) {
    double sum = 0;
    for (Index column = 0; column < columns; ++column) {
      sum += M(row, column) * x[column];
    }
    y[row] = sum;
  }
}

}  // namespace skewlab
