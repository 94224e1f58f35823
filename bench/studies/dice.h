#pragma once

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

#include "common/math/matrix.h"

namespace skewlab::studies {

// Random draws that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  double normal() { return boost::random::normal_distribution<double>()(engine_); }
  double uniform(double least, double most) {
    return least + (most - least) * boost::random::uniform_01<double>()(engine_);
  }
  double log_uniform(double least, double most) {
    return std::exp(uniform(std::log(least), std::log(most)));
  }
  int integer(int least, int most) { return least + static_cast<int>(bits() % (most - least + 1)); }
  bool chance(double probability) { return uniform(0, 1) < probability; }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  Matrix normal(Index rows, Index columns) {
    Matrix M(rows, columns);
    for (Index i = 0; i < M.size(); ++i) {
      M(i) = normal();
    }
    return M;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace skewlab::studies
