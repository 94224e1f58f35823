#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "common/scenario/scenario_source.h"
#include "common/text/errors.h"

namespace skewlab {

// Two states and one input, on three lines.
inline const std::string small_plant = "plant:\n  A: [[1, 2], [3, 4]]\n  B: [5, 6]\n";

inline Scenario resolve_text(const std::string& text,
                             const std::vector<std::string>& overrides = {}) {
  ScenarioSource source = ScenarioSource::parse(text, "test.yaml");
  for (const std::string& assignment : overrides) {
    source.apply(assignment);
  }
  return source.resolve();
}

// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline std::string refusal(const std::string& text,
                           const std::vector<std::string>& overrides = {}) {
  return refusal_of([&] { resolve_text(text, overrides); });
}

// The shape, then the entries row by row.
inline std::vector<double> contents(const Matrix& matrix) {
  std::vector<double> all{static_cast<double>(matrix.rows()), static_cast<double>(matrix.cols())};
  for (Index i = 0; i < matrix.size(); ++i) {
    all.push_back(matrix(i / matrix.cols(), i % matrix.cols()));
  }
  return all;
}

}  // namespace skewlab
