// Two studies of the aligned learner. A run depends on its seed alone, so the tests repeat a slice.
#pragma once

#include <cstdint>
#include <string>

namespace skewlab::studies {

// Offset, drift, a step, stamp jitter and loss, all at once.
struct TimingRun {
  std::string kind;
  bool counted = false;  // with perfect clocks, noise alone costs under 0.1%
  bool accepted_with_perfect_clocks = false;
  bool recovered = false;     // an accepted gain costs within 1% of that with perfect clocks
  bool offset_found = false;  // to within half a sample
  std::string story;
};
TimingRun run_timing_study(std::uint64_t seed);

// Data that are poor in many ways, and both methods' gains put to the gate.
struct GateRun {
  std::string kind;
  int destabilising = 0;  // gains that converged and would destabilise the true loop
  int destabilising_accepted = 0;
  int good = 0;  // stable gains that cost within 10% of the optimum
  int good_refused = 0;
  int accepted = 0;
  std::string story;
};
GateRun run_gate_study(std::uint64_t seed);

}  // namespace skewlab::studies
