// The few statistics that the aligned method's tests and thresholds rest on. A `z` is a tail
// probability, given as that many standard deviations of a normal distribution.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace skewlab {

// The quantile of χ² with `degrees` degrees of freedom, after Wilson and Hilferty (1931).
inline double chi_squared(double degrees, double z) {
  const double variance = 2 / (9 * degrees);
  const double root = 1 - variance + z * std::sqrt(variance);
  return degrees * root * root * root;
}

// The quantile of Student's t with `degrees` degrees of freedom; a little too large for few.
inline double student(double degrees, double z) {
  return std::sqrt(degrees * std::expm1(z * z / std::max(degrees - 0.5, 0.5)));
}

// The upper of the middle values; zero if there are none.
inline double median(std::vector<double> values) {
  if (values.empty()) {
    return 0;
  }
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// The median of value(0) … value(count - 1). Of a long series it takes an even sample.
template <typename Value>
double sampled_median(std::ptrdiff_t count, Value value) {
  const std::ptrdiff_t stride = (count / 4096) | 1;
  std::vector<double> values;
  values.reserve(count / stride + 1);
  for (std::ptrdiff_t i = 0; i < count; i += stride) {
    values.push_back(value(i));
  }
  return median(std::move(values));
}

}  // namespace skewlab
