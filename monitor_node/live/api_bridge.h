#pragma once

#include <atomic>

#include "common/live/asio.h"
#include "monitor_node/live/http_server.h"

namespace skewlab {

class LiveRun;

// Takes the HTTP server's requests to the monitor's own thread, and waits for the answers. It is
// the only place where the two meet.
class ApiBridge {
 public:
  explicit ApiBridge(asio::io_context& io) : io_(io) {}

  // From any thread.
  ApiAnswer answer(LiveRun& run, const ApiRequest& request);
  // The monitor's thread takes no more requests.
  void close() { closed_ = true; }

 private:
  asio::io_context& io_;
  std::atomic<bool> closed_ = false;
};

}  // namespace skewlab
