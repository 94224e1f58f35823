#pragma once

#include <span>
#include <string_view>

namespace skewlab {

// A file that the build put into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

}  // namespace skewlab
