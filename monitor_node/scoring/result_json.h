// Results as they appear in `--json`, in summary.json and in events.jsonl.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "monitor_node/scoring/scorer.h"

namespace skewlab {

using Json = nlohmann::ordered_json;

// The version of every JSON document that skewlab writes.
constexpr int result_format = 1;

// A list of rows, or null for an empty matrix.
Json matrix_json(const Matrix& matrix);
// {"K", "P"}, or null if there is no solution.
Json solution_json(const RiccatiSolution& solution);
// {"nominal", gain_name}
Json box_json(const BoxComparison& box, const char* gain_name);
// One method's result. Its "truth" is null without a score.
Json result_json(const Learned& learned, const std::optional<Truth>& truth);

}  // namespace skewlab
