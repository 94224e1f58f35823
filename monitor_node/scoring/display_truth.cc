#include "monitor_node/scoring/display_truth.h"

#include <fmt/core.h>

#include <cmath>

namespace skewlab {
namespace {

std::string percentage(double fraction) {
  const double percent = 100 * fraction;
  return percent >= 100 && percent < 1e6 ? fmt::format("{:.0f}%", percent)
                                         : fmt::format("{:.3g}%", percent);
}

// With enough digits to show on which side of 1 it lies.
std::string radius_text(double radius) {
  if (radius >= 1e4) {
    return fmt::format("{:.3g}", radius);
  }
  return fmt::format("{:.{}f}", radius, std::abs(radius - 1) < 1e-3 ? 7 : 4);
}

}  // namespace

std::string display_truth(const Truth& truth) {
  const bool exact = truth.gain_error && *truth.gain_error < 1e-4;
  std::string text = exact && truth.stable
                         ? "optimal, spectral radius " + radius_text(truth.spectral_radius)
                         : display_stability(truth.spectral_radius);
  if (exact && !truth.stable) {
    text += ", though it is the optimal gain: the loop's sampling, hold or delay defeats it";
  }
  if (!exact) {
    if (truth.gain_error) {
      text += fmt::format(", gain off by {}", percentage(*truth.gain_error));
    }
    if (truth.cost_ratio) {
      const double excess = *truth.cost_ratio - 1;
      text += fmt::format(", cost {} {} the optimum's", percentage(std::abs(excess)),
                          excess < 0 ? "below" : "above");
    }
    if (truth.learning_gap) {
      text += fmt::format(", learning gap {:.4g}", *truth.learning_gap);
    }
  }
  if (truth.box) {
    text += "; over the box: " + display_box(truth.box->learned);
    if (truth.box->nominal) {
      text += fmt::format(" (nominal gain: {})", display_box(*truth.box->nominal));
    }
  }
  return text;
}

std::string display_stability(double spectral_radius) {
  return fmt::format("{}, spectral radius {}", spectral_radius < 1 ? "stable" : "UNSTABLE",
                     radius_text(spectral_radius));
}

std::string display_box(const BoxScore& box) {
  std::string text = fmt::format("{}, worst margin {:.3g}/s", box.stable ? "stable" : "UNSTABLE",
                                 box.worst_margin);
  if (box.worst_cost) {
    text += fmt::format(", worst cost {:.4g}", *box.worst_cost);
  }
  return box.every_corner ? text : text + ", among the corners searched";
}

}  // namespace skewlab
