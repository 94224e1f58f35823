#pragma once

#include <algorithm>
#include <span>

#include "common/math/linalg.h"
#include "common/math/problem.h"

namespace skewlab {

// How far a pole lies inside the unit circle, or to the left of the imaginary axis. It is negative
// for an unstable pole.
inline double stability_margin(TimeDomain time, Complex pole) {
  return time == TimeDomain::discrete ? 1 - std::abs(pole) : -pole.real();
}

// The least margin among several poles.
inline double stability_margin(TimeDomain time, std::span<const Complex> poles) {
  double least = infinity;
  for (const Complex& pole : poles) {
    least = std::min(least, stability_margin(time, pole));
  }
  return least;
}

}  // namespace skewlab
