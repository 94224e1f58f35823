// The algebraic Riccati equation in the one form that all of the solver's methods work on.
#pragma once

#include <optional>

#include "common/math/problem.h"

namespace skewlab {

// AᵀP + PA - PBSBᵀP + Q = 0, or AᵀPA - P - AᵀPB(S + BᵀPB)⁻¹BᵀPA + Q = 0. The inputs are scaled so
// that their weight S is diagonal, with +1 for a control and -1 for a disturbance.
struct RiccatiEquation {
  TimeDomain time = TimeDomain::discrete;
  Matrix A;
  Matrix B;
  Vector signs;  // the diagonal of S
  Matrix Q;

  // BSBᵀ
  [[nodiscard]] Matrix coupling() const;
};

// Changes the state's units, x = Dz, so that the rows and columns of the Hamiltonian matrix are of
// like size, and returns the diagonal of D. The solution becomes DPD.
Vector balance(RiccatiEquation& equation);

// Each of these two proposes a stabilising solution, which the caller must check.

// Fast, but it needs Q to see every unstable mode, and can lose digits on a hard problem.
std::optional<Matrix> solve_by_doubling(const RiccatiEquation& equation);
// Ten times slower, and needs only that the solution exists.
std::optional<Matrix> solve_by_qz(const RiccatiEquation& equation);

// A proposed solution, with what follows from it.
struct RiccatiCandidate {
  Matrix P;
  Matrix K;
  Matrix closed_loop;   // A - BK
  Matrix defect;        // the equation's left side
  double residual = 0;  // the defect's norm, relative to the size of the terms
};

// Improves P by Newton's method until round-off stops it. Nothing if P gives no finite gain.
std::optional<RiccatiCandidate> refine(const RiccatiEquation& equation, Matrix P);

}  // namespace skewlab
