// The parts of a run's report, each from one file of the run folder.
#pragma once

#include <filesystem>

#include "common/scenario/scenario.h"
#include "monitor_node/scoring/result_json.h"

namespace skewlab {

// {start, stop, windows, window_count, events, tallies}. Of a long run's windows it keeps the worst
// of each stretch, and the last; the tallies count them all.
Json journal_digest(const std::filesystem::path& journal);

// {states, inputs, stride, rows}: the first few of each, as rows of time and values. For a long run
// the rows trace the extremes of each stretch.
Json signal_digest(const std::filesystem::path& truth, Index states, Index inputs);

// {x0, steps, plants}: what the page needs to run the loop under any gain. Each plant is sampled.
// The first is the real one, and an uncertainty adds the corner that suits the nominal gain least.
Json response_models(const Scenario& scenario);

}  // namespace skewlab
