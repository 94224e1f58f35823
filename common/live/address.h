// Where the monitor and the nodes are found.
#pragma once

#include <string>
#include <string_view>

namespace skewlab {

constexpr std::string_view loopback = "127.0.0.1";

struct Address {
  std::string host;
  int port = 0;

  [[nodiscard]] std::string text() const { return host + ":" + std::to_string(port); }
};

// From 1 to 65535. An InputError blames `origin`.
int parse_port(std::string_view text, std::string_view origin);
// "HOST:PORT", or "HOST" alone if there is a `default_port`.
Address parse_address(std::string_view text, std::string_view origin, int default_port = 0);

// The monitor's HTTP port: SKEWLAB_PORT, or 8470.
int http_port();
// Where the monitor listens for nodes unless it is told otherwise.
inline int default_node_port() { return http_port() + 1; }

}  // namespace skewlab
