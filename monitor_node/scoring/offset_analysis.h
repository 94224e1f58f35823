// The model-based analysis in Zhai et al., "Timing-Aware Resilience of Data-driven Off-policy
// Reinforcement Learning for Discrete-Time Systems" (2023).
#pragma once

#include "monitor_node/scoring/scorer.h"

namespace skewlab {

// ‖ζ̂ - ζ*‖, where ζ stacks the regression's unknowns: P, BᵀPA and BᵀPB, or P and K in continuous
// time. Nothing if the result lacks one of them.
std::optional<double> learning_gap(const LinearSystem& system, TimeDomain time,
                                   const RiccatiSolution& optimal, const Learned& learned);

// For a discrete problem. The paper's offset is δ = -facts.offset_samples.
OffsetAnalysis analyse_offset(const LinearSystem& system, const LearningSetup& setup,
                              const RiccatiSolution& optimal, const Learned& learned,
                              const WindowFacts& facts);

}  // namespace skewlab
