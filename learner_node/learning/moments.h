// A table of data, boiled down to the triangular factor of its QR factorisation. Every regression
// between its columns can be read from that, without the loss of digits of the normal equations.
#pragma once

#include <initializer_list>

#include "common/math/matrix.h"

namespace skewlab {

// Adjacent columns of a table.
struct Columns {
  Index first = 0;
  Index count = 0;

  [[nodiscard]] Index end() const { return first + count; }
};

// Every column carries this much noise of its own, relative to its length. It stands for round-off,
// and keeps the factor invertible when columns depend on each other.
constexpr double round_off_floor = 1e-14;

struct Moments {
  Matrix R;  // upper triangular, with RᵀR = DᵀD for the table D
  Index rows = 0;

  // Adds the rows of another table with the same columns.
  void add(const Moments& other);
  // Gives each of the columns independent noise, of this `share` of its length.
  void add_noise(Columns columns, const Vector& shares);
  void add_noise(Columns columns, double share) {
    add_noise(columns, Vector::Constant(columns.count, share));
  }

  // The moments of some of the columns, in a new order.
  [[nodiscard]] Moments select(std::initializer_list<Columns> groups) const;
  // The coefficients that predict `targets` from all columns before them, a column per target.
  [[nodiscard]] Matrix regress(Columns targets) const;
  // The logarithm of the determinant of what the columns before `targets` leave unexplained.
  [[nodiscard]] double log_residual(Columns targets) const;
  // What the first `explaining` columns leave of `column`, as a share of its length.
  [[nodiscard]] double share_left(Index column, Index explaining) const;
  // Whether the columns before `targets` leave less than `tolerance` of each of them.
  [[nodiscard]] bool explained(Columns targets, double tolerance) const;
  // The first of `columns` of which those before it leave less than `tolerance`, counted from the
  // first; -1 if there is none.
  [[nodiscard]] Index first_dependent(Columns columns, double tolerance) const;
  // How much `source` tells about the `targets` that follow it, given all columns before it: the
  // fall in log_residual, which is twice their mutual information.
  [[nodiscard]] double information(Columns source, Columns targets) const;
};

// The moments of `rows` rows, held in `table` but for its last table.cols() rows, which are zero
// and make room for the floor.
Moments floored_moments(Matrix table, Index rows, double floor = round_off_floor);

}  // namespace skewlab
