#include "learner_node/learning/quadratic_features.h"

#include <algorithm>

#include "common/math/linalg.h"
#include "common/math/quadrature.h"

namespace skewlab {
namespace {

// Gathers equations, and folds them into the factor a batch at a time.
class FeatureFactor {
 public:
  FeatureFactor(const FeatureLayout& layout, Index equations)
      : layout_(layout),
        batch_(std::min(equations, std::max<Index>(1024, 3 * layout.count())),
               3 * layout.states + layout.inputs),
        factor_(0, layout.count()) {}

  // The equation at (x, u), over which the value falls from that of `first` to that of `last`.
  using Sample = Eigen::Ref<const Vector>;
  void add(const Sample& x, const Sample& u, const Sample& first, const Sample& last) {
    batch_.row(filled_) << x.transpose(), u.transpose(), first.transpose(), last.transpose();
    if (++filled_ == batch_.rows()) {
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
    write_features(stacked);
    filled_ = 0;
    if (stacked.rows() > stacked.cols()) {
      factor_ = triangular_factor(std::move(stacked));
    } else {
      triangularise(stacked, layout_.drop_count());
      factor_ = std::move(stacked);
    }
  }

  // Into the last rows.
  void write_features(Matrix& stacked) const {
    const Index n = layout_.states;
    const Index m = layout_.inputs;
    const auto feature = [&](Index place) { return stacked.col(place).tail(filled_).array(); };
    const auto x = [&](Index i) { return batch_.col(i).head(filled_).array(); };
    const auto u = [&](Index a) { return x(n + a); };
    const auto first = [&](Index i) { return x(n + m + i); };
    const auto last = [&](Index i) { return x(2 * n + m + i); };
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i <= j; ++i) {
        const Index place = triangle_place(i, j);
        feature(place) = (first(i) * first(j) - last(i) * last(j)) * (1 / layout_.span);
        feature(layout_.drop_count() + place) = x(i) * x(j);
      }
    }
    for (Index b = 0; b < m; ++b) {
      for (Index i = 0; i < n; ++i) {
        feature(layout_.xu_first() + b * n + i) = x(i) * u(b);
      }
      for (Index a = 0; a <= b && layout_.uu_count() > 0; ++a) {
        feature(layout_.uu_first() + triangle_place(a, b)) = u(a) * u(b);
      }
    }
  }

  FeatureLayout layout_;
  Matrix batch_;  // a row per equation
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
    const auto u = recording.inputs.matrix().col(held.input);
    const auto state = [&](Index k) {
      return recording.states.matrix().col(pairing.states[held.first + k]);
    };
    if (discrete) {
      for (Index k = 0; k < held.transitions; ++k) {
        factor.add(state(k), u, state(k), state(k + 1));
      }
      continue;
    }
    Vector mean = Vector::Zero(layout.states);
    for (int k = 0; k <= hold; ++k) {
      mean += weights[k] / hold * state(k);
    }
    const Vector half_change = (state(hold) - state(0)) / 2;
    factor.add(mean, u, mean - half_change, mean + half_change);
  }
  return std::move(factor).finish();
}

}  // namespace skewlab
