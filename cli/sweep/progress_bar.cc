#include "cli/sweep/progress_bar.h"

#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>

namespace skewlab {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view clear_line = "\r\033[K";

std::string time_left_text(double seconds) {
  const std::int64_t whole = std::llround(std::ceil(seconds));
  if (whole < 60) {
    return fmt::format("{} s", whole);
  }
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string progress_text(std::int64_t done, std::int64_t runs, double rate) {
  std::string text = fmt::format("{}%  {} of {} runs", 100 * done / runs, done, runs);
  if (rate > 0) {
    text += fmt::format(", {} left", time_left_text(static_cast<double>(runs - done) / rate));
  }
  return text;
}

ProgressBar::ProgressBar(std::int64_t done, std::int64_t runs)
    : first_(done),
      runs_(runs),
      on_terminal_(isatty(STDERR_FILENO) == 1 && spdlog::should_log(spdlog::level::info)) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_) {
    std::fputs(clear_line.data(), stderr);
  }
}

void ProgressBar::show(std::int64_t done) {
  const Steady::time_point now = Steady::now();
  if (now - shown_ < (on_terminal_ ? 100ms : 1min)) {
    return;
  }
  shown_ = now;
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const std::string text = progress_text(done, runs_, static_cast<double>(done - first_) / elapsed);
  if (!on_terminal_) {
    spdlog::info(text);
    return;
  }
  constexpr std::int64_t width = 24;
  const std::string line =
      fmt::format("[{:{}}] {}", std::string(width * done / runs_, '#'), width, text);
  // A line that wrapped could not be drawn over.
  fmt::print(stderr, "{}{}", clear_line, line.substr(0, terminal_width() - 1));
}

}  // namespace skewlab
