#include "common/live/address.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

#include "common/text/errors.h"

namespace skewlab {

int parse_port(std::string_view text, std::string_view origin) {
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, port).ptr != end || port == 0) {
    throw InputError(fmt::format("{}: expected a port from 1 to 65535, found '{}'", origin, text));
  }
  return port;
}

Address parse_address(std::string_view text, std::string_view origin, int default_port) {
  const std::size_t colon = text.find(':');
  const bool has_port = colon != std::string_view::npos;
  if (text.empty() || colon == 0 || (!has_port && default_port == 0)) {
    throw InputError(fmt::format("{}: expected HOST:PORT, found '{}'", origin, text));
  }
  return {std::string(text.substr(0, colon)),
          has_port ? parse_port(text.substr(colon + 1), origin) : default_port};
}

int http_port() {
  constexpr int usual = 8470;
  const char* const given = std::getenv("SKEWLAB_PORT");
  return given != nullptr && *given != '\0' ? parse_port(given, "SKEWLAB_PORT") : usual;
}

}  // namespace skewlab
