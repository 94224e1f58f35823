#pragma once

#include "common/live/address.h"

namespace skewlab {

struct Listener {
  int descriptor = -1;  // of a listening TCP socket, which the caller now owns
  int port = 0;
};

// Port 0 is any free one. A Failure says that the port is taken, or why else it cannot be had.
Listener listen_for_nodes(const Address& address);

// Whether an IPv4 address or a name stands for this machine alone.
bool is_loopback(const std::string& host);

}  // namespace skewlab
