#include "common/math/discretise.h"

#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {

// Sums the series over a step h so short that ‖Ah‖ ≤ 1/4, then doubles the step. It carries
// E = exp(Ah) - I rather than exp(Ah), in which the slow modes of a stiff plant would be rounded
// away against the identity. Nothing is inverted, so A may be singular.
LinearSystem discretise(const LinearSystem& continuous, double seconds) {
  constexpr int terms = 12;  // the first one left out is 4⁻¹²/13! < 1e-17
  const double size = 4 * std::abs(seconds) * continuous.A.cwiseAbs().colwise().sum().maxCoeff();
  const int doublings = std::isfinite(size) && size > 1 ? std::ilogb(size) + 1 : 0;
  const double step = std::ldexp(seconds, -doublings);
  const Matrix X = continuous.A * step;

  // Σ Xᵏ/(k + 1)!, by Horner's rule.
  Matrix series = Matrix::Identity(X.rows(), X.rows());
  for (int k = terms; k >= 2; --k) {
    series = multiply(X, series);
    series /= k;
    series.diagonal().array() += 1;
  }
  Matrix E = multiply(X, series);
  Matrix B = step * multiply(series, continuous.B);

  for (int i = 0; i < doublings; ++i) {
    B = 2 * B + multiply(E, B);
    E = 2 * E + multiply(E, E);
  }
  E.diagonal().array() += 1;
  return {std::move(E), std::move(B)};
}

}  // namespace skewlab
