#include "learner_node/learning/bellman_regression.h"

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Below this least singular value, round-off in the data would decide the gain's leading digits.
constexpr double least_excitation = 1e-14;

// A regression's unknowns multiply monomials, so an entry off the diagonal is counted twice.
Matrix symmetric_from_monomials(const double* coefficients, Index size) {
  Matrix M(size, size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < size; ++i) {
      M(i, j) = coefficients[triangle_place(i, j)] / (i == j ? 1 : 2);
    }
  }
  return M;
}

}  // namespace

BellmanRegression::BellmanRegression(const FeatureLayout& layout, const Matrix& factor, double span,
                                     Matrix undriven_L)
    : layout_(layout),
      span_(span),
      undriven_L_(std::move(undriven_L)),
      drop_(factor.leftCols(layout.drop_count())),
      xx_(factor.rows() * layout.states, layout.states),
      xu_(span * factor.middleCols(layout.drop_count() + layout.xx_count(), layout.xu_count())),
      uu_(span * factor.rightCols(layout.uu_count())) {
  for (Index i = 0; i < layout.states; ++i) {
    for (Index j = 0; j < layout.states; ++j) {
      xx_.col(i).segment(j * factor.rows(), factor.rows()) =
          span * factor.col(layout.drop_count() + triangle_place(i, j));
    }
  }
}

std::optional<PolicyValue> BellmanRegression::evaluate(const Matrix& K, const Matrix& cost) {
  const Matrix Kxx = multiply(xx_, K.transpose());
  const Matrix T = triangularise(Kxx, gain_columns(K, Kxx, cost));
  const Index count = layout_.unknowns();
  if (!rank_deficient_) {
    // Any gain whose Lyapunov equation has one solution gives the same rank, so one test does.
    const Matrix scaled = T.leftCols(count) * uncancelled_norms(K).cwiseInverse().asDiagonal();
    rank_deficient_ = !(estimate_least_singular_value(scaled) >= least_excitation);
  }
  if (*rank_deficient_) {
    return std::nullopt;
  }
  const Matrix unknowns = solve_upper(T, T.rightCols(1));
  if (!unknowns.allFinite()) {
    return std::nullopt;
  }
  return unpack(unknowns);
}

// The columns of W₂ and W₃, then the right side. Column a of Kxx stacks (Kx)_a·x_j for every j.
Matrix BellmanRegression::gain_columns(const Matrix& K, const Matrix& Kxx,
                                       const Matrix& cost) const {
  const Index rows = drop_.rows();
  const Index n = layout_.states;
  const Index xu_count = layout_.xu_count();
  Matrix columns(rows, xu_count + layout_.uu_count() + 1);
  const Eigen::Map<const Matrix> Kx_x(Kxx.data(), rows, xu_count);
  columns.leftCols(xu_count) = 2 * (xu_ + Kx_x);

  // (u - Kx)ᵀW₃(u + Kx) = uᵀW₃u - (Kx)ᵀW₃(Kx)
  columns.middleCols(xu_count, layout_.uu_count()) = uu_;
  for (Index b = 0; b < layout_.inputs && layout_.uu_count() > 0; ++b) {
    for (Index a = 0; a <= b; ++a) {
      for (Index j = 0; j < n; ++j) {
        columns.col(xu_count + triangle_place(a, b)) -= K(b, j) * Kx_x.col(a * n + j);
      }
    }
  }

  auto right_side = columns.col(columns.cols() - 1);
  right_side.setZero();
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) {
      right_side += (i == j ? 1 : 2) * cost(i, j) * xx_.col(i).segment(j * rows, rows);
    }
  }
  return columns;
}

// The upper triangular form of the whole regression: a row per unknown, the right side last.
Matrix BellmanRegression::triangularise(const Matrix& Kxx, const Matrix& columns) const {
  const Index rows = drop_.rows();
  const Index p = layout_.drop_count();
  const Index count = layout_.unknowns();
  if (undriven_L_.cols() == 0) {
    // The columns of P are triangular already, so only the rest needs factoring for this gain.
    Matrix T(count, count + 1);
    T.leftCols(p) = drop_.topRows(count);
    T.topRightCorner(p, columns.cols()) = columns.topRows(p);
    T.bottomRightCorner(count - p, columns.cols()) =
        triangular_factor(columns.bottomRows(rows - p)).topRows(count - p);
    return T;
  }
  // With w = 0 in the data, its term 2∫(K_w x)ᵀLᵀPx dt is linear in P, because L is known.
  const Matrix LKxx = multiply(Kxx.rightCols(undriven_L_.cols()), undriven_L_.transpose());
  Matrix whole(rows, count + 1);
  whole.rightCols(columns.cols()) = columns;
  for (Index j = 0; j < layout_.states; ++j) {
    for (Index i = 0; i <= j; ++i) {
      const Index place = triangle_place(i, j);
      whole.col(place) = drop_.col(place) + LKxx.col(i).segment(j * rows, rows) +
                         LKxx.col(j).segment(i * rows, rows);
    }
  }
  return triangular_factor(std::move(whole)).topRows(count);
}

// The size that each column would have if its terms did not cancel. Without a probe u + Kx is pure
// round-off, which scaling by the column's own norm would pass off as a signal.
Vector BellmanRegression::uncancelled_norms(const Matrix& K) const {
  const Index rows = drop_.rows();
  const Index n = layout_.states;
  Matrix xx_norms(n, n);
  Vector norms(layout_.unknowns());
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i <= j; ++i) {
      xx_norms(i, j) = xx_norms(j, i) = xx_.col(i).segment(j * rows, rows).norm();
      norms(triangle_place(i, j)) = xx_norms(i, j) / span_;
    }
  }
  const Matrix gain_size = K.cwiseAbs().transpose();
  const Matrix Kx_x_norms = multiply(xx_norms, gain_size);
  for (Index column = 0; column < layout_.xu_count(); ++column) {
    norms(layout_.drop_count() + column) = 2 * (xu_.col(column).norm() + Kx_x_norms(column));
  }
  for (Index b = 0; b < layout_.inputs && layout_.uu_count() > 0; ++b) {
    for (Index a = 0; a <= b; ++a) {
      const Index place = triangle_place(a, b);
      norms(layout_.drop_count() + layout_.xu_count() + place) =
          uu_.col(place).norm() + gain_size.col(b).dot(Kx_x_norms.col(a));
    }
  }
  return norms;
}

PolicyValue BellmanRegression::unpack(const Matrix& unknowns) const {
  const Index n = layout_.states;
  const Index m = layout_.inputs;
  const double* entries = unknowns.data();
  PolicyValue value{symmetric_from_monomials(entries, n), Matrix(m + undriven_L_.cols(), n), {}};
  entries += layout_.drop_count();
  value.W2.topRows(m) = Eigen::Map<const Matrix>(entries, n, m).transpose();
  if (undriven_L_.cols() > 0) {
    value.W2.bottomRows(undriven_L_.cols()) = multiply(undriven_L_.transpose(), value.P);
  }
  if (layout_.uu_count() > 0) {
    value.W3 = symmetric_from_monomials(entries + layout_.xu_count(), m);
  }
  return value;
}

}  // namespace skewlab
