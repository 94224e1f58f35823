// Matrices and vectors in a scenario: lists of rows, flat lists, numbers, or MATLAB's notation.
#pragma once

#include <string_view>

#include "common/math/matrix.h"
#include "common/math/weights.h"
#include "common/scenario/field.h"

namespace skewlab {

// As it was written; a flat list is one row.
Matrix read_matrix(const Field& field);

// A matrix with one row per state. A flat list is a column, unless there is one state.
Matrix read_state_rows(const Field& field, Index states);

// A gain, inputs × states. A flat list is a row, unless there is one state. Absent or 0 is zero.
Matrix read_gain(const Field& field, Index inputs, Index states);

// A list with one number per `each`, or one number for them all. Absent is zero.
Vector read_vector(const Field& field, Index size, std::string_view each);
// The same, for standard deviations.
Vector read_deviations(const Field& field, Index size, std::string_view each);

// A symmetric weight: a matrix, a list for a diagonal, or a number times I. Absent is I.
Matrix read_weight(const Field& field, Index size, std::string_view each, Definiteness required);

}  // namespace skewlab
