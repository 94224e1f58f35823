// Dense linear algebra on LAPACK. A matrix with a non-finite entry never causes an abort: it gives
// no result, or the value that each function names.
#pragma once

#include <complex>
#include <limits>
#include <optional>
#include <vector>

#include "common/math/matrix.h"

namespace skewlab {

using Complex = std::complex<double>;

constexpr double machine_epsilon = std::numeric_limits<double>::epsilon();
constexpr double infinity = std::numeric_limits<double>::infinity();

// AB. Unlike Eigen's product, which is slow to compile and calls OpenBLAS even for a few entries,
// it is compiled once and does small cases in place.
Matrix multiply(const Matrix& A, const Matrix& B);
// (M + Mᵀ) / 2
Matrix symmetrised(const Matrix& M);
// XᵀMX for a symmetric M, exactly symmetric.
Matrix congruence(const Matrix& M, const Matrix& X);
// Aᵏ for k ≥ 0.
Matrix power(const Matrix& A, Index k);

// X with AX = B. Nothing if A is singular or X is not finite.
std::optional<Matrix> solve_linear(Matrix A, Matrix B);
// X with UX = B, from U's upper triangle, which must be invertible. Columns past the square are
// ignored.
Matrix solve_upper(const Matrix& U, Matrix B);
// The least singular value of U's upper triangle with each column divided by its entry of `scale`,
// to within a small factor, in O(n²). It is zero if the triangle is not finite.
double estimate_least_singular_value(const Matrix& U, const Vector& scale);
// The lower triangular C with CCᵀ = M. Nothing unless M is positive definite.
std::optional<Matrix> cholesky(Matrix M);

// Replaces A with QᵀA for the orthogonal Q that makes its first `columns` upper triangular.
void triangularise(Matrix& A, Index columns);
// The R of A = QR, with min(rows, columns) rows.
Matrix triangular_factor(Matrix A);

struct LeastSquares {
  Matrix X;
  Index rank = 0;  // 0 if the data are not finite
};

// Minimises ‖AX - B‖ by a pivoted QR factorisation of A with its columns scaled to unit length.
// Directions weaker than `tolerance` times the strongest do not count towards the rank.
LeastSquares least_squares(Matrix A, const Matrix& B, double tolerance = 1e-12);

// A = U diag(values) Vᵀ with the values falling; they are NaN if A is not finite.
struct SingularValues {
  Vector values;
  Matrix U;  // rows × min(rows, columns)
  Matrix V;  // square, so its last columns span the null space
};
SingularValues singular_value_decomposition(Matrix A);

// M = vectors diag(values) vectorsᵀ with the values rising; they are NaN if M is not finite.
struct SymmetricEigen {
  Vector values;
  Matrix vectors;
};
SymmetricEigen symmetric_eigen(Matrix M);
Vector symmetric_eigenvalues(Matrix M);

// All infinite if A is not finite.
std::vector<Complex> eigenvalues(Matrix A);
// The largest modulus of an eigenvalue.
double spectral_radius(const Matrix& A);
// The largest real part of an eigenvalue.
double spectral_abscissa(const Matrix& A);

}  // namespace skewlab
