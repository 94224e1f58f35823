#include "common/math/discretise.h"

#include <cmath>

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
  Matrix E(X.rows(), X.rows());
  for (int k = terms; k >= 2; --k) {
    E.noalias() = X * series;
    series = E / k;
    series.diagonal().array() += 1;
  }
  E.noalias() = X * series;
  Matrix B = series * continuous.B;
  B *= step;

  for (int i = 0; i < doublings; ++i) {
    const Matrix EB = E * B;
    const Matrix EE = E * E;
    B = 2 * B + EB;
    E = 2 * E + EE;
  }
  E.diagonal().array() += 1;
  return {std::move(E), std::move(B)};
}

}  // namespace skewlab
