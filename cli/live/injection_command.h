#pragma once

#include <deque>

#include "cli/live/monitor_client.h"
#include "common/program/command.h"

namespace skewlab {

// What `clock` and `link` share: options that stand for the keys of an entry of `events`.
class InjectionCommand {
 public:
  // `kind` is "clock" or "link". `describe` words its state before and after.
  InjectionCommand(Command command, std::string kind, const std::string& target_name,
                   const std::string& target_help, std::string (*describe)(const Json&));

  // "--slew-rate PPM" stands for the key slew_rate.
  void option(const std::string& name, const std::string& help);
  void flag(const std::string& name, const std::string& key, bool value, const std::string& help);
  int run() const;

 private:
  struct Setting {
    std::string key;
    std::optional<std::string> value;
    bool given = false;  // for a flag
  };

  Command command_;
  std::string kind_;
  std::string (*describe_)(const Json&);
  std::string target_;
  std::deque<Setting> options_;
  std::deque<Setting> flags_;
  bool json_ = false;
};

std::string describe_clock(const Json& clock);
std::string describe_link(const Json& link);

}  // namespace skewlab
