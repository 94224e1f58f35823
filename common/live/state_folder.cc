#include "common/live/state_folder.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "common/scenario/input_file.h"
#include "common/text/errors.h"
#include "common/text/line_file.h"

namespace skewlab {

StateFolder::StateFolder(int port) {
  const std::filesystem::path own =
      std::filesystem::temp_directory_path() / fmt::format("skewlab-{}", geteuid());
  if (mkdir(own.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw Failure(fmt::format("cannot make {}: {}; set TMPDIR to a folder that can be written",
                              own.string(), std::strerror(errno)));
  }
  struct stat found {};
  if (lstat(own.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid() ||
      (found.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw Failure(fmt::format("{} is not a private folder of this user; remove it, or set TMPDIR",
                              own.string()));
  }
  path_ = own / std::to_string(port);
}

std::optional<std::string> StateFolder::read(const std::string& name) const {
  if (!std::filesystem::exists(path_ / name)) {
    return std::nullopt;
  }
  return read_input_file(path_ / name);
}

void StateFolder::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directory(path_);
  replace_file(path_ / name, [bytes](LineFile& file) { file.write(bytes); });
}

void StateFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace skewlab
