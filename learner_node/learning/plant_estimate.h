// What paired data say about the plant over one sample, and how sure they are.
#pragma once

#include "learner_node/learning/pairing.h"

namespace skewlab {

struct UncertainModel {
  LinearSystem sampled;
  // The error in [A B] is `noise` × Δ × `sensitivity`, where Δ has standard normal entries.
  Matrix noise;
  Matrix sensitivity;
};

struct PlantEstimate {
  // The best first. A second allows for measurement noise that the data neither show nor rule out.
  std::vector<UncertainModel> models;
  double reach = 0;  // in standard errors, out to which a model counts as plausible
  double fit = 0;    // the share of the states' changes that the model explains
  // The equilibrium nearest to the data's mean. Empty if that may as well be the origin.
  Vector operating_state;
  Vector operating_input;
};

// Least squares, or instrumental variables where the states show measurement noise. It drops the
// operating point from a pairing whose data have none.
std::variant<PlantEstimate, Refusal> estimate_plant(Pairing& pairing);

}  // namespace skewlab
