// Scores as people read them in a log.
#pragma once

#include <string>

#include "monitor_node/scoring/scorer.h"

namespace skewlab {

// One line that says how wrong a gain is: "optimal, spectral radius 0.9811", or
// "UNSTABLE, spectral radius 1.0335, gain off by 963%, learning gap 10.2".
std::string display_truth(const Truth& truth);

// "stable, spectral radius 0.9811"
std::string display_stability(double spectral_radius);

// "stable, worst margin 0.31/s, worst cost 4.2"
std::string display_box(const BoxScore& box);

}  // namespace skewlab
