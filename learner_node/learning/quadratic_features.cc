#include "learner_node/learning/quadratic_features.h"

#include <algorithm>

#include "common/math/linalg.h"
#include "common/math/quadrature.h"

namespace skewlab {
namespace {

// Adds weight · vvᵀ to an upper triangle.
void add_square(double* triangle, const double* v, Index size, double weight) {
  for (Index j = 0; j < size; ++j) {
    const double scaled = weight * v[j];
    for (Index i = 0; i <= j; ++i) {
      *triangle++ += scaled * v[i];
    }
  }
}

// Gathers equations, and folds them into the triangular factor a batch at a time.
class FeatureFactor {
 public:
  FeatureFactor(const FeatureLayout& layout, Index equations)
      : layout_(layout),
        batch_(Matrix::Zero(layout.count(),
                            std::min(equations, std::max<Index>(1024, 3 * layout.count())))),
        factor_(0, layout.count()) {}

  // The equation at (x, u), over which the value falls from that of `first` to that of `last`.
  void add(const double* x, const double* u, const double* first, const double* last) {
    double* features = batch_.col(filled_).data();
    add_square(features, first, layout_.states, 1);
    add_square(features, last, layout_.states, -1);
    features += layout_.drop_count();
    add_square(features, x, layout_.states, 1);
    features += layout_.xx_count();
    for (Index a = 0; a < layout_.inputs; ++a) {
      for (Index i = 0; i < layout_.states; ++i) {
        *features++ = u[a] * x[i];
      }
    }
    if (layout_.uu_count() > 0) {
      add_square(features, u, layout_.inputs, 1);
    }
    if (++filled_ == batch_.cols()) {
      fold();
    }
  }

  Matrix finish() && {
    if (filled_ > 0) {
      fold();
    }
    return std::move(factor_);
  }

 private:
  void fold() {
    Matrix stacked(factor_.rows() + filled_, layout_.count());
    stacked.topRows(factor_.rows()) = factor_;
    stacked.bottomRows(filled_) = batch_.leftCols(filled_).transpose();
    factor_ = triangular_factor(std::move(stacked));
    batch_.setZero();
    filled_ = 0;
  }

  FeatureLayout layout_;
  Matrix batch_;  // a column per equation
  Index filled_ = 0;
  Matrix factor_;
};

}  // namespace

Matrix factor_features(const Recording& recording, const NearestPairing& pairing,
                       const FeatureLayout& layout) {
  const bool discrete = layout.time == TimeDomain::discrete;
  Index equations = 0;
  for (const HeldInput& held : pairing.inputs) {
    equations += discrete ? held.transitions : 1;
  }
  const auto hold = static_cast<int>(pairing.inputs.front().transitions);
  const std::vector<double> weights = discrete ? std::vector<double>() : newton_cotes_weights(hold);

  FeatureFactor factor(layout, equations);
  for (const HeldInput& held : pairing.inputs) {
    const double* u = recording.inputs.matrix().col(held.input).data();
    const auto state = [&](Index k) {
      return recording.states.matrix().col(pairing.states[held.first + k]);
    };
    if (discrete) {
      for (Index k = 0; k < held.transitions; ++k) {
        factor.add(state(k).data(), u, state(k).data(), state(k + 1).data());
      }
      continue;
    }
    Vector mean = Vector::Zero(layout.states);
    for (int k = 0; k <= hold; ++k) {
      mean += weights[k] / hold * state(k);
    }
    const Vector half_change = (state(hold) - state(0)) / 2;
    const Vector first = mean - half_change;
    const Vector last = mean + half_change;
    factor.add(mean.data(), u, first.data(), last.data());
  }
  return std::move(factor).finish();
}

}  // namespace skewlab
