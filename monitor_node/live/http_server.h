#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "common/live/address.h"

namespace skewlab {

struct ApiRequest {
  std::string method;
  std::string path;
  std::multimap<std::string, std::string> query;
  std::string body;
};

struct ApiAnswer {
  int status = 200;
  std::string json;

  static ApiAnswer error(int status, std::string_view message);
};

// Serves the dashboard, and guards the way to the API, on threads of its own.
class HttpServer {
 public:
  using Api = std::function<ApiAnswer(const ApiRequest&)>;

  // Takes the port, or throws a Failure.
  explicit HttpServer(const Address& address);
  ~HttpServer();

  // With an empty `token`, the API answers only requests that name this machine as their host.
  void start(std::string token, Api api);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skewlab
