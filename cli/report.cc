#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/reports/report_data.h"
#include "common/text/errors.h"
#include "monitor_node/record/journal.h"
#include "monitor_node/web/web_files.h"

namespace skewlab {
namespace {

struct ReportArguments {
  std::string path;
  std::string out = "report.html";
  bool json = false;
};

// A slip such as `--out sweep.csv` must not cost the data.
void require_replaceable(const std::string& out) {
  if (std::filesystem::is_directory(out)) {
    throw InputError(fmt::format("--out: {} is a folder, and a file's name is needed", out));
  }
  std::ifstream file;
  if (!out.ends_with(".html") && std::filesystem::is_regular_file(out)) {
    file.open(out);
  }
  if (std::string line; std::getline(file, line) && line != "<!doctype html>") {
    throw InputError(fmt::format("--out: {} exists and is not a report; choose another name", out));
  }
}

void write_report(const std::string& out, const std::string& page) {
  std::ofstream file(out, std::ios::binary);
  if (!file) {
    throw InputError(fmt::format("--out: cannot make {}: {}", out, std::strerror(errno)));
  }
  if (!(file << page).flush()) {
    throw Failure(fmt::format("cannot write {}: {}", out, std::strerror(errno)));
  }
}

int run_report(const ReportArguments& arguments) {
  require_replaceable(arguments.out);
  const bool is_run = std::filesystem::is_directory(arguments.path);
  const Json data = is_run ? run_report_data(arguments.path) : sweep_report_data(arguments.path);
  write_report(arguments.out,
               standalone_page(is_run ? "run_report.html" : "sweep_report.html", json_text(data)));
  spdlog::info("wrote {}", arguments.out);
  if (arguments.json) {
    fmt::print("{}\n", json_text({{"format", result_format},
                                  {"kind", is_run ? "run" : "sweep"},
                                  {"out", arguments.out}}));
  }
  return 0;
}

}  // namespace

void add_report(Command program) {
  const auto arguments = std::make_shared<ReportArguments>();
  Command command = program.subcommand("report", "Make one HTML page of a run or a sweep");
  command.option("PATH", arguments->path, "A run folder, or a sweep's CSV", true);
  command.option("--out FILE", arguments->out, "The page to write (default: report.html)");
  command.flag("--json", arguments->json, "Print one JSON document");
  command.examples(
      "  skewlab report my-run --out my-run.html\n"
      "  skewlab report sweep.csv --out sweep.html");
  command.action([arguments] { return run_report(*arguments); });
}

}  // namespace skewlab
