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

// `degree` qualifies the fault: "not", or "barely" under a loose tolerance.
std::optional<std::string> mode_fault(const RiccatiEquation& equation, Index controls,
                                      double tolerance, std::string_view degree) {
  const auto& [time, A, B, signs, Q] = equation;
  if (const auto mode = unstabilisable_mode(time, A, B.leftCols(controls), tolerance)) {
    return fmt::format(
        "(A, B) is {0} stabilisable: the mode at {1} is not stable, and is {0} controllable from "
        "the input",
        degree, mode_text(*mode));
  }
  if (is_positive(Q, Definiteness::definite, tolerance)) {
    return std::nullopt;
  }
  if (const auto mode = undetectable_boundary_mode(time, A, Q, tolerance)) {
    return fmt::format(
        "(A, Q) is {0} detectable: the mode at {1} lies on the {2} and is {0} weighted by Q, so "
        "the cheapest gain leaves it undamped",
        degree, mode_text(*mode), time == TimeDomain::discrete ? "unit circle" : "imaginary axis");
  }
  return std::nullopt;
}

bool is_answer(const RiccatiEquation& equation, const RiccatiCandidate& candidate) {
  if (candidate.residual > acceptable_residual ||
      !(stability_margin(equation.time, eigenvalues(candidate.closed_loop)) > 0)) {
    return false;
  }
  // With a disturbance, a stabilising solution may be indefinite, and then bounds no cost.
  const Matrix& P = candidate.P;
  return equation.signs.minCoeff() > 0 ||
         symmetric_eigenvalues(P)(0) >= -std::sqrt(machine_epsilon) * P.norm();
}

std::optional<RiccatiCandidate> best_answer(const RiccatiEquation& equation) {
  std::optional<RiccatiCandidate> best;
  for (const auto method : {solve_by_doubling, solve_by_qz}) {
    std::optional<Matrix> P = method(equation);
    auto candidate = P ? refine(equation, std::move(*P)) : std::nullopt;
    if (candidate && (!best || candidate->residual < best->residual) &&
        is_answer(equation, *candidate)) {
      best = std::move(candidate);
    }
    if (best && best->residual <= good_residual) {
      break;
    }
  }
  return best;
}

std::string explain_failure(const RiccatiEquation& equation, const Objective& objective) {
  if (auto fault = mode_fault(equation, objective.R.rows(), 1e-7, "barely")) {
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

  // Round-off couples a hidden mode just enough to fake a solution, so look for one first.
  const double round_off = 8 * machine_epsilon * static_cast<double>(system.A.rows());
  if (auto fault = mode_fault(equation, m, round_off, "not")) {
    return refusal(std::move(*fault));
  }
  const std::optional<RiccatiCandidate> answer = best_answer(equation);
  if (!answer) {
    return refusal(explain_failure(equation, objective));
  }
  const Matrix unscaled_K = answer->K.topRows(m) * inverse_scale.asDiagonal();
  return {true, "", multiply(input_scale, unscaled_K),
          inverse_scale.asDiagonal() * answer->P * inverse_scale.asDiagonal(), answer->residual};
}

}  // namespace skewlab
