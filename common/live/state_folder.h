#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace skewlab {

// A folder that only this user can read, where the monitor on one port keeps its address, its token
// and what it needs to resume. It outlives the monitor only if that is killed.
class StateFolder {
 public:
  explicit StateFolder(int port);

  [[nodiscard]] std::optional<std::string> read(const std::string& name) const;
  void write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const {
    return path_ / name;
  }
  void remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace skewlab
