#include "common/math/weights.h"

#include <fmt/core.h>

#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {

bool is_positive(const Matrix& M, Definiteness required, double tolerance) {
  const bool definite = required == Definiteness::definite;
  const double largest = M.cwiseAbs().maxCoeff();
  if (largest == 0) {
    return !definite;
  }
  // Raising the diagonal by a fraction of itself is a shift of the scaled matrix. An entry that
  // should be zero may also hold round-off from the largest ones.
  const double round_off = 8 * static_cast<double>(M.rows()) * machine_epsilon * largest;
  Matrix shifted = M;
  for (Index i = 0; i < M.rows(); ++i) {
    shifted(i, i) += definite ? -tolerance * M(i, i) : tolerance * std::abs(M(i, i)) + round_off;
  }
  return cholesky(std::move(shifted)).has_value();
}

std::optional<std::string> weight_fault(const Matrix& weight, Definiteness required) {
  // Room for a product such as CᵀC that was saved with a dozen digits.
  constexpr double rounding = 1e-10;
  if (!weight.allFinite()) {
    return "has an entry that is not a finite number";
  }
  const double largest = weight.cwiseAbs().maxCoeff();
  for (Index j = 0; j < weight.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      const double scale = std::sqrt(std::abs(weight(i, i))) * std::sqrt(std::abs(weight(j, j)));
      if (std::abs(weight(i, j) - weight(j, i)) > rounding * scale + 1e-13 * largest) {
        return fmt::format("is not symmetric: entry ({0}, {1}) is {2} but entry ({1}, {0}) is {3}",
                           i + 1, j + 1, weight(i, j), weight(j, i));
      }
    }
  }
  const bool definite = required == Definiteness::definite;
  const Matrix symmetric = symmetrised(weight);
  if (is_positive(symmetric, required, definite ? 64 * machine_epsilon : rounding)) {
    return std::nullopt;
  }
  const double least = symmetric_eigenvalues(symmetric)(0);
  if (definite && least > -64 * machine_epsilon * largest) {
    return "is not positive definite: it is singular";
  }
  return fmt::format("is not positive {}: it has the eigenvalue {:.4g}",
                     definite ? "definite" : "semidefinite", least);
}

}  // namespace skewlab
