#include "cli/live/injection_command.h"

#include <fmt/format.h>

#include "common/scenario/scenario_source.h"
#include "common/text/display.h"
#include "common/text/errors.h"

namespace skewlab {

InjectionCommand::InjectionCommand(Command command, std::string kind,
                                   const std::string& target_name, const std::string& target_help,
                                   std::string (*describe)(const Json&))
    : command_(command), kind_(std::move(kind)), describe_(describe) {
  command.option(target_name, target_, target_help, true);
  command.flag("--json", json_, "Print the state before and after as JSON");
}

void InjectionCommand::option(const std::string& name, const std::string& help) {
  std::string key = name.substr(2, name.find(' ') - 2);
  std::ranges::replace(key, '-', '_');
  command_.option(name, options_.emplace_back(Setting{key, {}}).value, help);
}

void InjectionCommand::flag(const std::string& name, const std::string& key, bool value,
                            const std::string& help) {
  command_.flag(name, flags_.emplace_back(Setting{key, value ? "true" : "false"}).given, help);
}

int InjectionCommand::run() const {
  Json event{{kind_, target_}};
  for (const Setting& option : options_) {
    if (option.value) {
      event[option.key] = *option.value;
    }
  }
  for (const Setting& flag : flags_) {
    if (flag.given && event.contains(flag.key)) {
      throw InputError("--down and --up contradict each other; give one of them");
    }
    if (flag.given) {
      event[flag.key] = flag.value == "true";
    }
  }
  // A mistake is named as such even if there is no run to talk to.
  parse_injection(json_text(event), kind_);
  const Json answer = ask_monitor("/api/inject", event);
  if (json_) {
    fmt::print("{}\n", json_text(answer));
  } else {
    fmt::print("{}, at {:.3f} s\n  before: {}\n  after:  {}\n", answer["text"].get<std::string>(),
               answer["at_s"].get<double>(), describe_(answer["before"]),
               describe_(answer["after"]));
  }
  return 0;
}

std::string describe_clock(const Json& clock) {
  return fmt::format("offset {}, drift {:+.6g} ppm", display_seconds(clock["offset_s"], true),
                     clock["drift_ppm"].get<double>());
}

std::string describe_link(const Json& link) {
  std::vector<std::string> parts{link["down"] ? "down" : "up"};
  if (link["delay_s"] != 0) {
    parts.push_back("delay " + display_seconds(link["delay_s"]));
  }
  if (link["jitter_s"] != 0) {
    parts.push_back(fmt::format("{} jitter {}", link["distribution"].get<std::string>(),
                                display_seconds(link["jitter_s"])));
  }
  for (const char* share : {"loss", "duplicate", "reorder"}) {
    if (link[share] != 0) {
      parts.push_back(fmt::format("{} {:g}%", share, link[share].get<double>() * 100));
    }
  }
  if (link["burst"] != 0) {
    parts.push_back(fmt::format("bursts of {:g}", link["burst"].get<double>()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace skewlab
