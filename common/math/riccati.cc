#include "common/math/riccati.h"

#include <fmt/core.h>

#include <cmath>

#include "common/math/hidden_modes.h"
#include "common/math/riccati_equation.h"
#include "common/math/stability.h"
#include "common/math/weights.h"

namespace skewlab {
namespace {

// A larger residual is never given as an answer.
constexpr double acceptable_residual = 1e-7;
// A smaller one is not worth trying another method for.
constexpr double good_residual = 1e-11;

RiccatiSolution refusal(std::string reason) {
  RiccatiSolution solution;
  solution.reason = std::move(reason);
  return solution;
}

std::optional<std::string> input_fault(const LinearSystem& system, const Objective& objective) {
  if (!system.A.allFinite() || !system.B.allFinite()) {
    return "the plant's matrices are too large to represent";
  }
  if (const auto fault = weight_fault(objective.Q, Definiteness::semidefinite)) {
    return "Q " + *fault;
  }
  if (const auto fault = weight_fault(objective.R, Definiteness::definite)) {
    return "R " + *fault;
  }
  if (objective.uncertainty && objective.time == TimeDomain::discrete) {
    return "a robust problem needs continuous time";
  }
  if (objective.uncertainty && !(objective.uncertainty->gamma > 0)) {
    return "gamma must be positive";
  }
  return std::nullopt;
}

// With u = input_scale · v, the controls v have unit weight. The disturbances come after them.
RiccatiEquation standard_form(const LinearSystem& system, const Objective& objective,
                              const Matrix& input_scale) {
  const Index m = system.B.cols();
  const Index q = objective.uncertainty ? objective.uncertainty->L.cols() : 0;
  RiccatiEquation equation{objective.time, system.A, Matrix(system.A.rows(), m + q),
                           Vector::Ones(m + q), symmetrised(objective.Q)};
  equation.B.leftCols(m) = multiply(system.B, input_scale);
  if (const auto& uncertainty = objective.uncertainty) {
    equation.B.rightCols(q) = uncertainty->L / std::sqrt(uncertainty->gamma);
    equation.signs.tail(q).setConstant(-1);
    equation.Q +=
        congruence(uncertainty->gamma * Matrix::Identity(q, q), uncertainty->N.transpose());
  }
  return equation;
}

std::string mode_text(Complex mode) {
  return mode.imag() == 0 ? fmt::format("{:.6g}", mode.real())
                          : fmt::format("{:.6g} ± {:.6g}i", mode.real(), mode.imag());
}

// `degree` qualifies a fault: "not", or "barely" under a loose tolerance.
std::optional<std::string> reach_fault(const RiccatiEquation& equation, double tolerance,
                                       std::string_view degree) {
  const Index controls = (equation.signs.array() > 0).count();
  const auto mode =
      unstabilisable_mode(equation.time, equation.A, equation.B.leftCols(controls), tolerance);
  if (!mode) {
    return std::nullopt;
  }
  return fmt::format(
      "(A, B) is {0} stabilisable: the mode at {1} is not stable, and is {0} controllable from "
      "the input",
      degree, mode_text(*mode));
}

std::optional<std::string> sight_fault(const RiccatiEquation& equation, double tolerance,
                                       std::string_view degree) {
  if (is_positive(equation.Q, Definiteness::definite, tolerance)) {
    return std::nullopt;
  }
  const auto mode = undetectable_boundary_mode(equation.time, equation.A, equation.Q, tolerance);
  if (!mode) {
    return std::nullopt;
  }
  return fmt::format(
      "(A, Q) is {0} detectable: the mode at {1} lies on the {2} and is {0} weighted by Q, so "
      "the cheapest gain leaves it undamped",
      degree, mode_text(*mode),
      equation.time == TimeDomain::discrete ? "unit circle" : "imaginary axis");
}

std::optional<std::string> mode_fault(const RiccatiEquation& equation, double tolerance,
                                      std::string_view degree) {
  const auto fault = reach_fault(equation, tolerance, degree);
  return fault ? fault : sight_fault(equation, tolerance, degree);
}

struct RiccatiAnswer {
  RiccatiCandidate candidate;
  // Round-off can couple a mode that is out of reach just enough to fake a solution, but only one
  // with a huge P or a pole next to the boundary.
  bool beyond_doubt = false;
};

// Lyapunov's test that every pole is `margin` inside the boundary: P > 0, and along the loop xᵀPx
// falls by over twice that share of itself. It costs far less than the poles, but often fails for a
// stable loop if Q is singular.
bool is_certified(const RiccatiEquation& equation, const RiccatiCandidate& candidate,
                  double margin) {
  Matrix surplus = equation.Q + congruence(equation.signs.asDiagonal(), candidate.K) -
                   candidate.defect - 2 * margin * candidate.P;
  const double round_off = 1e-6 * margin * candidate.P.norm();
  surplus.diagonal().array() -= round_off;
  return cholesky(std::move(surplus)) && cholesky(candidate.P);
}

// A proposed P, refined, if it passes the checks of its residual and its closed loop.
std::optional<RiccatiAnswer> checked(const RiccatiEquation& equation, std::optional<Matrix> P) {
  auto candidate = P ? refine(equation, std::move(*P)) : std::nullopt;
  if (!candidate || candidate->residual > acceptable_residual) {
    return std::nullopt;
  }
  const double size = candidate->P.norm();
  const double ample = 1e-6 * candidate->closed_loop.norm();
  const double margin = ample > 0 && is_certified(equation, *candidate, ample)
                            ? ample
                            : stability_margin(equation.time, eigenvalues(candidate->closed_loop));
  // With a disturbance, a stabilising solution may be indefinite, and then bounds no cost.
  if (!(margin > 0) || (equation.signs.minCoeff() < 0 && symmetric_eigenvalues(candidate->P)(0) <
                                                             -std::sqrt(machine_epsilon) * size)) {
    return std::nullopt;
  }
  const bool beyond_doubt = margin >= ample && size < 1e8;
  return RiccatiAnswer{std::move(*candidate), beyond_doubt};
}

std::string explain_failure(const RiccatiEquation& equation, const Objective& objective) {
  if (auto fault = mode_fault(equation, 1e-7, "barely")) {
    return *fault;
  }
  if (objective.uncertainty) {
    return fmt::format(
        "the robust Riccati equation has no positive semidefinite, stabilising solution at gamma = "
        "{}; try another gamma, usually a larger one, or a smaller uncertainty",
        objective.uncertainty->gamma);
  }
  return "the problem is too ill-conditioned for double precision: no solution passed the checks "
         "of its residual and its closed loop";
}

}  // namespace

RiccatiSolution solve_riccati(const LinearSystem& system, const Objective& objective) {
  if (auto fault = input_fault(system, objective)) {
    return refusal(std::move(*fault));
  }
  const Index m = system.B.cols();
  const Matrix input_scale =
      solve_upper(cholesky(symmetrised(objective.R))->transpose(), Matrix::Identity(m, m));
  RiccatiEquation equation = standard_form(system, objective, input_scale);
  const Vector inverse_scale = balance(equation).cwiseInverse();

  std::optional<RiccatiAnswer> answer = checked(equation, solve_by_doubling(equation));
  const double round_off = 8 * machine_epsilon * static_cast<double>(system.A.rows());
  const auto find_fault = answer && answer->beyond_doubt ? sight_fault : mode_fault;
  if (auto fault = find_fault(equation, round_off, "not")) {
    return refusal(std::move(*fault));
  }
  if (!answer || answer->candidate.residual > good_residual) {
    auto other = checked(equation, solve_by_qz(equation));
    if (other && (!answer || other->candidate.residual < answer->candidate.residual)) {
      answer = std::move(other);
    }
  }
  if (!answer) {
    return refusal(explain_failure(equation, objective));
  }
  const RiccatiCandidate& best = answer->candidate;
  return {true, "", multiply(input_scale, best.K.topRows(m) * inverse_scale.asDiagonal()),
          inverse_scale.asDiagonal() * best.P * inverse_scale.asDiagonal(), best.residual};
}

}  // namespace skewlab
