#include "common/math/riccati_equation.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "common/math/lyapunov.h"

namespace skewlab {
namespace {

// The power of two d that roughly minimises a·d + q·d² + b/d + g/d². It is 1 if that has no
// minimum.
double balancing_factor(double a, double q, double b, double g) {
  if (a + q == 0 || b + g == 0) {
    return 1;
  }
  const auto size = [&](double d) { return (a + q * d) * d + (b + g / d) / d; };
  double d = 1;
  for (const double step : {2.0, 0.5}) {
    while (size(d * step) < 0.95 * size(d)) {
      d *= step;
    }
  }
  return d;
}

std::optional<RiccatiCandidate> assess(const RiccatiEquation& equation, Matrix P) {
  const auto& [time, A, B, signs, Q] = equation;
  const Matrix S = signs.asDiagonal();
  const Matrix BtP = multiply(B.transpose(), P);
  std::optional<Matrix> K = time == TimeDomain::discrete
                                ? solve_linear(S + multiply(BtP, B), multiply(BtP, A))
                                : multiply(S, BtP);
  if (!K) {
    return std::nullopt;
  }
  // With E = A - BK - I, the discrete equation is EᵀP + PE + EᵀPE + Q + KᵀSK = 0. Unlike the usual
  // form it loses no digits when fast sampling puts A close to I.
  const Matrix BK = multiply(B, *K);
  Matrix E = A;
  E.diagonal().array() -= time == TimeDomain::discrete ? 1 : 0;
  // Multiplied out, because the round-off of P·(BK) under a high gain would mislead Newton's
  // method.
  const Matrix PE = multiply(P, E) - multiply(BtP.transpose(), *K);
  E -= BK;
  const Matrix effort = congruence(S, *K);
  Matrix defect = PE + PE.transpose() + Q + effort;
  double terms = 2 * PE.norm() + Q.norm() + effort.norm();
  if (time == TimeDomain::discrete) {
    const Matrix EtPE = multiply(E.transpose(), PE);
    defect += symmetrised(EtPE);
    terms += EtPE.norm();
  }
  const double residual = terms == 0 ? 0 : defect.norm() / terms;
  if (!std::isfinite(residual) || !std::isfinite(terms)) {
    return std::nullopt;
  }
  return RiccatiCandidate{std::move(P), std::move(*K), A - BK, std::move(defect), residual};
}

}  // namespace

Matrix RiccatiEquation::coupling() const { return congruence(signs.asDiagonal(), B.transpose()); }

// Osborne's iteration, kept symplectic as in Benner, "Symplectic balancing of Hamiltonian
// matrices" (2001).
Vector balance(RiccatiEquation& equation) {
  constexpr int most_sweeps = 50;
  const Index n = equation.A.rows();
  Matrix A = equation.A.cwiseAbs();
  A.diagonal().setZero();
  Matrix G = equation.coupling().cwiseAbs();
  Matrix Q = equation.Q.cwiseAbs();

  // A factor common to all states leaves A alone, so steps on single states would be slow to find
  // it.
  const double common = balancing_factor(0, Q.sum(), 0, G.sum());
  Vector scale = Vector::Constant(n, common);
  Q *= common * common;
  G /= common * common;
  for (int sweep = 0, changed = 1; changed > 0 && sweep < most_sweeps; ++sweep) {
    changed = 0;
    for (Index i = 0; i < n; ++i) {
      const auto off_diagonal = [&](const Matrix& M) {
        return M.col(i).head(i).sum() + M.col(i).tail(n - i - 1).sum();
      };
      const double d = balancing_factor(2 * (A.col(i).sum() + off_diagonal(Q)), Q(i, i),
                                        2 * (A.row(i).sum() + off_diagonal(G)), G(i, i));
      if (d != 1) {
        ++changed;
        scale(i) *= d;
        A.col(i) *= d;
        A.row(i) /= d;
        Q.col(i) *= d;
        Q.row(i) *= d;
        G.col(i) /= d;
        G.row(i) /= d;
      }
    }
  }
  const Vector inverse = scale.cwiseInverse();
  equation.A = inverse.asDiagonal() * equation.A * scale.asDiagonal();
  equation.B = inverse.asDiagonal() * equation.B;
  equation.Q = scale.asDiagonal() * equation.Q * scale.asDiagonal();
  return scale;
}

std::optional<RiccatiCandidate> refine(const RiccatiEquation& equation, Matrix P) {
  constexpr int most_steps = 60;
  // Far from the solution the residual may rise for a while. Close to it, a rise is round-off.
  constexpr double close = 1e-9;
  const double round_off = std::min(5e-12, 2 * machine_epsilon * static_cast<double>(P.size()));
  std::optional<RiccatiCandidate> best = assess(equation, std::move(P));
  std::optional<RiccatiCandidate> current = best;
  int setbacks = 0;
  for (int step = 0; current && best->residual > round_off && step < most_steps; ++step) {
    const auto correction = solve_lyapunov(equation.time, current->closed_loop, current->defect);
    current = correction ? assess(equation, current->P + *correction) : std::nullopt;
    if (!current) {
      break;
    }
    const bool progress = current->residual < best->residual / 2;
    if (current->residual < best->residual) {
      best = current;
    }
    setbacks = progress ? 0 : setbacks + 1;
    if (setbacks >= (best->residual < close ? 1 : 6)) {
      break;
    }
  }
  return best;
}

}  // namespace skewlab
