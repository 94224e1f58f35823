#include "common/program/command.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "common/math/blas.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

constexpr int failure_status = 1;
constexpr int bad_input_status = 2;

// Carries an action's exit status out through the parser.
struct Exit {
  int status;
};

void add_log_level(CLI::App& app) {
  app.add_option_function<std::string>(
         "--log-level",
         [](const std::string& level) { spdlog::set_level(spdlog::level::from_str(level)); },
         "How much to log; debug shows each iteration (default: info)")
      ->check(CLI::IsMember({"debug", "info", "warning", "error", "off"}))
      ->type_name("LEVEL")
      ->envname("SKEWLAB_LOG_LEVEL");
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& description) {
  app_->require_subcommand(0, 1);
  return Command(*app_->add_subcommand(name, description)->footer(""));
}

void Command::examples(const std::string& lines) { app_->footer("Examples:\n" + lines); }

template <typename T>
void Command::option(const std::string& name, T& value, const std::string& help, bool required) {
  const std::size_t space = name.find(' ');
  CLI::Option* added = app_->add_option(name.substr(0, space), value, help)->required(required);
  added->type_name(space == std::string::npos ? "" : name.substr(space + 1));
  added->allow_extra_args(false);
}

template void Command::option(const std::string&, std::string&, const std::string&, bool);
template void Command::option(const std::string&, int&, const std::string&, bool);
template void Command::option(const std::string&, double&, const std::string&, bool);
template void Command::option(const std::string&, std::optional<std::string>&, const std::string&,
                              bool);
template void Command::option(const std::string&, std::vector<std::string>&, const std::string&,
                              bool);

void Command::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Command::action(std::function<int()> run) {
  add_log_level(*app_);
  app_->callback([run = std::move(run)] { throw Exit{run()}; });
}

int run_program(int argc, char** argv, const std::string& name, const std::string& description,
                const std::function<void(Command)>& define) {
  spdlog::set_default_logger(spdlog::stderr_color_mt(name));
  spdlog::set_pattern("%^%v%$");
  // A file size limit should be an error from write(), like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  use_one_blas_thread();
  CLI::App app(description, name);
  app.set_version_flag("--version", name + " " SKEWLAB_VERSION);
  try {
    define(Command(app));
    app.parse(argc, argv);
    fmt::print(stderr, "{}", app.help());
    return bad_input_status;
  } catch (const Exit& exit) {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      fmt::print(stderr, "{}: cannot write to standard output: {}\n", name, std::strerror(errno));
      return failure_status;
    }
    return exit.status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input_status;
  } catch (const InputError& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return bad_input_status;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return failure_status;
  }
}

}  // namespace skewlab
