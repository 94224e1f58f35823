// Regression that measurement noise does not bias. Noise v on the states puts -Av into the error
// of x⁺ = Ax + Bu, and feedback puts it into u. What came earlier is free of v, and so is the
// probe.
#pragma once

#include "learner_node/learning/growth.h"

namespace skewlab {

struct Regression {
  Matrix coefficients;  // a row for each of (1, x, u), and a column for each state
  Matrix information;   // upper triangular U; a column's error has covariance σ²(UᵀU)⁻¹
  Matrix noise;         // a factor of the covariance of the errors between columns
};

Regression regress_plainly(const Fit& fit);

Regression regress_on_instruments(const Streams& streams, const Consensus& consensus);

// Whether one residual says something about later ones, as it does under measurement noise.
bool residuals_are_serial(const Streams& streams, const Consensus& consensus);

}  // namespace skewlab
