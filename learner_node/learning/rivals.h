// Asks whether a pairing stands out from the same pairing with every lag shifted.
#pragma once

#include <span>

#include "learner_node/learning/scrutiny.h"

namespace skewlab {

// The shifts that fit about as well. Smooth inputs have them nearby, and periodic ones a period
// away.
struct Rivals {
  static constexpr double widest_agreement = 8;  // in standard errors

  Index farthest = 0;  // in samples; zero if there are none
  double spread = 0;   // how far their models lie from the chosen one, in standard errors

  // Whether the choice among them matters.
  [[nodiscard]] bool disagree() const { return spread > widest_agreement; }
};

// Tries the `shifts` and those around zero. `gains` serve to tell echoes, which are not rivals.
Rivals find_rivals(const Streams& streams, const Consensus& consensus, const Character& character,
                   std::span<const Index> shifts, std::span<const Matrix> gains);

}  // namespace skewlab
