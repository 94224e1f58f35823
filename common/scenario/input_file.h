#pragma once

#include <string>

namespace skewlab {

// The bytes of a file or a pipe. One that cannot be read, or is past the limit, is an InputError.
std::string read_input_file(const std::string& path);

}  // namespace skewlab
