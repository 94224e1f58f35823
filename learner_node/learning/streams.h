// A recording laid out for pairing: the transitions of the states, the timeline of the inputs, and
// the tables that a pairing of the two makes.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "learner_node/learning/moments.h"
#include "learner_node/learning/timeline.h"

namespace skewlab {

// Two states that are one sample apart, by their positions in the series.
struct Transition {
  int from = 0;
  int to = 0;
  int slot = 0;  // of `from`, on the states' timeline

  bool operator==(const Transition&) const = default;
};

// A transition, with the slot of the inputs' timeline that is thought to have acted on it. That
// slot less the transition's own is the lag.
struct Pair {
  int transition = 0;
  int slot = 0;

  bool operator==(const Pair&) const = default;
};
using Pairs = std::vector<Pair>;  // in the order of their transitions

// At most `most` of the pairs, evenly spread.
Pairs thinned(const Pairs& pairs, Index most);

// Adjacent transitions.
struct Stretch {
  Index first = 0;
  Index count = 0;

  [[nodiscard]] Index end() const { return first + count; }
};

// What a table's columns hold for each pair.
enum class Part {
  operating_point,  // a column of ones if the data may have one, and no column otherwise
  one,
  state,
  input,
  next_state,
  earlier_state,  // only for pairs whose transition directly follows another
};
using Parts = std::initializer_list<Part>;
inline const Parts whole_row{Part::operating_point, Part::state, Part::input, Part::next_state};

// The columns of the regression x⁺ = c + Ax + Bu.
struct Layout {
  Layout(Index states, Index inputs, bool operating_point)
      : c{0, operating_point ? 1 : 0},
        x{c.end(), states},
        u{x.end(), inputs},
        next{u.end(), states} {}

  Columns c;
  Columns x;
  Columns u;
  Columns next;
};

class Streams {
 public:
  // The recording must outlive the streams.
  Streams(const Recording& recording, const LearningSetup& setup, Spacing states, Spacing inputs);

  [[nodiscard]] const Recording& recording() const { return *recording_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] int hold() const { return hold_; }
  [[nodiscard]] const std::vector<Transition>& transitions() const { return transitions_; }
  [[nodiscard]] Stretch all() const { return {0, std::ssize(transitions_)}; }
  // `count` transitions, or all if there are fewer, with `core` as near their middle as it can be.
  [[nodiscard]] Stretch around(Stretch core, Index count) const;
  [[nodiscard]] const Timeline& inputs() const { return inputs_; }

  [[nodiscard]] bool same_grids(const Streams& other) const;
  void drop_operating_point();

  // Whether a slot that has an input is the first of those that the input fills.
  [[nodiscard]] bool begins_command(Index slot) const {
    return input_at(slot - 1) != inputs_[slot];
  }
  [[nodiscard]] int input_at(Index slot) const {
    return slot >= 0 && slot < std::ssize(inputs_) ? inputs_[slot] : no_sample;
  }
  [[nodiscard]] Index lag_of(Pair pair) const {
    return pair.slot - transitions_[pair.transition].slot;
  }
  [[nodiscard]] Index middle_lag(std::span<const Pair> pairs) const {
    return lag_of(pairs[pairs.size() / 2]);
  }
  [[nodiscard]] Index lag_changes(const Pairs& pairs) const;

  // The transitions of `stretch` that have an input at this lag.
  [[nodiscard]] Pairs pairs_at(Stretch stretch, Index lag) const;
  // The pairs that still have an input when `shift` is added to their lag.
  [[nodiscard]] Pairs shifted(const Pairs& pairs, Index shift) const;
  // Every transition of `stretch`, for tables without inputs.
  [[nodiscard]] static Pairs unpaired(Stretch stretch);

  // A row per pair, and then `spare_rows` of zeros.
  [[nodiscard]] Matrix table(std::span<const Pair> pairs, Parts parts, Index spare_rows = 0) const;
  // The next two take memory for a few rows of the table at a time.
  [[nodiscard]] Moments moments(std::span<const Pair> pairs, Parts parts) const;
  // (table × weights)ᵀ, so a column per pair.
  [[nodiscard]] Matrix combine(std::span<const Pair> pairs, Parts parts,
                               const Matrix& weights) const;

 private:
  [[nodiscard]] Index width(Part part) const;
  [[nodiscard]] Index width(Parts parts) const;

  const Recording* recording_;
  Layout layout_;
  int hold_;
  std::vector<Transition> transitions_;
  Timeline inputs_;
};

}  // namespace skewlab
