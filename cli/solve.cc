#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "common/scenario/scenario_arguments.h"
#include "common/text/errors.h"
#include "monitor_node/scoring/display_truth.h"
#include "monitor_node/scoring/result_json.h"

namespace skewlab {
namespace {

struct SolveArguments {
  ScenarioArguments scenario;
  bool json = false;
};

// A row per line, in a form that can be pasted into a scenario.
void print_named_matrix(std::string_view name, const Matrix& matrix) {
  std::size_t width = 0;
  for (const double entry : matrix.reshaped()) {
    width = std::max(width, fmt::formatted_size("{:.6g}", entry));
  }
  fmt::print("  {}: [", name);
  for (Index row = 0; row < matrix.rows(); ++row) {
    const auto entries = matrix.row(row);
    fmt::print("{}[{:{}.6g}]", row == 0 ? "" : ",\n      ",
               fmt::join(entries.begin(), entries.end(), ", "), width);
  }
  fmt::print("]\n");
}

std::string problem_title(const Scenario& scenario) {
  const LearningSetup& setup = scenario.learner.setup;
  if (const auto& uncertainty = setup.objective.uncertainty) {
    return fmt::format("Robust LQR at gamma = {}", uncertainty->gamma);
  }
  if (setup.objective.time == TimeDomain::continuous) {
    return "Continuous LQR";
  }
  return scenario.plant.model.time == TimeDomain::discrete
             ? "Discrete LQR"
             : fmt::format("Discrete LQR of the plant sampled every {} s", setup.sample_period_s);
}

void print_solution(const Scenario& scenario, const Scorer& scorer) {
  const RiccatiSolution& optimal = scorer.optimal();
  fmt::print("{}, u = -Kx\n", problem_title(scenario));
  print_named_matrix("K", optimal.K);
  print_named_matrix("P", optimal.P);
  fmt::print("  relative residual: {:.1e}\n", optimal.residual);
  fmt::print("  sampled and held: {}\n", display_stability(scorer.spectral_radius(optimal.K, {})));
  const std::optional<BoxComparison> box = scorer.compare_over_box(optimal.K);
  if (!box) {
    return;
  }
  fmt::print("  over the box: {}\n", display_box(box->learned));
  fmt::print("Nominal LQR, which ignores the uncertainty\n");
  if (box->nominal) {
    print_named_matrix("K", scorer.nominal()->K);
    print_named_matrix("P", scorer.nominal()->P);
    fmt::print("  over the box: {}\n", display_box(*box->nominal));
  } else {
    fmt::print("  no solution: {}\n", scorer.nominal()->reason);
  }
}

void print_solution_json(const Scorer& scorer) {
  const RiccatiSolution& optimal = scorer.optimal();
  Json json;
  json["format"] = result_format;
  json["optimal"] = solution_json(optimal);
  if (scorer.nominal()) {
    json["nominal"] = solution_json(*scorer.nominal());
  }
  if (optimal.solved) {
    json["residual"] = optimal.residual;
    if (const auto box = scorer.compare_over_box(optimal.K)) {
      json["box"] = box_json(*box, "optimal");
    }
  } else {
    json["reason"] = optimal.reason;
  }
  fmt::print("{}\n", json.dump());
}

int run_solve(const SolveArguments& arguments) {
  const Scenario scenario = arguments.scenario.load().resolve();
  const Scorer scorer(scenario.plant.model, scenario.learner.setup);
  if (arguments.json) {
    print_solution_json(scorer);
  } else if (scorer.optimal().solved) {
    print_solution(scenario, scorer);
  }
  if (!scorer.optimal().solved) {
    throw Failure("no solution: " + scorer.optimal().reason);
  }
  return 0;
}

}  // namespace

void add_solve(Command program) {
  const auto arguments = std::make_shared<SolveArguments>();
  Command command = program.subcommand("solve", "Compute a scenario's optimal gain from its model");
  arguments->scenario.add_to(command);
  command.flag("--json", arguments->json, "Print one JSON document");
  command.examples(
      "  skewlab solve cart-pendulum\n"
      "  skewlab solve cart-pendulum --set learner.time=discrete\n"
      "  skewlab solve one-spring --set uncertainty.gamma=4 --json");
  command.action([arguments] { return run_solve(*arguments); });
}

}  // namespace skewlab
