#include "learner_node/learning/residuals.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "learner_node/learning/statistics.h"

namespace skewlab {
namespace {

constexpr double outlier_z = 3.7;

// The typical size of χ² values as a multiple of what it should be, or 1 if chance can explain it.
double typical_scale(std::vector<double> squares, double degrees) {
  const double doubt = 1 + 5 / std::sqrt(static_cast<double>(squares.size() + 1) * degrees);
  return std::clamp(doubt * median(std::move(squares)) / chi_squared(degrees, 0), 1e-3, 1.0);
}

Vector squared_rows(const Matrix& table, Columns columns) {
  Vector sums = Vector::Zero(table.rows());
  for (Index j = columns.first; j < columns.end(); ++j) {
    sums += table.col(j).cwiseAbs2();
  }
  return sums;
}

}  // namespace

Residuals::Residuals(const Streams& streams, const Fit& fit, double tolerance)
    : streams_(streams), tolerant_(tolerance > 0) {
  const Layout& layout = fit.layout;
  const auto rows = static_cast<double>(fit.moments.rows);
  Moments moments = fit.moments;
  Vector shares(layout.next.count);
  for (Index i = 0; i < shares.size(); ++i) {
    shares(i) =
        exact_tolerance +
        (tolerant_ ? tolerance * moments.share_left(layout.next.first + i, layout.u.first) : 0);
  }
  moments.add_noise(layout.next, shares);
  // The last columns of R⁻¹ take the table to orthonormal residuals.
  const Index width = layout.next.end();
  spare_rows_ = std::max(fit.spare_rows(), 1.0);
  inverse_ = solve_upper(moments.R, Matrix::Identity(width, width));
  whitened_ = inverse_.rightCols(layout.next.count) * std::sqrt(spare_rows_);
  const Matrix effect = whitened_.middleRows(layout.u.first, layout.u.count);
  const Matrix probed_effect =
      moments.R.block(layout.u.first, layout.u.first, layout.u.count, layout.u.count) * effect;
  directions_ = singular_value_decomposition(probed_effect.transpose()).U;
  separation_ = 2 * probed_effect.squaredNorm() / rows;
  inflation_ = rows / spare_rows_;
}

double Residuals::limit() const {
  return inflation_ * chi_squared(static_cast<double>(directions()), outlier_z);
}

Matrix Residuals::needs(const Pairs& pairs) const {
  const Layout& layout = streams_.layout();
  const Matrix weights = whitened_ * directions_;
  Matrix of_states(weights.rows() - layout.u.count, weights.cols());
  of_states.topRows(layout.u.first) = weights.topRows(layout.u.first);
  of_states.bottomRows(layout.next.count) = weights.bottomRows(layout.next.count);
  return streams_.combine(pairs, {Part::operating_point, Part::state, Part::next_state}, of_states);
}

Matrix Residuals::supplies(Index first_slot, Index count) const {
  const Layout& layout = streams_.layout();
  Pairs slots(count);
  for (Index i = 0; i < count; ++i) {
    // The first slot is always filled, and stands in for those that are not.
    const bool missing = streams_.input_at(first_slot + i) == no_sample;
    slots[i].slot = missing ? 0 : static_cast<int>(first_slot + i);
  }
  const Matrix effect = -whitened_.middleRows(layout.u.first, layout.u.count);
  Matrix result = streams_.combine(slots, {Part::input}, effect * directions_);
  for (Index i = 0; i < count; ++i) {
    if (streams_.input_at(first_slot + i) == no_sample) {
      result.col(i).setConstant(std::nan(""));
    }
  }
  return result;
}

Vector Residuals::surprises(const Pairs& pairs, const Pairs& fitted) const {
  constexpr Index chunk = 2048;
  const Index count = std::ssize(pairs);
  const Index unknowns = streams_.layout().next.first;
  const Index n = whitened_.cols();
  Vector misfits(count);
  Vector totals(count);  // in all directions, which also shows states that are not neighbours
  Vector leverages(count);
  std::vector<double> typical;
  const Index stride = (count / 4096) | 1;
  auto member = fitted.begin();
  for (Index first = 0; first < count; first += chunk) {
    const Index size = std::min(chunk, count - first);
    const Matrix rows =
        multiply(streams_.table(std::span(pairs).subspan(first, size), whole_row), inverse_);
    leverages.segment(first, size) = squared_rows(rows, {0, unknowns});
    totals.segment(first, size) = squared_rows(rows, {unknowns, n});
    misfits.segment(first, size) =
        squared_rows(multiply(rows.rightCols(n), directions_), {0, directions()});
    for (Index i = first; i < first + size; ++i) {
      while (member != fitted.end() && member->transition < pairs[i].transition) {
        ++member;
      }
      const bool is_fitted = member != fitted.end() && *member == pairs[i];
      const double leverage = leverages(i);
      const double weight = spare_rows_ / (is_fitted ? std::max(1 - leverage, 1e-6) : 1 + leverage);
      misfits(i) *= weight;
      totals(i) *= weight;
      if (is_fitted && i % stride == 0) {
        typical.push_back(misfits(i));
      }
    }
  }
  // A covariance from few rows makes new rows look further out than they are.
  const auto limit_for = [&](Index degrees, double z) {
    const double spare = std::max(spare_rows_ - static_cast<double>(n), 0.3 * spare_rows_);
    return chi_squared(static_cast<double>(degrees), z) * spare_rows_ / spare;
  };
  const double scale =
      tolerant_ ? 1 : typical_scale(std::move(typical), static_cast<double>(directions()));
  Vector result = (misfits / (scale * limit_for(directions(), outlier_z)))
                      .cwiseMax(totals / limit_for(n, outlier_z + 1));
  // A wild reading spoils the transition from it as well, but that one bends the fit its own way.
  const double far_out =
      6 * static_cast<double>(unknowns) / (spare_rows_ + static_cast<double>(unknowns));
  for (Index i = count - 1; i > 0; --i) {
    if (leverages(i) > far_out && pairs[i].transition == pairs[i - 1].transition + 1 &&
        result(i - 1) > 2) {
      result(i) = std::max(result(i), result(i - 1));
    }
  }
  return result;
}

}  // namespace skewlab
