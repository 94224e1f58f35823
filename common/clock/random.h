// Seeded random numbers. Each component has its own stream, keyed by its name, so that adding a
// fault to a run changes no other draw. The distributions are Boost's, which unlike the standard
// library's give the same values everywhere.
#pragma once

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cstdint>
#include <limits>
#include <string_view>

namespace skewlab {

// SplitMix64 (Steele, Lea and Flood, 2014), started from the FNV-1a hash of the name.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(std::uint64_t seed, std::string_view stream) : state_(seed) {
    state_ = (*this)();
    for (const char letter : stream) {
      state_ = (state_ ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
    }
    state_ = (*this)();
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  double normal() { return boost::random::normal_distribution<double>()(*this); }
  double exponential() { return boost::random::exponential_distribution<double>()(*this); }
  // Draws nothing for an event that cannot happen.
  bool chance(double probability) { return probability > 0 && uniform() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace skewlab
