// Reads scenarios. Every mistake is an InputError with the file, line, key and what was expected.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/scenario/scenario.h"
#include "common/text/embedded_file.h"

namespace skewlab {

// The files of scenarios/.
std::span<const EmbeddedFile> builtin_scenarios();
// The file's name without its extension.
std::string_view builtin_name(const EmbeddedFile& file);
// An unknown name is an InputError that lists the known ones.
const EmbeddedFile& builtin_scenario(std::string_view name);

// A scenario as it was written, before its defaults are filled in. Copies are cheap and
// independent, and the const members may be called from several threads.
class ScenarioSource {
 public:
  // A file, or the name of a built-in scenario. `overrides` are "KEY=VALUE", as for --set.
  static ScenarioSource load(const std::string& name_or_path,
                             const std::vector<std::string>& overrides = {});
  // `origin` stands for the file in messages.
  static ScenarioSource parse(std::string_view text, const std::string& origin);

  // Overrides one dotted key with a YAML value. Messages blame `option` for it.
  void set(std::string_view key, std::string_view value, std::string_view option = "--set");
  // The same for "KEY=VALUE".
  void apply(std::string_view assignment);

  [[nodiscard]] Scenario resolve() const;

  // The same for logs with these numbers of columns. The plant's matrices may be missing.
  // The setup's sample period and hold are zero where the scenario does not give them.
  [[nodiscard]] Scenario resolve_for_logs(Index states, Index input_columns) const;

 private:
  struct Document;
  std::shared_ptr<const Document> document_;
};

// One entry of `events`, in YAML or JSON. `at` may be missing, and is then zero.
Injection parse_injection(std::string_view text, const std::string& origin);

}  // namespace skewlab
