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

BellmanRegression::BellmanRegression(const FeatureLayout& layout, Matrix factor, Matrix undriven_L)
    : layout_(layout),
      factor_(std::move(factor)),
      undriven_L_(std::move(undriven_L)),
      gain_columns_(factor_.rows(), layout.xu_count() + layout.uu_count() + 1),
      triangle_(layout.unknowns(), layout.unknowns() + 1) {
  const Index p = layout.drop_count();
  triangle_.topLeftCorner(p, p) = factor_.topLeftCorner(p, p);
}

std::optional<PolicyValue> BellmanRegression::evaluate(const Matrix& K, const Matrix& cost) {
  fill_gain_columns(K, cost);
  factor_regression(K);
  if (!rank_deficient_) {
    // Any gain whose Lyapunov equation has one solution gives the same rank, so one test does.
    rank_deficient_ =
        !(estimate_least_singular_value(triangle_, uncancelled_norms(K)) >= least_excitation);
  }
  if (*rank_deficient_) {
    return std::nullopt;
  }
  const Matrix unknowns = solve_upper(triangle_, triangle_.rightCols(1));
  if (!unknowns.allFinite()) {
    return std::nullopt;
  }
  return unpack(unknowns);
}

// Column a is the feature (xᵀw)·x_j, where w is column a of the weights.
Matrix BellmanRegression::times_state(const Matrix& weights, Index j) const {
  Matrix products(factor_.rows(), layout_.states);
  for (Index i = 0; i < layout_.states; ++i) {
    products.col(i) = xx(i, j);
  }
  return multiply(products, weights);
}

void BellmanRegression::fill_gain_columns(const Matrix& K, const Matrix& cost) {
  const Index n = layout_.states;
  const Index m = layout_.inputs;
  auto W3_columns = gain_columns_.middleCols(layout_.xu_count(), layout_.uu_count());
  auto right_side = gain_columns_.col(gain_columns_.cols() - 1);
  W3_columns = factor_.rightCols(layout_.uu_count());
  right_side.setZero();
  Matrix weights(n, m + 1);
  weights.leftCols(m) = K.topRows(m).transpose();
  for (Index j = 0; j < n; ++j) {
    weights.col(m) = cost.col(j);
    const Matrix Kx_xj = times_state(weights, j);
    right_side += Kx_xj.col(m);
    for (Index b = 0; b < m; ++b) {
      const Index place = b * n + j;
      gain_columns_.col(place) = 2 * (factor_.col(layout_.xu_first() + place) + Kx_xj.col(b));
      // (u - Kx)ᵀW₃(u + Kx) = uᵀW₃u - (Kx)ᵀW₃(Kx)
      for (Index a = 0; a <= b && layout_.uu_count() > 0; ++a) {
        W3_columns.col(triangle_place(a, b)) -= K(b, j) * Kx_xj.col(a);
      }
    }
  }
}

void BellmanRegression::factor_regression(const Matrix& K) {
  const Index rows = factor_.rows();
  const Index p = layout_.drop_count();
  const Index count = layout_.unknowns();
  const Index width = gain_columns_.cols();
  if (undriven_L_.cols() == 0) {
    // The columns of P are triangular already, so only the rest needs factoring for this gain.
    Matrix rest = gain_columns_.bottomRows(rows - p);
    triangularise(rest, width);
    triangle_.topRightCorner(p, width) = gain_columns_.topRows(p);
    triangle_.bottomRightCorner(count - p, width) = rest.topRows(count - p);
    return;
  }
  // With w = 0 in the data, its term 2(K_w x)ᵀLᵀPx is linear in P, because L is known.
  const Matrix LK = multiply(undriven_L_, K.bottomRows(undriven_L_.cols()));
  Matrix whole(rows, count + 1);
  whole << factor_.leftCols(p), gain_columns_;
  for (Index j = 0; j < layout_.states; ++j) {
    const Matrix LKx_xj = times_state(LK.transpose(), j);
    for (Index i = 0; i < layout_.states; ++i) {
      whole.col(triangle_place(i, j)) += (i == j ? 2 : 1) * LKx_xj.col(i);
    }
  }
  triangularise(whole, whole.cols());
  triangle_ = whole.topRows(count);
}

// The size that each column would have if its terms did not cancel. Without a probe u + Kx is pure
// round-off, which scaling by the column's own norm would pass off as a signal.
Vector BellmanRegression::uncancelled_norms(const Matrix& K) const {
  const Index n = layout_.states;
  Matrix xx_norms(n, n);
  Vector norms(layout_.unknowns());
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i <= j; ++i) {
      xx_norms(i, j) = xx_norms(j, i) = xx(i, j).norm();
      norms(triangle_place(i, j)) = xx_norms(i, j) / layout_.span;
    }
  }
  const Matrix gain_size = K.cwiseAbs().transpose();
  const Matrix Kx_x_norms = multiply(xx_norms, gain_size);
  for (Index column = 0; column < layout_.xu_count(); ++column) {
    norms(layout_.drop_count() + column) =
        2 * (factor_.col(layout_.xu_first() + column).norm() + Kx_x_norms(column));
  }
  for (Index b = 0; b < layout_.inputs && layout_.uu_count() > 0; ++b) {
    for (Index a = 0; a <= b; ++a) {
      const Index place = triangle_place(a, b);
      norms(layout_.drop_count() + layout_.xu_count() + place) =
          factor_.col(layout_.uu_first() + place).norm() + gain_size.col(b).dot(Kx_x_norms.col(a));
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
