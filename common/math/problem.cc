#include "common/math/problem.h"

namespace skewlab {

LinearSystem PlantModel::actual() const {
  LinearSystem system = nominal;
  if (uncertainty && eta.size() > 0) {
    system.A += uncertainty->L * eta.asDiagonal() * uncertainty->N.transpose();
  }
  return system;
}

}  // namespace skewlab
