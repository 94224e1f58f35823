#include "cli/sweep/sweep_file.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "common/text/errors.h"

namespace skewlab {

SweepFile::SweepFile(std::string path, const SweepPlan& plan)
    : path_(std::move(path)),
      label_(sweep_label(plan)),
      keys_(plan.keys().size()),
      planned_runs_(plan.runs()),
      file_(std::fopen(path_.c_str(), "ae")) {
  if (!file_) {
    throw InputError(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
  }
  row_.next_line = 2;
  const std::string header = sweep_header(plan);
  std::int64_t kept = 0;
  if (std::filesystem::is_regular_file(path_)) {
    // Some cluster file systems have no locks, and that is no reason to refuse.
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError(fmt::format("another sweep is writing {}", path_));
    }
    kept = read_existing(header);
    if (std::cmp_less(kept, std::filesystem::file_size(path_))) {
      check(ftruncate(fileno(file_.get()), kept) == 0);
    }
  }
  if (kept == 0) {
    write(header);
  }
}

std::int64_t SweepFile::read_existing(std::string_view header) {
  std::ifstream stream(path_, std::ios::binary);
  std::string line(header.size(), '\0');
  stream.read(line.data(), std::ssize(line));
  line.resize(stream.gcount());
  if (!stream && !stream.eof()) {
    refuse("it cannot be read");
  }
  if (!header.starts_with(line)) {
    refuse("it has other columns, so it belongs to a different sweep or to none");
  }
  std::int64_t seen = std::ssize(line);
  std::int64_t kept = line == header ? seen : 0;
  // A last line without its end was cut short.
  while (std::getline(stream, line) && !stream.eof()) {
    seen += std::ssize(line) + 1;
    if (std::string_view rest = line; take(rest)) {
      kept = seen;
    }
  }
  if (stream.bad()) {
    refuse("it cannot be read");
  }
  open_rows_ = 0;
  open_summary_ = summary_;
  return kept;
}

bool SweepFile::take(std::string_view& lines) {
  take_row(lines, ',', row_);
  const std::optional<RowFacts> facts = read_row_facts(row_, keys_);
  if (facts && facts->label != label_) {
    refuse("it belongs to a different sweep, with another scenario, values, seeds or release");
  }
  if (!facts || facts->run != runs_ || runs_ == planned_runs_) {
    refuse(fmt::format("line {} is not the row that this sweep wrote there", row_.line));
  }
  open_summary_.add(*facts);
  if (++open_rows_ < facts->run_rows) {
    return false;
  }
  open_rows_ = 0;
  summary_ = open_summary_;
  ++runs_;
  return true;
}

void SweepFile::append(std::string_view lines) {
  write(lines);
  while (!lines.empty()) {
    take(lines);
  }
}

void SweepFile::write(std::string_view text) {
  check(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size() &&
        std::fflush(file_.get()) == 0);
}

void SweepFile::check(bool fine) const {
  if (!fine) {
    throw Failure(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
  }
}

void SweepFile::refuse(std::string_view problem) const {
  throw InputError(
      fmt::format("cannot resume {}: {}. It is untouched; choose another --out", path_, problem));
}

}  // namespace skewlab
