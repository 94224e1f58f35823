// What one learning method makes of one window of data.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/math/matrix.h"

namespace skewlab {

enum class Method { naive, aligned };

enum class Status {
  converged,
  not_converged,
  insufficient_data,
  not_exciting,
  ambiguous,
  no_solution
};

constexpr std::string_view name(Method method) {
  return method == Method::naive ? "naive" : "aligned";
}

constexpr std::string_view name(Status status) {
  constexpr std::array names{"converged",    "not_converged", "insufficient_data",
                             "not_exciting", "ambiguous",     "no_solution"};
  return names.at(static_cast<std::size_t>(status));
}

// One step of policy iteration. The changes are Frobenius norms against the step before.
struct Iterate {
  Matrix K;
  double K_change = 0;
  double P_change = 0;
};

// A jump in the offset between the two streams' stamps.
struct OffsetStep {
  double at_s = 0;  // the stamp of the first state after it
  double size_s = 0;
};

// What the aligned method found out about the clocks and the data.
struct Alignment {
  // How much later an input is stamped than the state that it acted on, at the window's end.
  double offset_s = 0;
  double offset_error_s = 0;  // standard error
  double drift_ppm = 0;       // how fast the offset grows
  double drift_error_ppm = 0;
  std::vector<OffsetStep> steps;
  int outliers = 0;  // paired transitions that the model does not explain, and that were left out
  // The share of the change from one state to the next that a linear model explains; 1 is all.
  double fit = 0;
  // The equilibrium that was removed, so that u = u₀ - K(x - x₀). Empty if the data have none.
  Vector operating_state;
  Vector operating_input;
};

struct Learned {
  Method method = Method::naive;
  Status status = Status::insufficient_data;
  int transitions = 0;  // how many it learned from
  std::vector<Iterate> iterations;
  // The last iterate; empty if there is none. K is the control gain alone.
  Matrix K;
  Matrix P;
  // The discrete regression's other unknowns, BᵀPA and BᵀPB. Empty in continuous time.
  Matrix W2;
  Matrix W3;
  bool accepted = false;  // by the gate, from the data alone
  std::string reason;     // for the gate's decision or for the lack of a gain, in plain words
  std::optional<Alignment> alignment;
};

}  // namespace skewlab
