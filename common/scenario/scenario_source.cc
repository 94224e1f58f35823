#include "common/scenario/scenario_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "common/scenario/input_file.h"
#include "common/scenario/loop_reader.h"
#include "common/scenario/names.h"
#include "common/scenario/network_reader.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {

struct ScenarioSource::Document {
  YamlNode root;
  std::string default_name;
  std::shared_ptr<TraceFiles> traces = std::make_shared<TraceFiles>();
};

namespace {

std::string read_one_line(const Field& field, const std::string& fallback) {
  if (!field) {
    return fallback;
  }
  std::string text(strip_blanks(field.text("a line of text")));
  if (text.size() > limits::text_bytes) {
    field.expected(fmt::format("text within the limit of {} bytes", limits::text_bytes));
  }
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return std::string(strip_blanks(text));
}

Scenario read_scenario(const Field& root, const std::string& default_name, TraceFiles& traces,
                       const std::optional<LogShape>& logs) {
  // Before the keys, since a later format may have others.
  if (const Field format = root["format"]; format && format.number() != scenario_format) {
    format.expected(fmt::format("{}, the only format that this release reads", scenario_format));
  }
  root.allow_keys({"format", "name", "description", "duration", "seed", "speed", "plant", "cost",
                   "uncertainty", "controller", "learner", "clocks", "links", "events"});
  Scenario scenario;
  scenario.name = read_one_line(root["name"], default_name);
  scenario.description = read_one_line(root["description"], "");
  if (const Field duration = root["duration"]) {
    scenario.duration = duration.duration(Duration(1), limits::duration);
  }
  if (const Field seed = root["seed"]) {
    scenario.seed = seed.whole_number(0, std::numeric_limits<std::uint64_t>::max());
  }
  if (const Field speed = root["speed"]) {
    scenario.speed = speed.number(limits::slowest_speed, limits::fastest_speed);
  }
  read_loop(root, logs, scenario);
  read_network(root, traces, scenario);
  return scenario;
}

}  // namespace

std::string_view builtin_name(const EmbeddedFile& file) {
  return file.name.substr(0, file.name.rfind('.'));
}

const EmbeddedFile& builtin_scenario(std::string_view name) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& file : builtin_scenarios()) {
    if (same_word(builtin_name(file), name)) {
      return file;
    }
    names.push_back(builtin_name(file));
  }
  const std::string_view nearest = nearest_word(name, names);
  throw InputError(fmt::format(
      "{}: no such scenario; expected a file, or one of {}.{}", name, alternatives(names),
      nearest.empty() ? "" : fmt::format(" Did you mean {}?", in_quotes(nearest))));
}

ScenarioSource ScenarioSource::load(const std::string& name_or_path,
                                    const std::vector<std::string>& overrides) {
  const std::filesystem::path path(name_or_path);
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  // A run folder that has a built-in scenario's name does not hide that scenario.
  const bool is_file = exists(status) && !is_directory(status);
  ScenarioSource source;
  if (is_file || path.has_parent_path() || path.has_extension()) {
    YamlNode root = parse_yaml(read_input_file(name_or_path),
                               {.name = name_or_path, .folder = path.parent_path()});
    source.document_ = std::make_shared<Document>(Document{std::move(root), path.stem()});
  } else {
    const EmbeddedFile& file = builtin_scenario(name_or_path);
    source = parse(file.content, std::string(builtin_name(file)));
  }
  for (const std::string_view assignment : overrides) {
    source.apply(assignment);
  }
  return source;
}

ScenarioSource ScenarioSource::parse(std::string_view text, const std::string& origin) {
  ScenarioSource source;
  source.document_ = std::make_shared<Document>(
      Document{parse_yaml(text, {.name = origin}), std::filesystem::path(origin).stem()});
  return source;
}

void ScenarioSource::set(std::string_view key, std::string_view value, std::string_view option) {
  constexpr std::size_t most_shown = 60;
  const std::string origin = fmt::format("{} {}={}{}", option, key, value.substr(0, most_shown),
                                         value.size() > most_shown ? "..." : "");
  if (strip_blanks(value).empty()) {
    throw InputError(origin + ": expected a value, or null to remove the key");
  }
  const YamlNode parsed = parse_yaml(value, {.name = origin, .folder = "", .has_lines = false});
  auto changed = std::make_shared<Document>(*document_);
  changed->root = with_value(document_->root, strip_blanks(key), parsed);
  document_ = std::move(changed);
}

void ScenarioSource::apply(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as duration=30s", assignment));
  }
  set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Scenario ScenarioSource::resolve() const {
  return read_scenario(Field(document_->root), document_->default_name, *document_->traces, {});
}

Scenario ScenarioSource::resolve_for_logs(Index states, Index input_columns) const {
  if (std::min(states, input_columns) < 1 || std::max(states, input_columns) > limits::dimension) {
    throw InputError(fmt::format(
        "the logs have {} state and {} input columns; expected from 1 to the limit of {} of each",
        states, input_columns, limits::dimension));
  }
  return read_scenario(Field(document_->root), document_->default_name, *document_->traces,
                       LogShape{states, input_columns});
}

Injection parse_injection(std::string_view text, const std::string& origin) {
  const YamlNode event = parse_yaml(text, {.name = origin, .has_lines = false});
  return read_injection(Field(event));
}

}  // namespace skewlab
