// The structure-preserving doubling algorithm of Chu, Fan and Lin (2005). Each step doubles the
// horizon of the finite-horizon problem, using only matrix products and one linear solve.
#include <cmath>

#include "common/math/linalg.h"
#include "common/math/riccati_equation.h"

namespace skewlab {
namespace {

// P = H + AᵀP(I + GP)⁻¹A
struct SymplecticForm {
  Matrix A;
  Matrix G;
  Matrix H;
};

// The Cayley transform s → (s + shift) / (s - shift) takes the left half-plane into the unit disc.
std::optional<SymplecticForm> cayley_form(const Matrix& A, const Matrix& G, const Matrix& Q) {
  const Index n = A.rows();
  const Matrix I = Matrix::Identity(n, n);
  // The root mean square of the Hamiltonian's entries per row gauges the size of its eigenvalues.
  // The odd factor keeps the shift off an eigenvalue of A that is a round number.
  const double shift =
      1.2345 * std::sqrt((A.squaredNorm() + G.norm() * Q.norm()) / static_cast<double>(n));
  const Matrix shifted = A - shift * I;
  const auto inverse = solve_linear(shifted, I);
  if (!inverse) {
    return std::nullopt;
  }
  const Matrix Q_inverse = multiply(Q, *inverse);
  const Matrix inverse_G = multiply(*inverse, G);
  const auto V = solve_linear(shifted + multiply(G, Q_inverse.transpose()), I);
  if (!V) {
    return std::nullopt;
  }
  return SymplecticForm{I + 2 * shift * *V,
                        2 * shift * symmetrised(multiply(inverse_G, V->transpose())),
                        2 * shift * symmetrised(multiply(V->transpose(), Q_inverse))};
}

}  // namespace

std::optional<Matrix> solve_by_doubling(const RiccatiEquation& equation) {
  constexpr int most_doublings = 64;
  std::optional<SymplecticForm> form = SymplecticForm{equation.A, equation.coupling(), equation.Q};
  if (equation.time == TimeDomain::continuous) {
    form = cayley_form(form->A, form->G, form->H);
  }
  if (!form) {
    return std::nullopt;
  }
  auto& [A, G, H] = *form;
  const Index n = A.rows();
  for (int doubling = 0; doubling < most_doublings; ++doubling) {
    Matrix W = multiply(G, H);
    W.diagonal().array() += 1;
    Matrix both(n, 2 * n);
    both << A, G;
    const auto solved = solve_linear(std::move(W), std::move(both));
    if (!solved) {
      return std::nullopt;
    }
    const Matrix W_A = solved->leftCols(n);
    H += symmetrised(multiply(A.transpose(), multiply(H, W_A)));
    G += congruence(solved->rightCols(n), A.transpose());
    A = multiply(A, W_A);
    // A falls as the closed loop's 2ᵏ-th power, and what H still lacks is of the order of its
    // square.
    if (A.squaredNorm() < machine_epsilon) {
      return std::move(H);
    }
  }
  return std::nullopt;
}

}  // namespace skewlab
