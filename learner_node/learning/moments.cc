#include "learner_node/learning/moments.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// A column of zeros still needs a floor, and its square must not underflow.
constexpr double least_noise = 1e-140;

}  // namespace

Moments floored_moments(Matrix table, Index rows, double floor) {
  const Index top = table.rows() - table.cols();
  for (Index j = 0; j < table.cols(); ++j) {
    table(top + j, j) = std::max(floor * table.col(j).norm(), least_noise);
  }
  return {triangular_factor(std::move(table)), rows};
}

void Moments::add(const Moments& other) {
  if (rows == 0) {
    *this = other;
  } else if (other.rows > 0) {
    Matrix both(R.rows() + other.R.rows(), R.cols());
    both.topRows(R.rows()) = R;
    both.bottomRows(other.R.rows()) = other.R;
    R = triangular_factor(std::move(both));
    rows += other.rows;
  }
}

void Moments::add_noise(Columns columns, const Vector& shares) {
  // The rows above the first of these columns do not change.
  const Index size = R.cols() - columns.first;
  Matrix table = Matrix::Zero(size + columns.count, size);
  table.topRows(size) = R.bottomRightCorner(size, size);
  for (Index j = 0; j < columns.count; ++j) {
    table(size + j, j) = std::max(shares(j) * R.col(columns.first + j).norm(), least_noise);
  }
  R.bottomRightCorner(size, size) = triangular_factor(std::move(table));
}

Moments Moments::select(std::initializer_list<Columns> groups) const {
  Index width = 0;
  for (const Columns& group : groups) {
    width += group.count;
  }
  Matrix table(R.rows(), width);
  Index next = 0;
  for (const Columns& group : groups) {
    table.middleCols(next, group.count) = R.middleCols(group.first, group.count);
    next += group.count;
  }
  return {triangular_factor(std::move(table)), rows};
}

Matrix Moments::regress(Columns targets) const {
  return solve_upper(R.topLeftCorner(targets.first, targets.first),
                     R.block(0, targets.first, targets.first, targets.count));
}

double Moments::log_residual(Columns targets) const {
  double sum = 0;
  for (Index j = targets.first; j < targets.end(); ++j) {
    sum += 2 * std::log(std::abs(R(j, j)));
  }
  return sum;
}

double Moments::share_left(Index column, Index explaining) const {
  const auto entries = R.col(column).head(column + 1);
  const double length = entries.norm();
  return length > 2 * least_noise ? entries.tail(column + 1 - explaining).norm() / length : 0;
}

bool Moments::explained(Columns targets, double tolerance) const {
  for (Index j = targets.first; j < targets.end(); ++j) {
    if (!(share_left(j, targets.first) < tolerance)) {
      return false;
    }
  }
  return true;
}

Index Moments::first_dependent(Columns columns, double tolerance) const {
  for (Index j = columns.first; j < columns.end(); ++j) {
    if (!(share_left(j, j) >= tolerance)) {
      return j - columns.first;
    }
  }
  return -1;
}

double Moments::information(Columns source, Columns targets) const {
  // With E the targets' residual factor and C their rows for the source, this is
  // log det(EᵀE + CᵀC) - log det(EᵀE).
  const Moments without{triangular_factor(R.block(source.first, targets.first,
                                                  source.count + targets.count, targets.count)),
                        rows};
  return without.log_residual({0, targets.count}) - log_residual(targets);
}

}  // namespace skewlab
