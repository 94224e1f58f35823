#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/logs/log_results.h"
#include "cli/logs/loop_delay.h"
#include "common/scenario/scenario_arguments.h"
#include "common/text/errors.h"
#include "common/text/units.h"
#include "common/text/words.h"
#include "learner_node/learning/learner.h"

namespace skewlab {
namespace {

struct LearnArguments {
  ScenarioArguments scenario{.scenario = "", .overrides = {}};
  LogSource states;
  LogSource inputs;
  std::optional<std::string> time_unit;
  std::optional<std::string> input_time_unit;
  bool json = false;
};

std::optional<Duration> chosen_time_unit(const std::optional<std::string>& text,
                                         std::string_view option) {
  if (text && !time_unit(*text)) {
    throw InputError(fmt::format("{}: expected ns, us, ms, s, min, h or d, but found {}", option,
                                 in_quotes(*text)));
  }
  return text ? time_unit(*text) : std::nullopt;
}

// Users' logs are not of the demo's plant, so without a scenario every key has its default.
ScenarioSource scenario_for_logs(const ScenarioArguments& arguments) {
  if (!arguments.scenario.empty()) {
    return arguments.load();
  }
  ScenarioSource source = ScenarioSource::parse("", "the default scenario");
  for (const std::string& assignment : arguments.overrides) {
    source.apply(assignment);
  }
  return source;
}

LogPair read_chosen_logs(LearnArguments arguments) {
  LogSelection& states = arguments.states.selection;
  LogSelection& inputs = arguments.inputs.selection;
  states.time_unit = chosen_time_unit(arguments.time_unit, "--time-unit");
  inputs.time_unit = arguments.input_time_unit
                         ? chosen_time_unit(arguments.input_time_unit, "--input-time-unit")
                         : states.time_unit;
  if (!inputs.time_column) {
    inputs.time_column = states.time_column;
  }
  LogPair logs = read_log_pair(arguments.states, arguments.inputs);
  for (const Log* log : {&logs.states, &logs.inputs}) {
    for (const std::string& warning : log->warnings) {
      spdlog::warn("{}", warning);
    }
  }
  return logs;
}

int run_learn(const LearnArguments& arguments) {
  const ScenarioSource source = scenario_for_logs(arguments.scenario);
  LogPair logs = read_chosen_logs(arguments);
  Scenario scenario =
      source.resolve_for_logs(std::ssize(logs.states.columns), std::ssize(logs.inputs.columns));
  LearningSetup& setup = scenario.learner.setup;
  setup.operating_point = true;
  settle_timing(logs, setup);

  Recording recording{take_series(logs.states), take_series(logs.inputs),
                      stated_loop_delay(scenario)};
  const auto learn = [&] {
    return Learner(setup, scenario.learner.methods).learn(recording, recording);
  };
  std::vector<Learned> learned = learn();
  if (const int dead_time = dead_time_samples(learned, setup.sample_period_s);
      logs.one_clock && dead_time > recording.loop_delay.most) {
    recording.loop_delay = {dead_time, dead_time};
    learned = learn();
  }
  (arguments.json ? print_log_results_json : print_log_results)({logs, recording, setup, learned});
  return std::ranges::any_of(learned, &Learned::accepted) ? 0 : 1;
}

}  // namespace

void add_learn(Command program) {
  const auto arguments = std::make_shared<LearnArguments>();
  LogSource& states = arguments->states;
  LogSource& inputs = arguments->inputs;
  Command command = program.subcommand("learn", "Learn a gain from recorded logs");
  arguments->scenario.add_to(command);
  command.option("--states FILE", states.path, "A table with a time and the states", true);
  command.option("--inputs FILE", inputs.path, "A table with a time and the inputs", true);
  command.option("--state-columns LIST", states.selection.columns,
                 "Names, numbers or ranges, such as pos,vel or 2-4 (default: the rest)");
  command.option("--input-columns LIST", inputs.selection.columns, "The same for the inputs");
  command.option("--time-column COLUMN", states.selection.time_column,
                 "A name or a number (default: the one named like a time, or the first)");
  command.option("--time-unit UNIT", arguments->time_unit,
                 "ns, us, ms, s, min, h or d (default: the header's, or s)");
  command.option("--input-time-column COLUMN", inputs.selection.time_column,
                 "If the inputs have another one");
  command.option("--input-time-unit UNIT", arguments->input_time_unit,
                 "If the inputs have another one");
  command.flag("--json", arguments->json, "Print one JSON document");
  command.examples(
      "  skewlab learn --states my-run/states.csv --inputs my-run/inputs.csv\n"
      "  skewlab learn --states rig.csv --inputs rig.csv --state-columns pos,vel "
      "--input-columns force\n"
      "  skewlab learn --states x.csv --inputs u.csv --input-time-unit ms --set cost.R=0.1");
  command.action([arguments] { return run_learn(*arguments); });
}

}  // namespace skewlab
