// Checks that a pairing is not the work of chance or of the search itself, which is free to choose
// lags and to leave pairs out.
#pragma once

#include "learner_node/learning/growth.h"
#include "learner_node/learning/lag_search.h"

namespace skewlab {

// The character of a fit, in the direction in which the inputs explain the most.
struct Character {
  double support = 0;  // about how many pairs carry the evidence
  // How many pairs it takes to say as much as one would if the residuals were independent. It is
  // large if they follow a pattern, as they do when sines are paired wrongly.
  double redundancy = 1;
  double signal_to_noise = 0;  // in variance
  double smoothness = 0;       // how one sample of the probe correlates with the next
};

Character character_of(const Streams& streams, const Consensus& consensus);

// Whether most transitions were kept, under a lag that seldom changes.
bool is_orderly(const Streams& streams, const Consensus& consensus);

// Whether the pairing has so few pairs for the choices that it made, of overlap and of lags, that
// unrelated data could fit as well.
bool is_contrived(const Streams& streams, const Consensus& consensus, const Character& character);

// Whether a fit that is not exact is `z` standard deviations better than chance, however the
// residuals are spread and whatever earlier states would have told.
bool beats_chance(const Streams& streams, const Consensus& consensus, const Character& character,
                  double z);

// Whether the inputs follow the states so closely, at a lag far from the pairing's, that they must
// belong there.
bool contradicts(const Streams& streams, const Consensus& consensus, const FeedbackLag& feedback);

// Whether a weak or patterned fit pairs each input with a state from just before the one that it
// follows, which is where an echo lies.
bool trails_feedback(const Streams& streams, const Consensus& consensus, const Character& character,
                     const FeedbackLag& feedback);

}  // namespace skewlab
