#include "common/text/display.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace skewlab {

std::string display_seconds(double seconds, bool sign) {
  const double size = std::abs(seconds);
  const char* plus = sign && seconds > 0 ? "+" : "";
  if (size < 0.5e-9) {
    return "0 ms";
  }
  if (size < 1e-4) {
    return fmt::format("{}{:.3g} us", plus, seconds * 1e6);
  }
  if (size < 1) {
    return fmt::format("{}{:.4g} ms", plus, seconds * 1e3);
  }
  return fmt::format("{}{} s", plus, std::round(seconds * 1e4) / 1e4);
}

std::string display_matrix(const Matrix& matrix) {
  constexpr Index most_entries = 48;
  if (matrix.size() > most_entries) {
    return fmt::format("[{}x{}, norm {:.5g}]", matrix.rows(), matrix.cols(), matrix.norm());
  }
  const double largest = matrix.size() > 0 ? matrix.cwiseAbs().maxCoeff() : 0;
  const bool fixed = largest >= 0.01 && largest < 1e5;
  std::string text = "[";
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index column = 0; column < matrix.cols(); ++column) {
      text += column > 0 ? " " : row > 0 ? "; " : "";
      const double entry = matrix(row, column);
      text += fixed ? fmt::format("{:.4f}", entry) : fmt::format("{:.4g}", entry);
    }
  }
  return text + "]";
}

std::string display_result(const Learned& learned) {
  std::string text;
  if (learned.K.size() > 0) {
    text = fmt::format("K = {}, ", display_matrix(learned.K));
  }
  text += name(learned.status);
  if (!learned.iterations.empty()) {
    text += fmt::format(" after {} iterations", learned.iterations.size());
  }
  if (learned.alignment) {
    text += fmt::format(", offset {}, drift {:+.0f} ppm",
                        display_seconds(learned.alignment->offset_s, true),
                        std::round(learned.alignment->drift_ppm) + 0.0);
    const std::vector<OffsetStep>& steps = learned.alignment->steps;
    if (steps.size() > 3) {
      const auto size = [](const OffsetStep& step) { return std::abs(step.size_s); };
      text += fmt::format(", {} steps of up to {}", steps.size(),
                          display_seconds(size(std::ranges::max(steps, {}, size))));
    } else {
      for (const OffsetStep& step : steps) {
        text += fmt::format(", step of {}", display_seconds(step.size_s, true));
      }
    }
  }
  if (learned.accepted) {
    return text + "; accepted";
  }
  return fmt::format("{}{}: {}", text, learned.K.size() > 0 ? "; rejected" : "", learned.reason);
}

}  // namespace skewlab
