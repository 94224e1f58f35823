// The loop as it really runs. The controller answers every `hold`-th sample with u = -Kx, and the
// plant first uses that command `delay` samples later. `sampled` is the plant over one sample.
#pragma once

#include "common/math/problem.h"

namespace skewlab {

// The plant over `samples` samples under a constant input: Aᵏ and (I + A + … + Aᵏ⁻¹)B.
LinearSystem held(const LinearSystem& sampled, Index samples);

// The matrix that takes the loop from one answered sample to the next. Its state is x, then the
// ⌈delay / hold⌉ commands that are still to act, newest first.
Matrix loop_matrix(const LinearSystem& sampled, const Matrix& K, int hold, int delay);

// The factor by which the loop's slowest mode grows per sample; below 1 is stable, and it is
// infinite for a gain that is not finite. It is the worst over constant delays in the range, of
// which at most 16 are tried, evenly spread.
//
// With up to 100 numbers in flight it is the spectral radius of the loop's matrix. With more, it
// is measured by running the loop, which takes time linear in the delay and is good to about 1e-4.
double loop_spectral_radius(const LinearSystem& sampled, const Matrix& K, int hold,
                            DelayRange delay);

// The trace of the matrix that gives Σ xᵀQx + uᵀRu over the plant's samples, from a first state
// with no command in flight. Nothing if the loop is unstable, or has over 100 numbers in flight or
// a hold of over 1,000.
std::optional<double> loop_cost(const LinearSystem& sampled, const Objective& objective,
                                const Matrix& K, int hold, int delay);

}  // namespace skewlab
