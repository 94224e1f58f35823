#pragma once

#include <optional>
#include <vector>

#include "common/math/linalg.h"

namespace skewlab {

// AZ = ZT with orthonormal columns in Z. T is upper triangular but for a 2×2 block on its diagonal
// for each complex pair of eigenvalues.
struct Schur {
  Matrix T;
  Matrix Z;
  std::vector<Complex> eigenvalues;  // in the order of T's diagonal
};

// Nothing if A is not finite.
std::optional<Schur> real_schur(Matrix A);

struct InvariantPart {
  Schur schur;
  double condition = 1;  // how many times an error in A shows in the mean of these eigenvalues
};

// The part of `schur` that belongs to the chosen eigenvalues, so that Z spans their invariant
// subspace. Nothing if they are too close to the others to be told apart.
std::optional<InvariantPart> invariant_part(Schur schur, const std::vector<bool>& chosen);

// Replaces A with D⁻¹AD, whose rows and columns are of like size, and returns the diagonal of D.
// Its entries are powers of two, so no digit is lost.
Vector balance(Matrix& A);

}  // namespace skewlab
