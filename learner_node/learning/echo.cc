#include "learner_node/learning/echo.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

// Which of two states the controller answered, as far as its known gains tell.
enum class Answered { paired, later, unknown };

// The commands whose state `samples` later was recorded, and each again with the transition that
// ends in that state.
std::pair<Pairs, Pairs> spans_of(const Streams& streams, const Pairs& commands, Index samples) {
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
  return {std::move(starts), std::move(ends)};
}

// All inputs, or with `in_part` any combination of them.
bool later_state_fixes_input(const Streams& streams, const Pairs& commands, bool in_part) {
  const Columns u = streams.layout().u;
  const Moments moments = streams.moments(spans_of(streams, commands, streams.hold()).second,
                                          {Part::operating_point, Part::next_state, Part::input});
  return moments.rows >= u.first + 2 &&
         (in_part ? moments.first_dependent(u, 100 * exact_tolerance) >= 0
                  : moments.explained(u, 100 * exact_tolerance));
}

// Commands beside the state that each is paired with and the state some samples later, in the
// columns (1, later, paired, u).
class CommandTable {
 public:
  CommandTable(const Streams& streams, const Pairs& commands, Index samples)
      : c_(streams.layout().c),
        later_{c_.end(), streams.layout().x.count},
        paired_{later_.end(), later_.count},
        u_{paired_.end(), streams.layout().u.count} {
    const auto [starts, ends] = spans_of(streams, commands, samples);
    Matrix table(std::ssize(starts) + u_.end(), u_.end());
    table.leftCols(paired_.first) =
        streams.table(ends, {Part::operating_point, Part::next_state}, u_.end());
    table.rightCols(u_.end() - paired_.first) =
        streams.table(starts, {Part::state, Part::input}, u_.end());
    moments_ = floored_moments(std::move(table), std::ssize(starts));
    moments_.add_noise(u_, 10 * exact_tolerance);
  }

  // What the paired state adds to the later one about the input, and the reverse.
  [[nodiscard]] Evidence backward() const { return evidence(moments_, paired_, u_); }
  [[nodiscard]] Evidence forward() const {
    return evidence(moments_.select({c_, paired_, later_, u_}), paired_, u_);
  }
  // Positive if the later state explains the input better than the paired one does.
  [[nodiscard]] double lead() const { return left_by(paired_) - left_by(later_); }

  [[nodiscard]] Answered answered(std::span<const Matrix> gains, const Recording& recording) const {
    if (gains.empty()) {
      return Answered::unknown;
    }
    if (!gain_is_known(recording, gains)) {
      return looks_open_loop() ? Answered::paired : Answered::unknown;
    }
    double probe_if_cause = infinity;
    double probe_if_echo = infinity;
    for (const Matrix& K : gains) {
      probe_if_cause = std::min(probe_if_cause, left_by(paired_, K));
      probe_if_echo = std::min(probe_if_echo, left_by(later_, K));
    }
    const auto unknowns = static_cast<double>(later_.count * u_.count);
    const double chance = 3 * unknowns / static_cast<double>(moments_.rows);
    if (probe_if_echo < left_by(later_) + 0.3 + chance) {
      return probe_if_echo < probe_if_cause - 0.3 ? Answered::later : Answered::unknown;
    }
    return probe_if_cause < probe_if_echo + 0.2 || recording.loop_delay.most > 0
               ? Answered::paired
               : Answered::unknown;
  }

 private:
  // Feedback on a state that is all measurement noise would also leave the input unrelated to the
  // state before. But then the directions that the input does not fix would be noise as well.
  [[nodiscard]] bool looks_open_loop() const {
    const Index n = later_.count;
    const Moments causal = moments_.select({c_, paired_, u_, later_});
    const Columns u{later_.end(), u_.count};
    return n > u_.count && causal.explained({u.end(), n}, 0.3) &&
           !evidence(causal, {c_.end(), n}, u).significant(3);
  }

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
  if (exact && !later_state_fixes_input(streams, commands, gains.empty())) {
    return std::nullopt;
  }
  const Index samples = exact ? streams.hold() : best_explaining_sample(streams, commands);
  const CommandTable table(streams, commands, samples);
  if (!exact && table.lead() <= 0) {
    return std::nullopt;
  }
  const Answered answered = table.answered(gains, streams.recording());
  const Evidence against = exact || answered == Answered::later ? Evidence() : table.backward();
  if (answered == Answered::paired ||
      (against.significant(4.5) && against.information > table.forward().information / 2)) {
    return std::nullopt;
  }
  return Echo{samples, against};
}

}  // namespace skewlab
