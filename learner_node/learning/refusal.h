#pragma once

#include <string>

#include "common/math/learned.h"

namespace skewlab {

// Why a stage of the aligned method has nothing to hand on.
struct Refusal {
  Status status = Status::insufficient_data;
  std::string reason;
  bool conclusive = false;  // another search could only pick one of several equally good answers
};

}  // namespace skewlab
