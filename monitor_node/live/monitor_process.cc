#include "monitor_node/live/monitor_process.h"

#include <fmt/chrono.h>

#include <boost/scope_exit.hpp>
#include <random>

#include "common/live/listener.h"
#include "common/runtime/log_line.h"
#include "common/scenario/scenario_writer.h"
#include "common/text/errors.h"
#include "monitor_node/live/api_bridge.h"
#include "monitor_node/live/live_run.h"

namespace skewlab {
namespace {

std::string folder_for(const MonitorArguments& arguments) {
  if (arguments.runs.empty()) {
    if (!arguments.live.output.folder.empty()) {
      require_vacant(arguments.live.output.folder);
    }
    return arguments.live.output.folder;
  }
  const std::filesystem::path first =
      std::filesystem::path(arguments.runs) /
      fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(std::time(nullptr)));
  std::string folder = first;
  for (int count = 2; std::filesystem::exists(folder); ++count) {
    folder = fmt::format("{}-{}", first.string(), count);
  }
  return folder;
}

// Empty on loopback, unless the user has chosen one. A monitor that resumes keeps its token.
std::string token_for(const std::string& host, const StateFolder& state) {
  if (const char* chosen = std::getenv("SKEWLAB_TOKEN"); chosen != nullptr && *chosen != '\0') {
    return chosen;
  }
  std::string token = state.read("token").value_or("");
  constexpr std::size_t digits = 48;
  for (std::random_device entropy; !is_loopback(host) && token.size() < digits;) {
    token += fmt::format("{:08x}", entropy());
  }
  return token;
}

}  // namespace

void run_monitor(const MonitorArguments& arguments) {
  const LiveArguments& live = arguments.live;
  if (!arguments.runs.empty() && !live.output.folder.empty()) {
    throw InputError("--runs and --out both say where to record the run; give one of them");
  }
  const Scenario scenario = live.resolve();
  const Address nodes = parse_address(arguments.nodes, "--nodes", default_node_port());
  const Address address{live.listen, http_port()};
  asio::io_context io;
  // The port is taken first, because it is what makes the state folder this monitor's.
  auto server = std::make_unique<HttpServer>(address);
  const int listener = arguments.nodes_descriptor >= 0 ? arguments.nodes_descriptor
                                                       : listen_for_nodes(nodes).descriptor;
  const StateFolder state(address.port);
  SavedRun saved(state,
                 std::hash<std::string>()(fmt::format(
                     "{}\n{}\n{}\n{}\n{}", scenario_yaml(scenario), live.output.folder,
                     arguments.runs, live.output.json, std::filesystem::current_path().string())),
                 !arguments.fresh);
  if (!saved.resumed()) {
    saved->set_folder(folder_for(arguments));
  }

  const std::string token = token_for(address.host, state);
  const Address shown{address.host == "0.0.0.0" ? std::string(loopback) : address.host,
                      address.port};
  state.write("token", token);
  state.write("host", shown.host);
  log_line(LogLevel::info, NodeId::monitor,
           fmt::format("the dashboard is at http://{}/{}{}", shown.text(),
                       token.empty() ? "" : "?token=", token));
  if (!saved->folder().empty()) {
    log_line(LogLevel::info, NodeId::monitor, "recording in " + saved->folder());
  }

  LiveRecord record(scenario, saved, state, live.output.json);
  LiveRun run(io, listener, saved, record, [&io] { io.stop(); });
  const StopSignals signals(io, [&run] { run.interrupt(); });
  ApiBridge bridge(io);
  server->start(token, [&](const ApiRequest& request) { return bridge.answer(run, request); });
  // The server's threads must end before the run that they ask about, also after an error.
  BOOST_SCOPE_EXIT_ALL(&) {
    bridge.close();
    state.remove();
    server.reset();
  };
  io.run();
}

}  // namespace skewlab
