#include "monitor_node/live/http_server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <filesystem>
#include <optional>

#include "common/live/listener.h"
#include "common/text/errors.h"
#include "monitor_node/web/web_files.h"

namespace skewlab {
namespace {

constexpr std::size_t largest_body = 65536;

// With a charset, the library leaves a body uncompressed; its Brotli takes seconds for a feed.
void respond(httplib::Response& response, int status, std::string_view body,
             std::string_view type = "application/json") {
  response.status = status;
  response.set_content(body.data(), body.size(), fmt::format("{}; charset=utf-8", type));
}

void serve_file(std::string_view name, httplib::Response& response) {
  static const std::map<std::string, std::string_view> types{{".html", "text/html"},
                                                             {".css", "text/css"},
                                                             {".js", "text/javascript"},
                                                             {".svg", "image/svg+xml"}};
  const auto files = web_files();
  const auto file =
      std::ranges::find(files, name.empty() ? "index.html" : name, &EmbeddedFile::name);
  if (file == files.end()) {
    respond(response, 404, ApiAnswer::error(404, "there is no such page").json);
  } else {
    respond(response, 200, file->content, types.at(std::filesystem::path(file->name).extension()));
  }
}

// Takes the same time wherever the two differ.
bool same_secret(std::string_view given, std::string_view secret) {
  unsigned difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i) {
    difference |= static_cast<unsigned>(given[i] ^ secret[i]);
  }
  return difference == 0;
}

// Decided from the headers, before any of the body is read.
std::optional<ApiAnswer> refusal(const httplib::Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  // A web page can point a name of its own at 127.0.0.1, and then counts as the same origin.
  if (token.empty() && !is_loopback(host.substr(0, host.rfind(':')))) {
    return ApiAnswer::error(403, "the Host header must name localhost or 127.0.0.1");
  }
  if (const std::string origin = request.get_header_value("Origin");
      !origin.empty() && origin != "http://" + host && origin != "https://" + host) {
    return ApiAnswer::error(403, "requests from other origins are refused");
  }
  if (!token.empty() && request.path.starts_with("/api/") &&
      !same_secret(request.get_header_value("Authorization"), "Bearer " + token)) {
    return ApiAnswer::error(401, "the token is missing or wrong; the monitor's log shows it");
  }
  if (request.method == "GET" || request.method == "HEAD") {
    return std::nullopt;
  }
  if (request.method != "POST") {
    return ApiAnswer::error(405, "only GET and POST are served");
  }
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      !request.has_header("Content-Length")) {
    return ApiAnswer::error(411, "a body must be plain, and come with its Content-Length");
  }
  if (request.get_header_value<std::uint64_t>("Content-Length") > largest_body) {
    return ApiAnswer::error(413, fmt::format("a body may have at most {} bytes", largest_body));
  }
  return std::nullopt;
}

}  // namespace

struct HttpServer::State {
  httplib::Server server;
  std::thread thread;
  std::atomic<bool> ended = false;
};

HttpServer::HttpServer(const Address& address) : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  // The library's default, SO_REUSEPORT, would let a second run share the port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_address_family(AF_INET);
  if (!server.bind_to_port(address.host, address.port)) {
    throw Failure(errno == EADDRINUSE
                      ? fmt::format("port {} is in use, perhaps by another run; stop that, or set "
                                    "SKEWLAB_PORT to another port",
                                    address.port)
                      : fmt::format("cannot listen on {}", address.text()));
  }
}

void HttpServer::start(std::string token, Api api) {
  httplib::Server& server = state_->server;
  // A connection holds a thread, so none may stay for long.
  server.new_task_queue = [] { return new httplib::ThreadPool(16); };
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1);
  server.set_read_timeout(1).set_write_timeout(2).set_tcp_nodelay(true);
  server.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "no-referrer"},
       {"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"}});
  server.set_pre_routing_handler(
      [token = std::move(token)](const httplib::Request& request, httplib::Response& response) {
        const std::optional<ApiAnswer> refused = refusal(request, token);
        if (!refused) {
          return httplib::Server::HandlerResponse::Unhandled;
        }
        respond(response, refused->status, refused->json);
        return httplib::Server::HandlerResponse::Handled;
      });
  const auto route = [api = std::move(api)](const httplib::Request& request,
                                            httplib::Response& response) {
    if (request.path.starts_with("/api/") || request.path == "/healthz") {
      const ApiAnswer answer = api({request.method, request.path, request.params, request.body});
      respond(response, answer.status, answer.json);
    } else {
      serve_file(std::string_view(request.path).substr(1), response);
    }
  };
  server.Get("/.*", route).Post("/.*", route);
  state_->thread = std::thread([this] {
    state_->server.listen_after_bind();
    state_->ended = true;
  });
  // A stop that came before this would be missed.
  while (!server.is_running() && !state_->ended) {
    std::this_thread::yield();
  }
}

HttpServer::~HttpServer() {
  if (state_->thread.joinable()) {
    state_->server.stop();
    state_->thread.join();
  }
}

}  // namespace skewlab
