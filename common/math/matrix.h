#pragma once

#include <Eigen/Core>

namespace skewlab {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Index = Eigen::Index;

}  // namespace skewlab
