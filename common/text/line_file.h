#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

namespace skewlab {

// A text file that grows at its end. An error, such as a full disk, is a Failure that names it.
class LineFile {
 public:
  // Makes the file, or continues it after its last whole line.
  explicit LineFile(const std::filesystem::path& path);
  // A file without a name, which vanishes with the process.
  LineFile();

  [[nodiscard]] bool empty() const { return empty_; }
  void write(std::string_view text);
  void flush();
  // Visits each line so far, without its newline.
  void read(const std::function<void(std::string_view)>& visit);

 private:
  void check(bool fine) const;

  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  bool empty_ = true;
};

// Replaces a file in one step, so that a reader, or a crash, finds the old text or the new.
void replace_file(const std::filesystem::path& path, const std::function<void(LineFile&)>& fill);

}  // namespace skewlab
