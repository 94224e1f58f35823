#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>

#include "cli/commands.h"
#include "cli/live/supervisor.h"
#include "common/live/listener.h"
#include "common/scenario/names.h"
#include "common/scenario/scenario_writer.h"
#include "common/text/errors.h"
#include "common/text/words.h"
#include "monitor_node/live_arguments.h"
#include "monitor_node/record/run_folder.h"

namespace skewlab {
namespace {

struct RunArguments {
  LiveArguments live;
  std::vector<std::string> without;
};

std::string path_of_descriptor(int descriptor) { return fmt::format("/dev/fd/{}", descriptor); }

// The monitor reads the scenario from memory, so that a restart finds it as it was at the start.
int scenario_in_memory(const Scenario& scenario) {
  const int descriptor = memfd_create("scenario.yaml", MFD_CLOEXEC);
  LineFile file(path_of_descriptor(descriptor));
  file.write(scenario_yaml(scenario));
  file.flush();
  return descriptor;
}

int run_live(const RunArguments& arguments) {
  const LiveArguments& live = arguments.live;
  const int scenario = scenario_in_memory(live.resolve());
  for (const std::string& node : arguments.without) {
    if (std::ranges::find(loop_node_names, node) == loop_node_names.end()) {
      throw InputError(fmt::format("--without: expected {}, found {}",
                                   alternatives(loop_node_names), in_quotes(node)));
    }
  }
  // A node of the user's own needs a port that it knows. Otherwise any will do, so that runs on
  // neighbouring ports do not meet.
  const int known_port = default_node_port();
  const Listener listener =
      listen_for_nodes({std::string(loopback), arguments.without.empty() ? 0 : known_port});
  fcntl(listener.descriptor, F_SETFD, FD_CLOEXEC);

  Service monitor{.program = "monitor_node",
                  .arguments = {path_of_descriptor(scenario), "--listen=" + live.listen,
                                fmt::format("--nodes-fd={}", listener.descriptor)},
                  .first_arguments = {"--new"},
                  .descriptors = {scenario, listener.descriptor}};
  if (live.output.json) {
    monitor.arguments.emplace_back("--json");
  }
  if (!live.output.folder.empty()) {
    require_vacant(live.output.folder);
    monitor.arguments.push_back("--out=" + live.output.folder);
  }
  std::vector<Service> services{monitor};
  for (const std::string_view node : loop_node_names) {
    if (std::ranges::find(arguments.without, node) == arguments.without.end()) {
      services.push_back({fmt::format("{}_node", node),
                          {fmt::format("--monitor={}:{}", loopback, listener.port)},
                          {},
                          {}});
    }
  }
  setenv("SKEWLAB_LOG_LEVEL", spdlog::level::to_string_view(spdlog::get_level()).data(), 1);
  return supervise(services);
}

}  // namespace

void add_run(Command program) {
  const auto arguments = std::make_shared<RunArguments>();
  Command command = program.subcommand(
      "run", "Run a scenario live, as four processes, until its duration or Ctrl-C");
  arguments->live.add_to(command);
  command.option("--without NODE", arguments->without,
                 "Leave this node out, and wait for your own on port SKEWLAB_PORT + 1");
  command.examples(
      "  skewlab run\n"
      "  skewlab run --speed 10 --set duration=60s --out my-run\n"
      "  skewlab run my-plant.yaml --without controller");
  command.action([arguments] { return run_live(*arguments); });
}

}  // namespace skewlab
