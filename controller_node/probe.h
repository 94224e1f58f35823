#pragma once

#include <span>

#include "common/clock/random.h"
#include "common/scenario/scenario.h"

namespace skewlab {

// The excitation that is added to each command. It goes by the count of commands, not by a clock.
class Probe {
 public:
  Probe(ProbeSettings settings, Duration command_period, std::uint64_t seed);

  [[nodiscard]] Index channels() const { return settings_.gaussian.size(); }
  void add(std::int64_t commands_so_far, std::span<double> command);

 private:
  ProbeSettings settings_;
  Duration command_period_;
  Random draws_;
};

}  // namespace skewlab
