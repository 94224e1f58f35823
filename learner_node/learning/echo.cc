#include "learner_node/learning/echo.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Commands beside the state that each is paired with and the state some samples later, in the
// columns (1, later, paired, u).
class CommandTable {
 public:
  CommandTable(const Streams& streams, const Pairs& commands, Index samples)
      : c_(streams.layout().c),
        later_{c_.end(), streams.layout().x.count},
        paired_{later_.end(), later_.count},
        u_{paired_.end(), streams.layout().u.count} {
    const auto& transitions = streams.transitions();
    Pairs starts;
    Pairs ends;
    for (const Pair& pair : commands) {
      const Index slot = transitions[pair.transition].slot + samples - 1;
      const auto from = transitions.begin() + pair.transition;
      const auto to = from + std::min<Index>(samples, transitions.end() - from);
      const auto end = std::ranges::lower_bound(from, to, slot, {}, &Transition::slot);
      if (end != to && end->slot == slot) {
        starts.push_back(pair);
        ends.push_back({static_cast<int>(end - transitions.begin()), pair.slot});
      }
    }
    Matrix table(std::ssize(starts) + u_.end(), u_.end());
    table.leftCols(paired_.first) =
        streams.table(ends, {Part::operating_point, Part::next_state}, u_.end());
    table.rightCols(u_.end() - paired_.first) =
        streams.table(starts, {Part::state, Part::input}, u_.end());
    moments_ = floored_moments(std::move(table), std::ssize(starts));
  }

  // What the paired state adds to the later one about the input, and the reverse.
  [[nodiscard]] Evidence backward() const { return evidence(moments_, paired_, u_); }
  [[nodiscard]] Evidence forward() const {
    return evidence(moments_.select({c_, paired_, later_, u_}), paired_, u_);
  }
  // Positive if the later state explains the input better than the paired one does.
  [[nodiscard]] double lead() const { return left_by(paired_) - left_by(later_); }

  [[nodiscard]] bool later_state_fixes_input() const {
    for (Index j = u_.first; j < u_.end() && moments_.rows >= later_.end() + 2; ++j) {
      if (moments_.share_left(j, later_.end()) > 100 * exact_tolerance) {
        return false;
      }
    }
    return moments_.rows >= later_.end() + 2;
  }

  // Whether the gains show that the controller answered the paired state and not the later one.
  [[nodiscard]] bool vouched_by(std::span<const Matrix> gains, const Recording& recording) const {
    double probe_if_cause = infinity;
    double probe_if_echo = infinity;
    for (const Matrix& K : gains) {
      probe_if_cause = std::min(probe_if_cause, left_by(paired_, K));
      probe_if_echo = std::min(probe_if_echo, left_by(later_, K));
    }
    // For a log, a gain of zero may only mean that nobody gave it.
    const bool trusted =
        !recording.inputs.sequence.empty() || !gains.front().isZero(0) ||
        !evidence(moments_.select({c_, paired_, u_}), later_, {later_.end(), u_.count})
             .significant(2.5);
    const auto unknowns = static_cast<double>(later_.count * u_.count);
    const double chance = 3 * unknowns / static_cast<double>(moments_.rows);
    return trusted && probe_if_echo > left_by(later_) + 0.5 + chance &&
           (probe_if_cause < probe_if_echo + 0.2 || recording.loop_delay.most > 0);
  }

 private:
  // The logarithm of the determinant of what the best gain on `state` leaves of the input.
  [[nodiscard]] double left_by(Columns state) const {
    return moments_.select({c_, state, u_}).log_residual({later_.end(), u_.count});
  }
  // The same for the gain K.
  [[nodiscard]] double left_by(Columns state, const Matrix& K) const {
    Moments probe = moments_;
    probe.R.middleCols(u_.first, K.rows()) +=
        multiply(moments_.R.middleCols(state.first, state.count), K.transpose());
    return probe.select({c_, u_}).log_residual({c_.end(), u_.count});
  }

  Columns c_;
  Columns later_;
  Columns paired_;
  Columns u_;
  Moments moments_;
};

// How many samples after the paired state, up to one hold, is the state that best explains u.
Index best_explaining_sample(const Streams& streams, const Pairs& commands) {
  Index best = streams.hold();
  double best_lead = -infinity;
  for (Index least = 1, most = streams.hold(); least < most;) {
    const Index stride = (most - least + 7) / 8;
    for (Index samples = most; samples >= least; samples -= stride) {
      const double lead = CommandTable(streams, commands, samples).lead();
      if (lead > best_lead) {
        best_lead = lead;
        best = samples;
      }
    }
    least = std::max<Index>(1, best - stride + 1);
    most = std::min<Index>(streams.hold(), best + stride - 1);
  }
  return best;
}

}  // namespace

std::optional<Echo> find_echo(const Streams& streams, const Pairs& pairs, bool exact,
                              std::span<const Matrix> gains) {
  Pairs commands;
  std::ranges::copy_if(pairs, std::back_inserter(commands),
                       [&](Pair pair) { return streams.begins_command(pair.slot); });
  const Layout& layout = streams.layout();
  commands = thinned(commands, exact ? layout.x.count + 100 : 10'000 + 10 * layout.next.end());
  const Index samples = exact ? streams.hold() : best_explaining_sample(streams, commands);
  const CommandTable table(streams, commands, samples);
  if (exact ? !table.later_state_fixes_input() : table.lead() <= 0) {
    return std::nullopt;
  }
  const Evidence against = exact ? Evidence() : table.backward();
  if ((against.significant(4.5) && against.information > table.forward().information / 2) ||
      table.vouched_by(gains, streams.recording())) {
    return std::nullopt;
  }
  return Echo{samples, against};
}

}  // namespace skewlab
