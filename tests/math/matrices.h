// Matrices for tests: published ones from tests/data, and seeded random ones.
#pragma once

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "common/math/linalg.h"
#include "common/math/problem.h"

namespace skewlab {

inline nlohmann::json reference_data(const std::string& file) {
  return nlohmann::json::parse(std::ifstream(SKEWLAB_SOURCE_DIR "/tests/data/" + file));
}

inline nlohmann::json edge_case(const std::string& id) {
  for (const nlohmann::json& entry : reference_data("edge-cases.json")) {
    if (entry["id"] == id) {
      return entry;
    }
  }
  throw std::invalid_argument("no edge case " + id);
}

inline Matrix from_rows(const nlohmann::json& rows) {
  Matrix M(rows.size(), rows[0].size());
  for (Index i = 0; i < M.rows(); ++i) {
    for (Index j = 0; j < M.cols(); ++j) {
      M(i, j) = rows[i][j].get<double>();
    }
  }
  return M;
}

inline Matrix eye(Index size) { return Matrix::Identity(size, size); }
inline Matrix scalar(double value) { return Matrix::Constant(1, 1, value); }

// Infinite if the shapes differ.
inline double relative_error(const Matrix& found, const Matrix& expected) {
  return found.rows() == expected.rows() && found.cols() == expected.cols()
             ? (found - expected).norm() / expected.norm()
             : infinity;
}

class RandomMatrices {
 public:
  explicit RandomMatrices(unsigned seed) : engine_(seed) {}

  Matrix normal(Index rows, Index columns) {
    Matrix M(rows, columns);
    for (Index i = 0; i < M.size(); ++i) {
      M(i) = boost::random::normal_distribution<>()(engine_);
    }
    return M;
  }

  Matrix orthogonal(Index size) { return singular_value_decomposition(normal(size, size)).U; }

  Matrix with_radius(Index size, double radius) {
    const Matrix A = normal(size, size);
    return A * (radius / spectral_radius(A));
  }

  Matrix stable(TimeDomain time, Index size) {
    return with_radius(size, 0.8) - (time == TimeDomain::continuous ? 1 : 0) * eye(size);
  }

 private:
  boost::random::mt19937 engine_;
};

}  // namespace skewlab
