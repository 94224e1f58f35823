#include "learner_node/learning/plant_estimate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "learner_node/learning/instruments.h"
#include "learner_node/learning/statistics.h"

namespace skewlab {
namespace {

// The true model lies further out, in the one direction that would destabilise a given loop, less
// than once in a million.
constexpr double plausible_z = 4.75;
// A state that the others explain but for this share is lost in round-off.
constexpr double least_independence = 1e-12;

Regression regress(const Pairing& pairing, bool on_instruments) {
  return on_instruments ? regress_on_instruments(*pairing.streams, pairing.consensus)
                        : regress_plainly(pairing.consensus.fit);
}

UncertainModel model_of(Regression regression, const Layout& layout) {
  const Index size = layout.x.count + layout.u.count;
  return {{regression.coefficients.middleRows(layout.x.first, layout.x.count).transpose(),
           regression.coefficients.bottomRows(layout.u.count).transpose()},
          std::move(regression.noise),
          solve_upper(regression.information.bottomRightCorner(size, size),
                      Matrix::Identity(size, size))
              .transpose()};
}

// Whether the constant of the regression is more than its own error.
bool has_constant(const Regression& regression, const Fit& fit) {
  const Layout& layout = fit.layout;
  const Index size = layout.next.first;
  const double error =
      solve_upper(regression.information, Matrix::Identity(size, size)).row(0).norm();
  if (fit.exact()) {
    // Without the constant, a state's residual would grow by its coefficient over this error.
    const Vector lengths = fit.moments.R.rightCols(layout.next.count).colwise().norm();
    return (regression.coefficients.row(0).transpose().array().abs() >
            exact_tolerance * error * lengths.array())
        .any();
  }
  const auto whitened =
      solve_linear(regression.noise, regression.coefficients.row(0).transpose() / error);
  const auto n = static_cast<double>(layout.x.count);
  return !whitened || whitened->squaredNorm() * std::max(1 - n / fit.spare_rows(), 0.1) >
                          chi_squared(n, student(fit.spare_rows(), 3.5));
}

// The least move from the data's mean, in units of each signal's spread, to an equilibrium.
void find_equilibrium(const Fit& fit, const Matrix& coefficients, PlantEstimate& estimate) {
  const Index n = fit.layout.x.count;
  const Index size = n + fit.layout.u.count;
  const Matrix& R = fit.moments.R;
  const Vector mean = R.block(0, 1, 1, size).transpose() / R(0, 0);
  const Vector spread = R.block(1, 1, size, size).colwise().norm().transpose();
  Matrix drift = coefficients.bottomRows(size).transpose();
  drift.leftCols(n).diagonal().array() -= 1;
  const Matrix at_mean = coefficients.row(0).transpose() + multiply(drift, mean);
  const Matrix scaled = drift * spread.asDiagonal();
  const Matrix weights = least_squares(multiply(scaled, scaled.transpose()), at_mean).X;
  const Vector point = mean - spread.asDiagonal() * multiply(scaled.transpose(), weights);
  estimate.operating_state = point.head(n);
  estimate.operating_input = point.tail(size - n);
}

double share_explained(const Fit& fit) {
  const Layout& layout = fit.layout;
  const Matrix& R = fit.moments.R;
  double sum = 0;
  for (Index i = 0; i < layout.x.count; ++i) {
    const auto next = R.col(layout.next.first + i);
    const double change = (next - R.col(layout.x.first + i)).squaredNorm();
    const double left = next.tail(layout.next.count).squaredNorm() *
                        static_cast<double>(fit.moments.rows) / fit.spare_rows();
    sum += fit.exact() ? 1 : std::max(1 - left / change, 0.0);
  }
  return sum / static_cast<double>(layout.x.count);
}

// Whether the noise is strong enough to hide a slow mode, were it the sensors' noise. Least squares
// would take such a mode for one that is gone in a sample.
bool may_hide_a_mode(const Pairing& pairing) {
  const Fit& fit = pairing.consensus.fit;
  const Layout& layout = fit.layout;
  for (Index j = layout.next.first; j < layout.next.end() && !fit.exact(); ++j) {
    if (fit.moments.share_left(j, layout.next.first) >
        0.6 * fit.moments.share_left(j, layout.x.first)) {
      return true;
    }
  }
  return pairing.character.signal_to_noise < plain_signal_to_noise;
}

}  // namespace

std::variant<PlantEstimate, Refusal> estimate_plant(Pairing& pairing) {
  Fit& fit = pairing.consensus.fit;
  const bool serial = !fit.exact() && residuals_are_serial(*pairing.streams, pairing.consensus);
  Regression regression = regress(pairing, serial);
  if (fit.layout.c.count > 0 && !has_constant(regression, fit)) {
    pairing.streams->drop_operating_point();
    fit.moments = fit.moments.select({fit.layout.x, fit.layout.u, fit.layout.next});
    fit.layout = pairing.streams->layout();
    regression = regress(pairing, serial);
  }
  const Layout& layout = fit.layout;
  if (const Index state = fit.moments.first_dependent(layout.x, least_independence); state >= 0) {
    return Refusal{Status::not_exciting,
                   fmt::format("the data are not exciting enough: state {} is constant or follows "
                               "from the others, so some mode of the plant never moves",
                               state + 1)};
  }
  PlantEstimate estimate;
  // The noise of an exact fit is known: it is the floor that stands for round-off.
  estimate.reach =
      (fit.exact() ? plausible_z : student(fit.spare_rows(), plausible_z)) + pairing.rivals.spread;
  estimate.fit = share_explained(fit);
  if (layout.c.count > 0) {
    find_equilibrium(fit, regression.coefficients, estimate);
  }
  estimate.models.push_back(model_of(std::move(regression), layout));
  if (!serial && may_hide_a_mode(pairing)) {
    estimate.models.push_back(model_of(regress(pairing, true), layout));
  }
  return estimate;
}

}  // namespace skewlab
