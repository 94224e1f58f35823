#include "common/live/listener.h"

#include <fmt/format.h>

#include "common/live/asio.h"
#include "common/text/errors.h"

namespace skewlab {

Listener listen_for_nodes(const Address& address) try {
  asio::io_context io;
  Tcp::acceptor acceptor(
      io,
      *Tcp::resolver(io).resolve(Tcp::v4(), address.host, std::to_string(address.port)).begin());
  const int port = acceptor.local_endpoint().port();
  return {acceptor.release(), port};
} catch (const boost::system::system_error& error) {
  throw Failure(
      fmt::format("cannot listen for nodes on {}: {}", address.text(), error.code().message()));
}

bool is_loopback(const std::string& host) {
  IoError error;
  return host == "localhost" || asio::ip::make_address(host, error).is_loopback();
}

}  // namespace skewlab
