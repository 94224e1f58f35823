// The arithmetic of the probed F-16, at fixed sizes, for the peers that are written in C++.
#pragma once

#include <array>
#include <cstdio>

#include "common/clock/random.h"

namespace f16 {

using State = std::array<double, 3>;

constexpr State x0{10, -10, -3};

inline State advance(const State& x, double u) {
  return {0.9065 * x[0] + 0.0816 * x[1] - 0.0005 * x[2] - 0.0027 * u,
          0.0743 * x[0] + 0.9012 * x[1] - 0.0007 * x[2] - 0.0068 * u, 0.1327 * x[2] + u};
}

class Feedback {
 public:
  double operator()(const State& x) { return -(0.12 * x[1] + x[2]) + probe_.normal(); }

 private:
  // The draws that skewlab's controller makes with seed 1, so that the final states can be
  // compared.
  skewlab::Random probe_{skewlab::Random(1, "controller")(), "probe"};
};

inline void print_outcome(const State& x, long received) {
  std::printf("{\"x\": [%.17g, %.17g, %.17g], \"received\": %ld}\n", x[0], x[1], x[2], received);
}

}  // namespace f16
