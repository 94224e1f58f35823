#pragma once

#include <string>

#include "common/program/command.h"

namespace skewlab {

// Where a run's results go, for `sim`, `run` and the monitor alike.
struct OutputArguments {
  bool json = false;
  std::string folder;

  void add_to(Command command) {
    command.flag("--json", json, "Print the run's summary as JSON when it ends");
    command.option("--out DIR", folder,
                   "Record the run in this folder, which must be new or empty");
  }
};

}  // namespace skewlab
