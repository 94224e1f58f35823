#include "learner_node/learning/scrutiny.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Measurement noise ties each residual to the next and no further, and ties it negatively where
// that matters. So this counts a positive tie to the next, and any tie to those before.
double redundancy_of(const Vector& residuals) {
  const Index order = std::min<Index>(residuals.size() / 10, 8);
  const Index rows = std::min<Index>(residuals.size() - order - 1, 4000);
  if (order < 1) {
    return 1;
  }
  Matrix table = Matrix::Zero(rows + order + 1, order + 1);
  for (Index j = 0; j < order; ++j) {
    table.col(j).head(rows) = residuals.segment(j, rows);
  }
  table.col(order).head(rows) = residuals.segment(order + 1, rows);
  const double pattern =
      evidence(floored_moments(std::move(table), rows), {0, order}, {order, 1}).information;
  const Index last = residuals.size() - 1;
  const double tie = std::clamp(
      residuals.head(last).dot(residuals.tail(last)) / (residuals.squaredNorm() + 1e-300), 0.0,
      0.99);
  return std::max(2 * std::exp(pattern) - 1, (1 + tie) / (1 - tie));
}

// Whether some input often stands still, or mostly follows from its last two values. Such inputs
// match many a short stretch of states.
bool has_predictable_input(const Series& inputs) {
  const Index rows = std::min<Index>(inputs.size() - 2, 2000);
  for (Index channel = 0; channel < inputs.dimension && rows > 4; ++channel) {
    Matrix table = Matrix::Zero(rows + 4, 4);
    table.col(0).head(rows).setOnes();
    for (Index age = 0; age < 3; ++age) {
      table.col(1 + age).head(rows) = inputs.matrix().row(channel).segment(age, rows).transpose();
    }
    const Index still = (table.col(2).array() == table.col(3).array()).head(rows).count();
    const Moments moments = floored_moments(std::move(table), rows);
    if (4 * still > rows || moments.share_left(3, 3) < 0.6 * moments.share_left(3, 1)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Character character_of(const Streams& streams, const Consensus& consensus) {
  const Fit& fit = consensus.fit;
  if (fit.exact()) {
    return {static_cast<double>(fit.moments.rows), 1, infinity};
  }
  const Layout& layout = fit.layout;
  const Index n = layout.x.count;
  Moments moments = fit.moments;
  moments.add_noise(layout.next, exact_tolerance);
  const Matrix whitener = solve_upper(moments.R.bottomRightCorner(n, n), Matrix::Identity(n, n));
  const SingularValues effect = singular_value_decomposition(
      multiply(moments.R.block(layout.u.first, layout.next.first, layout.u.count, n), whitener));
  // Picks out the probe and the residual of that direction, each of unit length.
  Matrix picked = Matrix::Zero(layout.next.end(), 2);
  picked.col(0).segment(layout.u.first, layout.u.count) = effect.U.col(0);
  picked.col(1).tail(n) = effect.V.col(0);
  const Matrix series = streams.combine(consensus.pairs, whole_row, solve_upper(moments.R, picked));
  const double gain = effect.values(0);
  double sum = 0;
  double squares = 1e-300;
  for (Index k = 0; k < series.cols(); ++k) {
    const double agreement = series(0, k) * (gain * series(0, k) + series(1, k));
    sum += agreement;
    squares += agreement * agreement;
  }
  const Index last = series.cols() - 1;
  return {sum * sum / squares, redundancy_of(series.row(1).transpose()), gain * gain,
          series.row(0).head(last).dot(series.row(0).tail(last))};
}

bool is_orderly(const Streams& streams, const Consensus& consensus) {
  const Pairs& pairs = consensus.pairs;
  const Index kept = std::ssize(pairs);
  const Index available = std::min(
      {streams.all().count, streams.recording().inputs.size() * streams.hold(), Index{8000}});
  // A delay that varies changes the lag all the time, and faster than it can be followed.
  const DelayRange delay = streams.recording().loop_delay;
  const Index spread = delay.most - delay.least;
  Index slips = 0;
  Index jumps = 0;
  for (Index i = 1; i < kept; ++i) {
    const Index change = std::abs(streams.lag_of(pairs[i]) - streams.lag_of(pairs[i - 1]));
    (change > 2 * streams.hold() + spread ? jumps : slips) += change > spread ? 1 : 0;
  }
  // Among a few dozen commands, some share will fit by chance.
  const Index commands = kept / streams.hold();
  if (!consensus.fit.exact() && 4 * consensus.outliers > kept &&
      commands < 30 + 2 * streams.layout().next.first) {
    return false;
  }
  return 5 * consensus.outliers <= (spread > 0 ? 15 : 3) * kept && 6 * kept >= available &&
         jumps <= 1 + kept / 80 && slips <= 1 + commands / 8;
}

bool is_contrived(const Streams& streams, const Consensus& consensus, const Character& character) {
  const Recording& recording = streams.recording();
  if (recording.loop_delay.most > recording.loop_delay.least) {
    return false;  // the lag does change all the time
  }
  const Index kept = std::ssize(consensus.pairs);
  const Index changes = streams.lag_changes(consensus.pairs);
  // Changes of lag must be paid for by a fit that is strong, and leaves no pattern.
  if (changes >= 2 && ((60 * changes > kept && character.signal_to_noise < 40) ||
                       (120 * changes > kept && character.redundancy > 1.9))) {
    return true;
  }
  const Index available =
      std::min({streams.all().count, recording.inputs.size() * streams.hold(), Index{400}});
  // With no more states than inputs, a stretch on which the probe stands still fits exactly.
  const bool picked = streams.layout().x.count <= streams.layout().u.count && kept < 30 &&
                      4 * consensus.outliers > kept;
  if (picked || 3 * kept < std::min<Index>(available, 60)) {
    return true;
  }
  // A transient that dies away passes through sizes at which anything fits it to round-off.
  const bool barely_exact = consensus.fit.exact() && kept < streams.all().count &&
                            evidence(consensus.fit).information < 32;
  return (2 * kept < available || 30 * changes > kept + 10 || barely_exact) &&
         has_predictable_input(recording.inputs);
}

bool beats_chance(const Streams& streams, const Consensus& consensus, const Character& character,
                  double z) {
  if (consensus.fit.exact()) {
    return true;
  }
  Evidence discounted = evidence(consensus.fit);
  // Where the inputs explain nearly everything, a pattern in what is left does not weigh on them.
  discounted.rows /= std::min(character.redundancy, 4 + 100 / character.signal_to_noise);
  if (!discounted.significant(z) ||
      character.support < std::min(9.0, static_cast<double>(consensus.pairs.size()) / 4)) {
    return false;
  }
  return character.signal_to_noise > plain_signal_to_noise ||
         evidence_given_past(streams, consensus.pairs).significant(4);
}

bool contradicts(const Streams& streams, const Consensus& consensus, const FeedbackLag& feedback) {
  const Pairs& pairs = consensus.pairs;
  if (consensus.fit.exact() && consensus.outliers == 0) {
    return false;
  }
  // A delay in the loop puts the cause before the answer, and a state that stores the input after.
  const Index before = streams.recording().loop_delay.most + 8 * streams.hold();
  const Index after = 2 * streams.hold();
  const auto first = std::ranges::lower_bound(pairs, feedback.block.first, {}, &Pair::transition);
  const auto end = std::ranges::lower_bound(pairs, feedback.block.end(), {}, &Pair::transition);
  if (std::any_of(first, end, [&](Pair pair) {
        const Index lead = feedback.lag - streams.lag_of(pair);
        return lead <= before && -lead <= after;
      })) {
    return false;
  }
  const Fit& fit = consensus.fit;
  const auto inputs = static_cast<double>(fit.layout.u.count);
  return !fit.exact()
             ? fit.log_probe() - evidence(fit).information > feedback.log_probe + 2 * inputs
             : feedback.log_probe < fit.log_probe() - 20 * inputs;
}

bool trails_feedback(const Streams& streams, const Consensus& consensus, const Character& character,
                     const FeedbackLag& feedback) {
  const Index lead = streams.middle_lag(consensus.pairs) - feedback.lag;
  const bool doubtful =
      character.signal_to_noise < plain_signal_to_noise || character.redundancy > 2;
  return feedback.block.count > 0 && doubtful && lead > 0 && lead <= 2 * streams.hold();
}

}  // namespace skewlab
