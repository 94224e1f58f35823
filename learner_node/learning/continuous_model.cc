// The logarithm of [A B; 0 I], by inverse scaling and squaring (Higham, Functions of Matrices,
// chapter 11).
#include "learner_node/learning/continuous_model.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "common/math/schur.h"

namespace skewlab {
namespace {

// The least that a mode is taken to keep of itself over one sample.
constexpr double fastest_pole = 1e-6;

double one_norm(const Matrix& M) { return M.cwiseAbs().colwise().sum().maxCoeff(); }

// Poles at zero or on the negative axis have no real logarithm. Round-off and noise put fast ones
// there, so they are moved to the positive axis.
Matrix with_loggable_poles(const Matrix& A) {
  const auto schur = real_schur(A);
  if (!schur) {
    return A;
  }
  std::vector<bool> chosen;
  for (const Complex& pole : schur->eigenvalues) {
    chosen.push_back(std::abs(pole) < fastest_pole || (pole.imag() == 0 && pole.real() < 0));
  }
  const auto part =
      std::ranges::count(chosen, true) > 0 ? invariant_part(*schur, chosen) : std::nullopt;
  if (!part) {
    return A;
  }
  const auto& [T, Z, poles] = part->schur;
  const Matrix change = fastest_pole * Matrix::Identity(T.rows(), T.cols()) - T;
  return A + multiply(multiply(Z, change), Z.transpose());
}

// The iteration of Denman and Beavers.
std::optional<Matrix> square_root(Matrix Y) {
  const Matrix I = Matrix::Identity(Y.rows(), Y.cols());
  Matrix Z = I;
  for (int step = 0; step < 60; ++step) {
    const auto Y_inverse = solve_linear(Y, I);
    const auto Z_inverse = solve_linear(Z, I);
    if (!Y_inverse || !Z_inverse) {
      return std::nullopt;
    }
    const bool settled = (Y - *Z_inverse).norm() < 1e-8 * Y.norm();
    Y = (Y + *Z_inverse) / 2;
    Z = (Z + *Y_inverse) / 2;
    if (settled) {
      return Y;
    }
  }
  return std::nullopt;
}

// log M = 2 artanh((M + I)⁻¹(M - I)), whose series is quick near the identity.
std::optional<Matrix> logarithm(Matrix M) {
  const Matrix I = Matrix::Identity(M.rows(), M.cols());
  double factor = 2;
  for (; one_norm(M - I) > 0.7; factor *= 2) {
    auto root = factor < 1e12 ? square_root(M) : std::nullopt;
    if (!root) {
      return std::nullopt;
    }
    M = std::move(*root);
  }
  auto odd_power = solve_linear(M + I, M - I);
  if (!odd_power) {
    return std::nullopt;
  }
  const Matrix square = multiply(*odd_power, *odd_power);
  Matrix sum = *odd_power;
  for (int k = 3; odd_power->norm() > machine_epsilon * sum.norm(); k += 2) {
    *odd_power = multiply(*odd_power, square);
    sum += *odd_power / k;
  }
  return factor * sum;
}

}  // namespace

std::optional<LinearSystem> continuous_model(const LinearSystem& sampled, double seconds) {
  const Index n = sampled.A.rows();
  const Index m = sampled.B.cols();
  Matrix A = sampled.A;
  const Vector scale = balance(A);
  const Matrix B = scale.cwiseInverse().asDiagonal() * sampled.B;
  // The logarithm is linear in B, which is shrunk so that its units call for no square roots.
  const double input_scale = 10 * one_norm(B) + 1e-300;
  Matrix whole = Matrix::Identity(n + m, n + m);
  whole.topLeftCorner(n, n) = with_loggable_poles(A);
  whole.topRightCorner(n, m) = B / input_scale;
  const auto log = logarithm(std::move(whole));
  if (!log) {
    return std::nullopt;
  }
  const Matrix rates = scale.asDiagonal() * log->topRows(n) / seconds;
  return LinearSystem{rates.leftCols(n) * scale.cwiseInverse().asDiagonal(),
                      rates.rightCols(m) * input_scale};
}

}  // namespace skewlab
