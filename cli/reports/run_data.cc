#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/reports/report_data.h"
#include "cli/reports/run_digests.h"
#include "common/scenario/scenario_source.h"
#include "common/text/errors.h"

namespace skewlab {

Json run_report_data(const std::filesystem::path& folder) {
  for (const char* name : {"events.jsonl", "scenario.yaml", "truth.csv"}) {
    if (!std::filesystem::exists(folder / name)) {
      throw InputError(fmt::format("{} is not a run folder: it has no {}", folder.string(), name));
    }
  }
  const Scenario scenario = ScenarioSource::load(folder / "scenario.yaml").resolve();
  const Matrix& K = scenario.controller.K;
  Json data = journal_digest(folder / "events.jsonl");
  if (data["start"]["states"] != K.cols() || data["start"]["inputs"] != K.rows()) {
    throw InputError(fmt::format(
        "{}: scenario.yaml and events.jsonl are of plants of different sizes", folder.string()));
  }
  data["signals"] = signal_digest(folder / "truth.csv", K.cols(), K.rows());
  data["response"] = response_models(scenario);
  return data;
}

}  // namespace skewlab
