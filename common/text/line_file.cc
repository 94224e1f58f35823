#include "common/text/line_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "common/text/errors.h"

namespace skewlab {

LineFile::LineFile(const std::filesystem::path& path)
    : name_(path.string()), file_(std::fopen(path.c_str(), "a+e")) {
  check(file_ && std::fseek(file_.get(), 0, SEEK_END) == 0);
  long whole = std::ftell(file_.get());
  const long size = whole;
  for (char last = 0; whole > 0 && pread(fileno(file_.get()), &last, 1, whole - 1) == 1; --whole) {
    if (last == '\n') {
      break;
    }
  }
  check(whole == size || ftruncate(fileno(file_.get()), whole) == 0);
  empty_ = whole == 0;
}

LineFile::LineFile() : name_("a temporary file"), file_(std::tmpfile()) { check(file_ != nullptr); }

void LineFile::check(bool fine) const {
  if (!fine) {
    throw Failure(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
  }
}

void LineFile::write(std::string_view text) {
  check(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
  empty_ = false;
}

void LineFile::flush() { check(std::fflush(file_.get()) == 0); }

void LineFile::read(const std::function<void(std::string_view)>& visit) {
  flush();
  std::rewind(file_.get());
  struct Buffer {
    char* text = nullptr;
    std::size_t capacity = 0;
    ~Buffer() { std::free(text); }
  } line;
  for (ssize_t size = 0; (size = getline(&line.text, &line.capacity, file_.get())) > 0;) {
    visit({line.text, static_cast<std::size_t>(size - 1)});
  }
  check(std::ferror(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_END) == 0);
}

void replace_file(const std::filesystem::path& path, const std::function<void(LineFile&)>& fill) {
  const std::filesystem::path draft = path.string() + ".new";
  std::filesystem::remove(draft);
  try {
    LineFile file(draft);
    fill(file);
    file.flush();
  } catch (const Failure&) {
    std::filesystem::remove(draft);
    throw;
  }
  std::filesystem::rename(draft, path);
}

}  // namespace skewlab
