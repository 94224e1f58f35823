#include "plant_node/physics.h"

#include <algorithm>

#include "common/math/discretise.h"
#include "common/runtime/multiply.h"

namespace skewlab {
namespace {

Matrix side_by_side(const Matrix& left, const Matrix& right) {
  Matrix both(left.rows(), left.cols() + right.cols());
  both << left, right;
  return both;
}

Vector unless_zero(const Vector& deviations) {
  return deviations.isZero(0) ? Vector() : deviations;
}

void add_noise(const Vector& deviations, Random& random, double* values) {
  for (Index i = 0; i < deviations.size(); ++i) {
    values[i] += deviations[i] * random.normal();
  }
}

}  // namespace

Physics::Physics(const PlantSettings& settings, std::uint64_t seed)
    : continuous_(settings.model.time == TimeDomain::continuous),
      system_(settings.model.actual()),
      step_(settings.sample_period),
      z_(settings.x0.begin(), settings.x0.end()),
      scratch_(z_.size()),
      process_noise_(unless_zero(settings.process_noise)),
      measurement_noise_(unless_zero(settings.measurement_noise)),
      process_draws_(seed, "process noise"),
      measurement_draws_(seed, "measurement noise") {
  if (const auto& uncertainty = settings.model.uncertainty; uncertainty && uncertainty->excite) {
    system_.B = side_by_side(system_.B, uncertainty->L);
  }
  use(continuous_ ? discretise(system_, to_seconds(step_)) : system_);
  z_.resize(AB_.cols());
  // Beyond this growth, a probe of ordinary size is lost in the state's round-off.
  constexpr double growth = 1e12;
  limit_ = growth * std::max({1.0, settings.x0.norm(), settings.process_noise.norm()});
}

void Physics::use(const LinearSystem& discrete) { AB_ = side_by_side(discrete.A, discrete.B); }

void Physics::actuate(std::span<const double> command) {
  std::ranges::copy(command, z_.begin() + AB_.rows());
}

void Physics::advance(Duration passed) {
  // At a steady drift, intervals differ by a nanosecond only because times are whole numbers.
  if (continuous_ && std::chrono::abs(passed - step_) > Duration(1)) {
    step_ = passed;
    use(discretise(system_, to_seconds(step_)));
  }
  multiply(AB_, z_.data(), scratch_.data());
  add_noise(process_noise_, process_draws_, scratch_.data());
  for (std::size_t i = 0; i < scratch_.size(); ++i) {
    diverged_ |= !(std::abs(scratch_[i]) <= limit_);
    z_[i] = scratch_[i];
  }
}

std::span<const double> Physics::measure() {
  if (measurement_noise_.size() == 0) {
    return {z_.data(), scratch_.size()};
  }
  std::copy_n(z_.begin(), scratch_.size(), scratch_.begin());
  add_noise(measurement_noise_, measurement_draws_, scratch_.data());
  return scratch_;
}

}  // namespace skewlab
