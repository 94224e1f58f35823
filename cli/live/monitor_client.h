// Talks to the monitor of a live run, on port SKEWLAB_PORT of SKEWLAB_HOST or this machine.
#pragma once

#include <optional>
#include <string>

#include "monitor_node/record/journal.h"

namespace skewlab {

// A GET, or with a body a POST. A refusal is an InputError or a Failure with the monitor's words.
Json ask_monitor(const std::string& path, const std::optional<Json>& body = {});

}  // namespace skewlab
