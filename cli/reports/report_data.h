// What the report pages draw. Its size is bounded, however long the run or large the sweep is.
#pragma once

#include <filesystem>

#include "monitor_node/scoring/result_json.h"

namespace skewlab {

// For run_report.html.
Json run_report_data(const std::filesystem::path& folder);

// For sweep_report.html.
Json sweep_report_data(const std::filesystem::path& table);

}  // namespace skewlab
