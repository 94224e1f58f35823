// The method of Bartels and Stewart (1972): in Schur coordinates the equation is triangular.
#include "common/math/lyapunov.h"

#include <algorithm>

#include "common/math/schur.h"
#include "common/math/stability.h"

namespace skewlab {
namespace {

// A block on the diagonal of a Schur form.
struct DiagonalBlock {
  Index first;
  Index size;
};

DiagonalBlock block_at(const Matrix& T, Index first) {
  return {first, first + 1 < T.rows() && T(first + 1, first) != 0 ? 2 : 1};
}

// Solves the block (I, J) of TᵀYM + YN = rhs for Y, given the blocks above it, where (M, N) is
// (T_JJ, -1) in discrete time and (1, T_JJ) in continuous time. `rhs` has the columns J alone.
bool solve_block(bool discrete, const Matrix& T, DiagonalBlock I, DiagonalBlock J,
                 const Matrix& rhs, Matrix& Y) {
  const auto M = [&](Index k, Index j) {
    return discrete ? T(J.first + k, J.first + j) : static_cast<double>(k == j);
  };
  const auto N = [&](Index k, Index j) {
    return discrete ? -static_cast<double>(k == j) : T(J.first + k, J.first + j);
  };
  const Index unknowns = I.size * J.size;
  Matrix coefficients(unknowns, unknowns);
  Matrix known(unknowns, 1);
  for (Index row = 0; row < unknowns; ++row) {
    const Index i = I.first + row % I.size;
    const Index j = row / I.size;
    known(row) = rhs(i, j);
    for (Index k = 0; k < J.size; ++k) {
      known(row) -= M(k, j) * T.col(i).head(I.first).dot(Y.col(J.first + k).head(I.first));
      for (Index l = I.first; l < I.first + I.size; ++l) {
        coefficients(row, k * I.size + l - I.first) = T(l, i) * M(k, j) + (l == i ? N(k, j) : 0);
      }
    }
  }
  const auto block = solve_linear(std::move(coefficients), std::move(known));
  for (Index row = 0; block && row < unknowns; ++row) {
    Y(I.first + row % I.size, J.first + row / I.size) = (*block)(row);
  }
  return block.has_value();
}

// TᵀYT - Y + C = 0, or TᵀY + YT + C = 0.
std::optional<Matrix> solve_triangular(TimeDomain time, const Matrix& T, const Matrix& C) {
  const bool discrete = time == TimeDomain::discrete;
  const Index n = T.rows();
  Matrix Y = Matrix::Zero(n, n);
  Vector earlier(n);
  for (DiagonalBlock J = block_at(T, 0); J.first < n; J = block_at(T, J.first + J.size)) {
    Matrix rhs = -C.middleCols(J.first, J.size);
    for (Index j = 0; j < J.size; ++j) {
      earlier.setZero();
      for (Index k = 0; k < J.first; ++k) {
        earlier += T(k, J.first + j) * Y.col(k);
      }
      for (Index i = J.first; i < n; ++i) {
        const Index height = std::min(n, i + 2);
        rhs(i, j) -= discrete ? T.col(i).head(height).dot(earlier.head(height)) : earlier(i);
      }
    }
    // Symmetry gives the blocks above the diagonal.
    Y.block(0, J.first, J.first, J.size) = Y.block(J.first, 0, J.size, J.first).transpose();
    for (DiagonalBlock I = J; I.first < n; I = block_at(T, I.first + I.size)) {
      if (!solve_block(discrete, T, I, J, rhs, Y)) {
        return std::nullopt;
      }
    }
  }
  return Y;
}

std::optional<Matrix> solve_by_schur(TimeDomain time, Matrix A, const Matrix& Q,
                                     bool must_be_stable) {
  const Vector scale = balance(A);
  const auto schur = real_schur(std::move(A));
  if (!schur || (must_be_stable && !(stability_margin(time, schur->eigenvalues) > 0))) {
    return std::nullopt;
  }
  const auto Y = solve_triangular(time, schur->T, congruence(Q, scale.asDiagonal() * schur->Z));
  if (!Y) {
    return std::nullopt;
  }
  Matrix P = congruence(*Y, schur->Z.transpose() * scale.cwiseInverse().asDiagonal());
  if (!P.allFinite()) {
    return std::nullopt;
  }
  return P;
}

}  // namespace

std::optional<Matrix> solve_lyapunov(TimeDomain time, const Matrix& A, const Matrix& Q) {
  return solve_by_schur(time, A, Q, false);
}

std::optional<Matrix> solve_stable_lyapunov(TimeDomain time, const Matrix& A, const Matrix& Q) {
  return solve_by_schur(time, A, Q, true);
}

std::optional<Matrix> cost_matrix(const LinearSystem& system, const Objective& objective,
                                  const Matrix& K) {
  return solve_stable_lyapunov(objective.time, system.A - multiply(system.B, K),
                               objective.Q + congruence(objective.R, K));
}

}  // namespace skewlab
