// The stable deflating subspace of the extended pencil, after Van Dooren, "A generalized eigenvalue
// approach for solving Riccati equations" (1981). It inverts neither A nor the input weight.
#include <cmath>

#include "common/math/lapack.h"
#include "common/math/linalg.h"
#include "common/math/riccati_equation.h"

namespace skewlab {
namespace {

lapack_logical inside_unit_circle(const double* real, const double* imaginary, const double* beta) {
  return static_cast<lapack_logical>(std::hypot(*real, *imaginary) < std::abs(*beta));
}

lapack_logical in_left_half_plane(const double* real, const double* /*imaginary*/,
                                  const double* beta) {
  return static_cast<lapack_logical>(*real * *beta < 0);
}

// The optimality conditions on (x, costate, u) as [U | F | E], meaning Uu + Fz = Ez⁺ (or E dz/dt)
// with z = (x, costate).
Matrix optimality_conditions(const RiccatiEquation& equation) {
  const auto& [time, A, B, signs, Q] = equation;
  const Index n = B.rows();
  const Index m = B.cols();
  Matrix pencil = Matrix::Zero(2 * n + m, m + 4 * n);
  pencil.topLeftCorner(n, m) = B;
  pencil.bottomLeftCorner(m, m) = signs.asDiagonal();
  auto F = pencil.middleCols(m, 2 * n);
  auto E = pencil.rightCols(2 * n);
  F.topLeftCorner(n, n) = A;
  F.block(n, 0, n, n) = -Q;
  E.topLeftCorner(n, n).setIdentity();
  const bool discrete = time == TimeDomain::discrete;
  auto with_identity = discrete ? F : E;
  auto with_model = discrete ? E : F;
  const double sign = discrete ? 1 : -1;
  with_identity.block(n, n, n, n).setIdentity();
  with_model.block(n, n, n, n) = sign * A.transpose();
  with_model.bottomRightCorner(m, n) = -sign * B.transpose();
  return pencil;
}

}  // namespace

std::optional<Matrix> solve_by_qz(const RiccatiEquation& equation) {
  const Index n = equation.B.rows();
  const Index m = equation.B.cols();
  // Below its first m rows, the triangular factor no longer involves u.
  const Matrix reduced = triangular_factor(optimality_conditions(equation));
  Matrix F = reduced.block(m, m, 2 * n, 2 * n);
  Matrix E = reduced.bottomRightCorner(2 * n, 2 * n);
  if (!reduced.allFinite()) {
    return std::nullopt;
  }

  Matrix Z(2 * n, 2 * n);
  Matrix values(2 * n, 3);
  lapack_int stable = 0;
  const lapack_int failure =
      LAPACKE_dgges(LAPACK_COL_MAJOR, 'N', 'V', 'S',
                    equation.time == TimeDomain::discrete ? inside_unit_circle : in_left_half_plane,
                    2 * n, F.data(), 2 * n, E.data(), 2 * n, &stable, values.col(0).data(),
                    values.col(1).data(), values.col(2).data(), nullptr, 1, Z.data(), 2 * n);
  if (failure != 0 || stable != n) {
    return std::nullopt;
  }
  // On that subspace the costate is Px.
  const auto P =
      solve_linear(Z.topLeftCorner(n, n).transpose(), Z.bottomLeftCorner(n, n).transpose());
  if (!P) {
    return std::nullopt;
  }
  return symmetrised(*P);
}

}  // namespace skewlab
