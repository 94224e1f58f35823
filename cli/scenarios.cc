#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "common/scenario/scenario_source.h"
#include "monitor_node/scoring/result_json.h"

namespace skewlab {
namespace {

struct ScenariosOptions {
  std::string name;
  bool json = false;
};

std::string builtin_description(const EmbeddedFile& file) {
  return ScenarioSource::parse(file.content, std::string(file.name)).resolve().description;
}

Json builtin_json(const EmbeddedFile& file) {
  return {{"name", builtin_name(file)},
          {"description", builtin_description(file)},
          {"yaml", file.content}};
}

void print_builtins_json(std::span<const EmbeddedFile> files) {
  Json list = Json::array();
  for (const EmbeddedFile& file : files) {
    list.push_back(builtin_json(file));
  }
  fmt::print("{}\n", Json{{"format", result_format}, {"scenarios", list}}.dump());
}

void list_builtins() {
  std::size_t width = 0;
  for (const EmbeddedFile& file : builtin_scenarios()) {
    width = std::max(width, builtin_name(file).size());
  }
  for (const EmbeddedFile& file : builtin_scenarios()) {
    fmt::print("{:{}}  {}\n", builtin_name(file), width, builtin_description(file));
  }
}

int show_scenarios(const ScenariosOptions& options) {
  const bool all = options.name.empty();
  if (options.json) {
    print_builtins_json(all ? builtin_scenarios() : std::span(&builtin_scenario(options.name), 1));
  } else if (all) {
    list_builtins();
  } else {
    fmt::print("{}", builtin_scenario(options.name).content);
  }
  return 0;
}

}  // namespace

void add_scenarios(Command program) {
  const auto options = std::make_shared<ScenariosOptions>();
  Command command =
      program.subcommand("scenarios", "List the built-in scenarios, or print one to start from");
  command.option("NAME", options->name, "The scenario to print");
  command.flag("--json", options->json, "Print one JSON document");
  command.examples(
      "  skewlab scenarios\n"
      "  skewlab scenarios demo > mine.yaml");
  command.action([options] { return show_scenarios(*options); });
}

}  // namespace skewlab
