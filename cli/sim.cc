#include <csignal>

#include "cli/commands.h"
#include "cli/simulation/simulate.h"
#include "common/scenario/scenario_arguments.h"
#include "monitor_node/output_arguments.h"
#include "monitor_node/record/journal.h"
#include "monitor_node/record/run_folder.h"
#include "monitor_node/run_log.h"

namespace skewlab {
namespace {

struct SimArguments {
  ScenarioArguments scenario;
  OutputArguments output;
};

volatile std::sig_atomic_t sim_interrupted = 0;

int run_sim(const SimArguments& arguments) {
  Scenario scenario = arguments.scenario.load().resolve();
  scenario.duration = scenario.duration.value_or(default_virtual_duration);
  RunLog log(scenario);
  SimulationOptions options{
      .observers = {&log}, .silent = false, .go_on = [] { return sim_interrupted == 0; }};

  std::optional<RunFolder> folder;
  std::optional<Journal> journal;
  if (!arguments.output.folder.empty()) {
    require_vacant(arguments.output.folder);
    folder.emplace(arguments.output.folder, scenario).save_scenario({});
    options.observers.push_back(&*folder);
    options.record = true;
  }
  if (folder || arguments.output.json) {
    journal.emplace(scenario, folder ? LineFile(folder->journal_path()) : LineFile());
    options.observers.push_back(&*journal);
  }
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int /*signal*/) { sim_interrupted = 1; });
  }

  const SimulationEnd end = simulate(scenario, options);
  if (folder) {
    folder->save(end.at, *journal, end.totals);
  }
  if (arguments.output.json) {
    journal->print_summary(end.totals);
  }
  return 0;
}

}  // namespace

void add_sim(Command program) {
  const auto arguments = std::make_shared<SimArguments>();
  Command command = program.subcommand("sim", "Run a scenario in virtual time, as fast as it goes");
  arguments->scenario.add_to(command);
  arguments->output.add_to(command);
  command.examples(
      "  skewlab sim --set clocks.controller.offset=100ms\n"
      "  skewlab sim f16-paper --json\n"
      "  skewlab sim my-run/scenario.yaml --out replay");
  command.action([arguments] { return run_sim(*arguments); });
}

}  // namespace skewlab
