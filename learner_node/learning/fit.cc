#include "learner_node/learning/fit.h"

#include <algorithm>
#include <cmath>

#include "learner_node/learning/statistics.h"

namespace skewlab {

Fit::Fit(const Streams& streams, std::span<const Pair> pairs)
    : layout(streams.layout()),
      moments(streams.moments(
          pairs, {Part::operating_point, Part::state, Part::input, Part::next_state})) {}

double Fit::spare_rows() const { return static_cast<double>(moments.rows - layout.next.first); }

double Fit::log_noise() const {
  return moments.log_residual(layout.next) -
         static_cast<double>(layout.next.count) * std::log(std::max(spare_rows(), 1.0));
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

}  // namespace skewlab
