#include "learner_node/learning/fit.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "learner_node/learning/statistics.h"

namespace skewlab {

Fit::Fit(const Streams& streams, std::span<const Pair> pairs)
    : layout(streams.layout()), moments(streams.moments(pairs, whole_row)) {}

double Fit::spare_rows() const { return static_cast<double>(moments.rows - layout.next.first); }

double Fit::log_noise() const {
  return moments.log_residual(layout.next) -
         static_cast<double>(layout.next.count) * std::log(std::max(spare_rows(), 1.0));
}

double Fit::log_probe() const {
  const double spare = std::max(static_cast<double>(moments.rows - layout.u.end()), 1.0);
  return moments.log_residual(layout.u) - static_cast<double>(layout.u.count) * std::log(spare);
}

bool Fit::exact() const {
  if (spare_rows() < 2 || !moments.explained(layout.next, exact_tolerance)) {
    return false;
  }
  for (Index j = layout.next.first; j < layout.next.end(); ++j) {
    if (moments.share_left(j, layout.u.first) > 100 * exact_tolerance) {
      return true;
    }
  }
  return false;
}

bool Fit::unprobed() const {
  return spare_rows() >= 2 && moments.first_dependent(layout.u, 100 * exact_tolerance) >= 0;
}

bool Fit::follows_state() const {
  for (Index j = layout.u.first; j < layout.u.end(); ++j) {
    if (moments.share_left(j, j) < 0.25 * moments.share_left(j, layout.x.first)) {
      return true;
    }
  }
  return false;
}

double distance_between(const Fit& fit, const Fit& other) {
  const Columns next = fit.layout.next;
  Moments moments = fit.moments;
  moments.add_noise(next, 100 * exact_tolerance);
  const Matrix change = multiply(moments.R.topLeftCorner(next.first, next.first),
                                 other.moments.regress(next) - fit.moments.regress(next));
  const Matrix whitened =
      multiply(change, solve_upper(moments.R.bottomRightCorner(next.count, next.count),
                                   Matrix::Identity(next.count, next.count)));
  const double distance =
      singular_value_decomposition(whitened).values(0) * std::sqrt(fit.spare_rows());
  return std::isfinite(distance) ? distance : infinity;
}

bool Evidence::significant(double z) const {
  return rows > 0 && rows * information + degrees > chi_squared(degrees, z);
}

double Evidence::strength() const {
  if (rows <= 0) {
    return -1e9;
  }
  const double variance =
      2 * degrees / (rows * rows) + 4 * std::clamp(information, 0.0, 1.0) / rows;
  return information - 3 * std::sqrt(variance);
}

Evidence evidence(const Moments& moments, Columns source, Columns targets) {
  if (moments.rows < targets.end() + 2) {
    return {.pairs = moments.rows};
  }
  // Bartlett's correction makes rows × information close to χ² even for few rows.
  const double rows = static_cast<double>(moments.rows - source.first) -
                      static_cast<double>(source.count + targets.count + 1) / 2;
  const auto degrees = static_cast<double>(source.count * targets.count);
  return {moments.information(source, targets) - degrees / rows, rows, degrees, moments.rows};
}

Evidence evidence_given_past(const Streams& streams, const Pairs& pairs) {
  const auto& transitions = streams.transitions();
  Pairs following;
  std::ranges::copy_if(pairs, std::back_inserter(following), [&](Pair pair) {
    return pair.transition > 0 &&
           transitions[pair.transition - 1].to == transitions[pair.transition].from;
  });
  const Layout& layout = streams.layout();
  const Index n = layout.x.count;
  return evidence(streams.moments(following, {Part::operating_point, Part::earlier_state,
                                              Part::state, Part::input, Part::next_state}),
                  {layout.u.first + n, layout.u.count}, {layout.next.first + n, n});
}

}  // namespace skewlab
