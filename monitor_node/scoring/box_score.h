#pragma once

#include "monitor_node/scoring/scorer.h"

namespace skewlab {

// The worst case of u = -Kx, undelayed and in the objective's time domain, at the centre and the
// corners of the box around the nominal plant, which must have an uncertainty. Where the corners
// are too many to try, it searches them by flipping one parameter at a time.
BoxScore score_box(const PlantModel& plant, const LearningSetup& setup, const Matrix& K);

}  // namespace skewlab
