#include "common/scenario/input_file.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "common/scenario/limits.h"
#include "common/text/errors.h"

namespace skewlab {

std::string read_input_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > limits::file_bytes) {
      throw InputError(
          fmt::format("{}: the file is past the limit of {} MiB", path, limits::file_bytes >> 20));
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot read the file: {}", path, std::strerror(errno)));
  }
  return bytes;
}

}  // namespace skewlab
