#include "common/math/schur.h"

#include "common/math/lapack.h"

namespace skewlab {
namespace {

std::vector<Complex> join_parts(const Matrix& parts, Index count) {
  std::vector<Complex> values(count);
  for (Index i = 0; i < count; ++i) {
    values[i] = {parts(i, 0), parts(i, 1)};
  }
  return values;
}

}  // namespace

std::optional<Schur> real_schur(Matrix A) {
  const Index n = A.rows();
  Matrix Z(n, n);
  Matrix parts(n, 2);
  lapack_int sorted = 0;
  if (!A.allFinite() || LAPACKE_dgees(LAPACK_COL_MAJOR, 'V', 'N', nullptr, n, A.data(), n, &sorted,
                                      parts.col(0).data(), parts.col(1).data(), Z.data(), n) != 0) {
    return std::nullopt;
  }
  return Schur{std::move(A), std::move(Z), join_parts(parts, n)};
}

std::optional<InvariantPart> invariant_part(Schur schur, const std::vector<bool>& chosen) {
  const Index n = schur.T.rows();
  const std::vector<lapack_logical> selection(chosen.begin(), chosen.end());
  Matrix rotation = Matrix::Identity(n, n);
  Matrix parts(n, 2);
  Vector work(n + n * n / 4);
  lapack_int size = 0;
  lapack_int integer_work = 0;
  double reciprocal_condition = 1;
  double unused = 0;
  if (LAPACKE_dtrsen_work(LAPACK_COL_MAJOR, 'E', 'V', selection.data(), n, schur.T.data(), n,
                          rotation.data(), n, parts.col(0).data(), parts.col(1).data(), &size,
                          &reciprocal_condition, &unused, work.data(), work.size(), &integer_work,
                          1) != 0) {
    return std::nullopt;
  }
  return InvariantPart{{schur.T.topLeftCorner(size, size),
                        multiply(schur.Z, rotation.leftCols(size)), join_parts(parts, size)},
                       1 / reciprocal_condition};
}

Vector balance(Matrix& A) {
  const Index n = A.rows();
  Vector scale = Vector::Ones(n);
  lapack_int first = 0;
  lapack_int last = 0;
  if (A.allFinite()) {
    LAPACKE_dgebal_work(LAPACK_COL_MAJOR, 'S', n, A.data(), n, &first, &last, scale.data());
  }
  return scale;
}

}  // namespace skewlab
