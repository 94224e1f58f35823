#include "common/math/linalg.h"

#include <algorithm>
#include <cmath>

#include "common/math/lapack.h"

namespace skewlab {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Up to this many columns, a call into OpenBLAS costs more than the arithmetic, and takes a lock
// that the threads of a sweep would queue for.
constexpr Index few_columns = 16;

void substitute_back(const Matrix& U, Matrix& B) {
  for (Index column = 0; column < B.cols(); ++column) {
    for (Index k = B.rows() - 1; k >= 0; --k) {
      const double x = B(k, column) /= U(k, k);
      B.col(column).head(k) -= x * U.col(k).head(k);
    }
  }
}

// Gaussian elimination with partial pivoting, which leaves A upper triangular.
void eliminate(Matrix& A, Matrix& B) {
  const Index n = A.rows();
  for (Index k = 0; k + 1 < n; ++k) {
    Index pivot = 0;
    A.col(k).tail(n - k).cwiseAbs().maxCoeff(&pivot);
    A.row(k).swap(A.row(k + pivot));
    B.row(k).swap(B.row(k + pivot));
    for (Index i = k + 1; i < n; ++i) {
      const double factor = A(i, k) / A(k, k);
      A.row(i).tail(n - k) -= factor * A.row(k).tail(n - k);
      B.row(i) -= factor * B.row(k);
    }
  }
}

// Householder reflections, which leave R in the upper triangle of A.
void reflect_columns(Matrix& A, Index columns) {
  for (Index k = 0; k < std::min(A.rows() - 1, columns); ++k) {
    auto v = A.col(k).tail(A.rows() - k);
    const double largest = v.cwiseAbs().maxCoeff();
    if (largest == 0) {
      continue;
    }
    v /= largest;
    const double length = std::copysign(v.norm(), v(0));
    v(0) += length;
    const double weight = 1 / (length * v(0));
    for (Index j = k + 1; j < A.cols(); ++j) {
      auto column = A.col(j).tail(A.rows() - k);
      column -= (weight * v.dot(column)) * v;
    }
    v(0) = -length * largest;
  }
}

// With `job` 'V', M becomes its eigenvectors.
Vector diagonalise(Matrix& M, char job) {
  const Index n = M.rows();
  Vector values(n);
  if (n > 0 && (!M.allFinite() ||
                LAPACKE_dsyevd(LAPACK_COL_MAJOR, job, 'L', n, M.data(), n, values.data()) != 0)) {
    values.setConstant(not_a_number);
  }
  return values;
}

}  // namespace

Matrix multiply(const Matrix& A, const Matrix& B) {
  if (A.size() * B.cols() > 512) {
    return A * B;
  }
  Matrix product = Matrix::Zero(A.rows(), B.cols());
  for (Index j = 0; j < B.cols(); ++j) {
    for (Index k = 0; k < A.cols(); ++k) {
      const double factor = B(k, j);
      for (Index i = 0; i < A.rows(); ++i) {
        product(i, j) += A(i, k) * factor;
      }
    }
  }
  return product;
}

Matrix symmetrised(const Matrix& M) { return (M + M.transpose()) / 2; }

Matrix congruence(const Matrix& M, const Matrix& X) {
  return symmetrised(multiply(X.transpose(), multiply(M, X)));
}

Matrix power(const Matrix& A, Index k) {
  if (k <= 1) {
    return k == 1 ? A : Matrix::Identity(A.rows(), A.rows());
  }
  const Matrix root = power(A, k / 2);
  const Matrix square = multiply(root, root);
  return k % 2 == 0 ? square : multiply(square, A);
}

std::optional<Matrix> solve_linear(Matrix A, Matrix B) {
  const Index n = A.rows();
  if (n <= few_columns) {
    eliminate(A, B);
    substitute_back(A, B);
  } else {
    std::vector<lapack_int> pivots(n);
    if (LAPACKE_dgesv(LAPACK_COL_MAJOR, n, B.cols(), A.data(), n, pivots.data(), B.data(), n) !=
        0) {
      return std::nullopt;
    }
  }
  if (!B.allFinite()) {
    return std::nullopt;
  }
  return B;
}

Matrix solve_upper(const Matrix& U, Matrix B) {
  const Index n = B.rows();
  if (n <= few_columns || B.cols() == 1) {
    substitute_back(U, B);
  } else if (LAPACKE_dtrtrs_work(LAPACK_COL_MAJOR, 'U', 'N', 'N', n, B.cols(), U.data(), U.rows(),
                                 B.data(), B.rows()) != 0) {
    B.setConstant(not_a_number);
  }
  return B;
}

double estimate_least_singular_value(const Matrix& U, const Vector& scale) {
  // Inverse iteration on UᵀU, which converges at once when one value is far below the rest.
  const Index n = scale.size();
  Matrix v(n, 1);
  for (Index i = 0; i < n; ++i) {
    v(i) = std::cos(static_cast<double>(i * i) + 0.5);
  }
  substitute_back(U, v);
  v = v.cwiseProduct(scale);
  v = v.cwiseProduct(scale) / v.norm();
  for (Index k = 0; k < n; ++k) {
    v(k) = (v(k) - U.col(k).head(k).dot(v.col(0).head(k))) / U(k, k);
  }
  const double growth = v.norm();
  return growth > 0 ? 1 / growth : 0;
}

std::optional<Matrix> cholesky(Matrix M) {
  const Index n = M.rows();
  if (!M.allFinite() ||
      (n > 0 && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, M.data(), n) != 0)) {
    return std::nullopt;
  }
  M.triangularView<Eigen::StrictlyUpper>().setZero();
  return M;
}

void triangularise(Matrix& A, Index columns) {
  const Index rows = A.rows();
  const Index rank = std::min(rows, columns);
  if (rank == 0 || A.cols() <= few_columns) {
    reflect_columns(A, columns);
  } else {
    // The recursive variant does nearly all its work in matrix products.
    const Index block = std::min<Index>(rank, rank < 128 ? 16 : rank < 512 ? 32 : 64);
    Matrix reflectors(block, rank);
    Matrix work(block, A.cols());
    LAPACKE_dgeqrt_work(LAPACK_COL_MAJOR, rows, columns, block, A.data(), rows, reflectors.data(),
                        block, work.data());
    LAPACKE_dgemqrt_work(LAPACK_COL_MAJOR, 'L', 'T', rows, A.cols() - columns, rank, block,
                         A.data(), rows, reflectors.data(), block, A.data() + rows * columns, rows,
                         work.data());
  }
  A.leftCols(columns).triangularView<Eigen::StrictlyLower>().setZero();
}

Matrix triangular_factor(Matrix A) {
  triangularise(A, A.cols());
  if (A.cols() < A.rows()) {
    return A.topRows(A.cols());
  }
  return A;
}

LeastSquares least_squares(Matrix A, const Matrix& B, double tolerance) {
  const Index rows = A.rows();
  const Index columns = A.cols();
  if (A.size() == 0 || !A.allFinite() || !B.allFinite()) {
    return {Matrix::Zero(columns, B.cols()), 0};
  }
  Vector lengths(columns);
  for (Index j = 0; j < columns; ++j) {
    const double length = A.col(j).norm();
    lengths(j) = length > 0 ? length : 1;
    A.col(j) /= lengths(j);
  }
  Matrix X = Matrix::Zero(std::max(rows, columns), B.cols());
  X.topRows(rows) = B;
  std::vector<lapack_int> pivots(columns, 0);
  lapack_int rank = 0;
  LAPACKE_dgelsy(LAPACK_COL_MAJOR, rows, columns, B.cols(), A.data(), rows, X.data(), X.rows(),
                 pivots.data(), tolerance, &rank);
  return {lengths.cwiseInverse().asDiagonal() * X.topRows(columns), rank};
}

SingularValues singular_value_decomposition(Matrix A) {
  const Index rows = A.rows();
  const Index columns = A.cols();
  const Index count = std::min(rows, columns);
  SingularValues result{Vector(count), Matrix::Identity(rows, count),
                        Matrix::Identity(columns, columns)};
  if (count > 0 &&
      (!A.allFinite() || LAPACKE_dgesdd(LAPACK_COL_MAJOR, rows >= columns ? 'S' : 'A', rows,
                                        columns, A.data(), rows, result.values.data(),
                                        result.U.data(), rows, result.V.data(), columns) != 0)) {
    result.values.setConstant(not_a_number);
  }
  result.V.transposeInPlace();
  return result;
}

SymmetricEigen symmetric_eigen(Matrix M) {
  Vector values = diagonalise(M, 'V');
  return {std::move(values), std::move(M)};
}

Vector symmetric_eigenvalues(Matrix M) { return diagonalise(M, 'N'); }

std::vector<Complex> eigenvalues(Matrix A) {
  const Index n = A.rows();
  std::vector<Complex> values(n, infinity);
  Matrix parts(n, 2);
  if (n > 0 && A.allFinite() &&
      LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, A.data(), n, parts.col(0).data(),
                    parts.col(1).data(), nullptr, 1, nullptr, 1) == 0) {
    for (Index i = 0; i < n; ++i) {
      values[i] = {parts(i, 0), parts(i, 1)};
    }
  }
  return values;
}

double spectral_radius(const Matrix& A) {
  double radius = 0;
  for (const Complex& value : eigenvalues(A)) {
    radius = std::max(radius, std::abs(value));
  }
  return radius;
}

double spectral_abscissa(const Matrix& A) {
  double abscissa = -infinity;
  for (const Complex& value : eigenvalues(A)) {
    abscissa = std::max(abscissa, value.real());
  }
  return abscissa;
}

}  // namespace skewlab
