// The answers of the HTTP API, as JSON text. They are made on the monitor's own thread.
#pragma once

#include <string>

#include "common/runtime/messages.h"

namespace skewlab {

class LiveRun;

std::string status_json(const LiveRun& run);
// The clock or the link before and after.
std::string injected_json(const LiveRun& run, const Injected& injected);

}  // namespace skewlab
