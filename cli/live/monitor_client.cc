#include "cli/live/monitor_client.h"

#include <fmt/format.h>
#include <httplib.h>

#include <csignal>

#include "common/live/address.h"
#include "common/live/state_folder.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

std::string from_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Json ask_monitor(const std::string& path, const std::optional<Json>& body) {
  Address address{from_environment("SKEWLAB_HOST"), http_port()};
  std::string token = from_environment("SKEWLAB_TOKEN");
  // A token that a monitor of this machine left here is never sent to another.
  if (address.host.empty()) {
    const StateFolder state(address.port);
    address.host = state.read("host").value_or(std::string(loopback));
    token = token.empty() ? state.read("token").value_or("") : token;
  }
  std::signal(SIGPIPE, SIG_IGN);
  httplib::Client client(address.host, address.port);
  client.set_connection_timeout(5);
  client.set_read_timeout(15);
  if (!token.empty()) {
    client.set_bearer_token_auth(token);
  }
  const httplib::Result result =
      body ? client.Post(path, json_text(*body), "application/json") : client.Get(path);
  if (!result) {
    throw Failure(fmt::format(
        "no run answers at {}; start one with `skewlab run`, or set SKEWLAB_PORT to its port",
        address.text()));
  }
  Json answer = Json::parse(result->body, nullptr, false);
  if (result->status == 200 && answer.contains("format")) {
    return answer;
  }
  if (!answer.contains("error") || !answer["error"].is_string()) {
    throw Failure(fmt::format("what answers at {} is not a skewlab monitor", address.text()));
  }
  const std::string message = answer["error"];
  if (result->status == 400) {
    throw InputError(message);
  }
  throw Failure(result->status == 401 ? message + "; put it in SKEWLAB_TOKEN" : message);
}

}  // namespace skewlab
