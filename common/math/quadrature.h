#pragma once

#include <vector>

namespace skewlab {

// The weights that integrate `intervals` + 1 samples one unit apart: the closed Newton-Cotes rule
// of that many intervals (2 is Simpson's, 4 is Boole's). Past eight intervals those rules amplify
// noise, so the span is cut into nearly equal panels of at most eight.
std::vector<double> newton_cotes_weights(int intervals);

}  // namespace skewlab
