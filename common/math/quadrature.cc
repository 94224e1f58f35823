#include "common/math/quadrature.h"

#include <array>

namespace skewlab {
namespace {

constexpr int widest_panel = 8;

// The integral over [0, width] of the polynomial that is 1 at `node` and 0 at the other integers.
double lagrange_integral(int width, int node) {
  // In powers of the distance from the panel's middle, so that the terms barely cancel.
  const double half = width / 2.0;
  std::array<double, widest_panel + 1> coefficients{1};
  double denominator = 1;
  for (int other = 0; other <= width; ++other) {
    if (other != node) {
      for (int k = width; k >= 0; --k) {
        coefficients[k] = (k > 0 ? coefficients[k - 1] : 0) - (other - half) * coefficients[k];
      }
      denominator *= node - other;
    }
  }
  double integral = 0;
  double reach = half;
  for (int k = 0; k <= width; k += 2) {
    integral += 2 * coefficients[k] * reach / (k + 1);
    reach *= half * half;
  }
  return integral / denominator;
}

}  // namespace

std::vector<double> newton_cotes_weights(int intervals) {
  std::vector<double> weights(intervals + 1);
  int first = 0;
  for (int panels = (intervals + widest_panel - 1) / widest_panel; panels > 0; --panels) {
    const int width = (intervals - first) / panels;
    for (int node = 0; node <= width; ++node) {
      weights[first + node] += lagrange_integral(width, node);
    }
    first += width;
  }
  return weights;
}

}  // namespace skewlab
