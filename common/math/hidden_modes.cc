// Round-off splits a repeated eigenvalue, which defeats a rank test at each eigenvalue, and it
// grows along a staircase reduction of the whole matrix. So each cluster of close eigenvalues is
// split off by a Schur form, and only that small block is reduced.
#include "common/math/hidden_modes.h"

#include <algorithm>
#include <cmath>

#include "common/math/schur.h"
#include "common/math/stability.h"

namespace skewlab {
namespace {

// The eigenvalues of T that C does not observe.
std::vector<Complex> unobserved(Matrix T, Matrix C, double least_output, double least_coupling) {
  for (double least = least_output; T.size() > 0; least = least_coupling) {
    const SingularValues svd = singular_value_decomposition(C);
    const Index seen = (svd.values.array() > least).count();
    if (seen == 0) {
      break;
    }
    // The directions seen so far act as outputs for the rest.
    const Index rest = T.rows() - seen;
    const Matrix rotated = multiply(svd.V.transpose(), multiply(T, svd.V));
    C = rotated.topRightCorner(seen, rest);
    T = rotated.bottomRightCorner(rest, rest);
  }
  return eigenvalues(T);
}

// Labels each value with the first member of its cluster. Conjugates share a cluster.
std::vector<std::size_t> cluster(const std::vector<Complex>& values, double radius) {
  const auto folded = [&](std::size_t i) {
    return Complex(values[i].real(), std::abs(values[i].imag()));
  };
  std::vector<std::size_t> labels(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    labels[i] = i;
    for (std::size_t j = 0; j < i; ++j) {
      if (labels[i] != labels[j] && std::norm(folded(i) - folded(j)) <= radius * radius) {
        const std::size_t kept = std::min(labels[i], labels[j]);
        const std::size_t merged = std::max(labels[i], labels[j]);
        std::replace(labels.begin(), labels.end(), merged, kept);
      }
    }
  }
  return labels;
}

// Among the hidden modes of one cluster, one that is on the boundary or, if asked, beyond it.
std::optional<Complex> offender(TimeDomain time, const std::vector<Complex>& hidden,
                                bool boundary_only, double round_off) {
  if (hidden.empty()) {
    return std::nullopt;
  }
  // The mean of a split eigenvalue is accurate, though its parts are not.
  const auto count = static_cast<double>(hidden.size());
  const bool complex = std::ranges::all_of(
      hidden, [](Complex mode) { return std::abs(mode.imag()) > 1e-3 * std::abs(mode); });
  Complex mean = 0;
  Complex folded_mean = 0;
  for (const Complex& mode : hidden) {
    mean += mode / count;
    folded_mean += Complex(mode.real(), std::abs(mode.imag())) / count;
  }
  double spread = 0;
  for (const Complex& mode : hidden) {
    spread = std::max(spread, std::abs(mode - mean));
  }
  std::vector<Complex> suspects{complex && spread > std::sqrt(round_off) ? folded_mean : mean};
  suspects.insert(suspects.end(), hidden.begin(), hidden.end());
  for (const Complex& mode : suspects) {
    const double margin = stability_margin(time, mode);
    if (margin <= round_off && (!boundary_only || margin >= -round_off)) {
      const auto cleaned = [&](double part) { return std::abs(part) <= round_off ? 0 : part; };
      return Complex(cleaned(mode.real()), cleaned(std::abs(mode.imag())));
    }
  }
  return std::nullopt;
}

// With `weight`, C is a quadratic form, and only the modes on the boundary count.
std::optional<Complex> hidden_mode(TimeDomain time, const Matrix& A, const Matrix& C,
                                   double tolerance, bool weight) {
  const std::optional<Schur> whole = real_schur(A);
  if (!whole) {
    return std::nullopt;
  }
  const double size = A.norm();
  const double round_off = 16 * machine_epsilon * size;
  // An eigenvalue repeated k times splits by the k-th root of the round-off; this allows for four.
  Matrix motion = A;
  motion.diagonal().array() -= time == TimeDomain::discrete ? 1 : 0;
  const double radius = std::max(1e-3 * motion.norm(), 4 * round_off);

  const std::vector<std::size_t> labels = cluster(whole->eigenvalues, radius);
  std::vector<bool> suspect(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double margin = stability_margin(time, whole->eigenvalues[i]);
    if (margin <= radius && (!weight || margin >= -radius)) {
      suspect[labels[i]] = true;
    }
  }
  for (std::size_t label = 0; label < labels.size(); ++label) {
    if (!suspect[label]) {
      continue;
    }
    std::vector<bool> members(labels.size());
    std::transform(labels.begin(), labels.end(), members.begin(),
                   [&](std::size_t other) { return other == label; });
    if (const auto part = invariant_part(*whole, members)) {
      // An error in Z enters ZᵀCZ only squared where the weight does not see the mode.
      const Matrix& Z = part->schur.Z;
      const auto hidden =
          unobserved(part->schur.T, weight ? congruence(C, Z) : multiply(C, Z),
                     tolerance * std::min(part->condition, 1e2) * C.norm(), tolerance * size);
      const double uncertainty = round_off * std::min(part->condition, 1e4);
      if (const auto mode = offender(time, hidden, weight, uncertainty)) {
        return mode;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Complex> unstabilisable_mode(TimeDomain time, const Matrix& A, const Matrix& B,
                                           double tolerance) {
  // What an input reaches does not depend on its unit.
  Matrix C = B.transpose();
  for (Index i = 0; i < C.rows(); ++i) {
    if (const double largest = C.row(i).cwiseAbs().maxCoeff(); largest > 0) {
      C.row(i) /= largest;
    }
  }
  return hidden_mode(time, A.transpose(), C, tolerance, false);
}

std::optional<Complex> undetectable_boundary_mode(TimeDomain time, const Matrix& A, const Matrix& Q,
                                                  double tolerance) {
  return hidden_mode(time, A, Q, tolerance, true);
}

}  // namespace skewlab
