// A program's command line. CLI11 is slow to compile, so only command.cc includes it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace skewlab {

class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& description);
  void examples(const std::string& lines);

  // A name without dashes is positional. "--out DIR" also names the value in the help.
  // T is std::string, int, double, std::optional<std::string> or std::vector<std::string>; the last
  // takes one value each time that the option is given.
  template <typename T>
  void option(const std::string& name, T& value, const std::string& help, bool required = false);
  void flag(const std::string& name, bool& value, const std::string& help);

  // What to do once the command line is read. It returns the exit status.
  void action(std::function<int()> run);

 private:
  CLI::App* app_;
};

// A whole `main`: lets `define` describe the command line, reads it, runs the chosen action, and
// turns an InputError or a Failure into a message and an exit status. Every command gets
// --log-level, and logs to standard error.
int run_program(int argc, char** argv, const std::string& name, const std::string& description,
                const std::function<void(Command)>& define);

}  // namespace skewlab
