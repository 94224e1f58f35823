#include "controller_node/gain_guard.h"

#include <algorithm>

#include "common/math/linalg.h"
#include "common/runtime/multiply.h"

namespace skewlab {
namespace {

// Both compare values of V, so they are the squares of ratios between states. An optimal gain with
// a costly input can let the probe move the state ten times as far as a tight behaviour gain does.
constexpr double runaway_ratio = 50 * 50;
constexpr double proven_ratio = 3 * 3;

// A P learned from mispaired data may be indefinite, and then measures nothing.
Matrix weight_for(const Gain& gain) {
  const Index states = gain.K.cols();
  if (gain.P.rows() == states && gain.P.cols() == states) {
    const Vector eigenvalues = symmetric_eigenvalues(gain.P);
    if (eigenvalues.minCoeff() > -1e-9 * eigenvalues.maxCoeff() && eigenvalues.maxCoeff() > 0) {
      return gain.P;
    }
  }
  return Matrix::Identity(states, states);
}

}  // namespace

GainGuard::GainGuard(const Matrix& behaviour_K, bool enabled)
    : enabled_(enabled),
      behaviour_{.window = behaviour_window, .K = behaviour_K, .P = {}},
      good_(behaviour_),
      current_(behaviour_),
      peaks_(Vector::Zero(behaviour_K.cols())),
      latest_(peaks_),
      scratch_(peaks_) {}

double GainGuard::size_of(const double* state) {
  multiply(weight_, state, scratch_.data());
  return scratch_.dot(Eigen::Map<const Vector>(state, scratch_.size()));
}

void GainGuard::deploy(const Gain& gain) {
  if (on_trial_ && highest_ <= proven_ratio * usual_) {
    good_ = current_;
    on_trial_ = false;
  }
  current_ = gain;
  if (!enabled_) {
    return;
  }
  weight_ = weight_for(gain);
  usual_ = weight_.diagonal().dot(peaks_.cwiseAbs2());
  limit_ = runaway_ratio * usual_;
  // A gain is not to blame for a large state that it inherits. But a row of unproven gains gets no
  // such allowance, or the limit would climb along with the state.
  if (!on_trial_) {
    limit_ = std::max(limit_, proven_ratio * size_of(latest_.data()));
  }
  highest_ = 0;
  on_trial_ = true;
  ever_deployed_ = true;
}

bool GainGuard::observe(std::span<const double> state) {
  for (Index i = 0; i < latest_.size(); ++i) {
    latest_[i] = state[i];
    if (!ever_deployed_) {
      peaks_[i] = std::max(peaks_[i], std::abs(state[i]));
    }
  }
  if (weight_.size() == 0) {
    return false;
  }
  const double size = size_of(state.data());
  highest_ = std::max(highest_, size);
  if (size <= limit_) {
    return false;
  }
  // If the gain that seemed good lets the state run on as well, the behaviour gain is left.
  current_ = std::exchange(good_, behaviour_);
  on_trial_ = false;
  if (current_.window == behaviour_window) {
    weight_.resize(0, 0);
  } else {
    weight_ = weight_for(current_);
    limit_ = proven_ratio * size_of(state.data());
  }
  return true;
}

}  // namespace skewlab
