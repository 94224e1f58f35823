#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>

#include "common/math/closed_loop.h"
#include "common/math/discretise.h"
#include "common/math/lyapunov.h"
#include "common/math/quadrature.h"
#include "tests/math/matrices.h"

namespace skewlab {
namespace {

// The sizes lie on both sides of the switch from small loops to LAPACK.
RC_GTEST_PROP(LinearAlgebra, FactorsReproduceTheirMatrix, (unsigned seed)) {
  RandomMatrices random(seed);
  const Index n = *rc::gen::inRange(1, 25);
  const Matrix A = random.normal(n + *rc::gen::inRange(3, 10), n);
  const Matrix X = random.normal(n, 2);
  const Matrix gram = multiply(A.transpose(), A);
  const Matrix U = triangular_factor(A);
  const Matrix C = *cholesky(gram);
  RC_ASSERT(relative_error(multiply(U.transpose(), U), gram) < 1e-13);
  RC_ASSERT(relative_error(multiply(C, C.transpose()), gram) < 1e-13);
  RC_ASSERT(relative_error(solve_upper(U, multiply(U, X)), X) < 1e-10);
  RC_ASSERT(relative_error(*solve_linear(gram, multiply(gram, X)), X) < 1e-9);
  RC_ASSERT(relative_error(least_squares(A, multiply(A, X)).X, X) < 1e-10);
}

TEST(LinearAlgebra, SingularOrInfiniteInputGivesNoResult) {
  EXPECT_FALSE(solve_linear(Matrix::Ones(3, 3), eye(3)));
  EXPECT_FALSE(solve_linear(Matrix::Zero(20, 20), eye(20)));
  EXPECT_FALSE(cholesky(scalar(-1)));
  EXPECT_EQ(least_squares(Matrix::Ones(5, 3), Matrix::Ones(5, 1)).rank, 1);
  EXPECT_EQ(spectral_radius(scalar(std::nan(""))), infinity);
  EXPECT_FALSE(solve_lyapunov(TimeDomain::discrete, scalar(infinity), eye(1)));
}

RC_GTEST_PROP(Lyapunov, SatisfiesItsEquation, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  const TimeDomain time = discrete ? TimeDomain::discrete : TimeDomain::continuous;
  const Index n = *rc::gen::inRange(1, 12);
  const Matrix A = random.stable(time, n);
  const Matrix Q = symmetrised(random.normal(n, n));
  const Matrix P = *solve_stable_lyapunov(time, A, Q);
  const Matrix change =
      discrete ? Matrix(congruence(P, A) - P) : Matrix(2 * symmetrised(multiply(P, A)));
  RC_ASSERT(relative_error(-change, Q) < 1e-11);
}

TEST(Lyapunov, AnUnstableLoopHasASolutionButNoCost) {
  EXPECT_DOUBLE_EQ(solve_lyapunov(TimeDomain::discrete, scalar(2), eye(1))->value(), -1.0 / 3);
  EXPECT_FALSE(solve_stable_lyapunov(TimeDomain::discrete, scalar(2), eye(1)));
  EXPECT_FALSE(solve_lyapunov(TimeDomain::continuous, scalar(0), eye(1)));
}

RC_GTEST_PROP(Discretise, MatchesTheOscillatorsClosedForm, ()) {
  const double t = *rc::gen::inRange(1, 100'000) * 1e-3;
  const LinearSystem sampled = discretise({Matrix{{0, 1}, {-1, 0}}, Matrix{{0}, {1}}}, t);
  const double c = std::cos(t);
  const double s = std::sin(t);
  RC_ASSERT((sampled.A - Matrix{{c, s}, {-s, c}}).norm() < 1e-12);
  RC_ASSERT((sampled.B - Matrix{{1 - c}, {s}}).norm() < 1e-12);
}

TEST(Discretise, StandsASingularAndStiffPlant) {
  const nlohmann::json entry = edge_case("c2d_singular_and_stiff");
  const nlohmann::json& input = entry["input"];
  const LinearSystem sampled = discretise({from_rows(input["A"]), from_rows(input["B"])},
                                          input["sample_time"].get<double>());
  EXPECT_LT(relative_error(sampled.A, from_rows(entry["expected"]["A"])), 1e-14);
  EXPECT_LT(relative_error(sampled.B, from_rows(entry["expected"]["B"])), 1e-14);
}

RC_GTEST_PROP(Discretise, HoldingIsSamplingMoreSlowly, (unsigned seed)) {
  RandomMatrices random(seed);
  const LinearSystem plant{random.normal(4, 4), random.normal(4, 2)};
  const int hold = *rc::gen::inRange(1, 40);
  const LinearSystem chained = held(discretise(plant, 0.05), hold);
  const LinearSystem direct = discretise(plant, 0.05 * hold);
  RC_ASSERT(relative_error(chained.A, direct.A) < 1e-12);
  RC_ASSERT(relative_error(chained.B, direct.B) < 1e-12);
}

TEST(Quadrature, FourIntervalsGiveBoolesRule) {
  const std::vector<double> weights = newton_cotes_weights(4);
  const std::array expected{14, 64, 24, 64, 14};
  ASSERT_EQ(weights.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(45 * weights[i], expected[i], 1e-12);
  }
}

RC_GTEST_PROP(Quadrature, IntegratesACubicExactly, ()) {
  const int intervals = *rc::gen::inRange(2, 200);
  double sum = 0;
  for (int node = 0; const double weight : newton_cotes_weights(intervals)) {
    sum += weight * std::pow(node++, 3);
  }
  RC_ASSERT(std::abs(sum / (std::pow(intervals, 4) / 4) - 1) < 1e-12);
}

// Levin and May (1976): x⁺ = x - kx[-d] is stable if and only if 0 < k < 2cos(dπ / (2d + 1)). The
// longest delay is past the size at which the loop's matrix is formed.
TEST(ClosedLoop, ADelayedIntegratorHasTheKnownStabilityLimit) {
  const LinearSystem integrator{eye(1), eye(1)};
  for (const int d : {0, 1, 2, 7, 60, 300}) {
    const double limit = 2 * std::cos(d * std::numbers::pi / (2 * d + 1));
    EXPECT_LT(loop_spectral_radius(integrator, scalar(0.95 * limit), 1, {d, d}), 1) << d;
    EXPECT_GT(loop_spectral_radius(integrator, scalar(1.05 * limit), 1, {d, d}), 1) << d;
    EXPECT_GT(loop_spectral_radius(integrator, scalar(1.05 * limit), 1, {0, d}), 1) << d;
  }
}

double cost_by_running(const LinearSystem& plant, const Matrix& K, int hold, int delay, Matrix x) {
  std::vector<Matrix> answers;
  Matrix u = Matrix::Zero(K.rows(), 1);
  double cost = 0;
  for (int k = 0; k < 400; ++k) {
    answers.emplace_back(-multiply(K, x));
    if (k >= delay && (k - delay) % hold == 0) {
      u = answers[k - delay];
    }
    cost += x.squaredNorm() + 3 * u.squaredNorm();
    x = multiply(plant.A, x) + multiply(plant.B, u);
  }
  return cost;
}

RC_GTEST_PROP(ClosedLoop, ItsCostIsThatOfRunningIt, (unsigned seed)) {
  RandomMatrices random(seed);
  const LinearSystem plant{random.with_radius(2, 0.6), random.normal(2, 2)};
  const Matrix K = 0.1 * random.normal(2, 2);
  const int hold = *rc::gen::inRange(1, 5);
  const int delay = *rc::gen::inRange(0, 8);
  RC_PRE(loop_spectral_radius(plant, K, hold, {delay, delay}) < 0.95);
  const double expected = cost_by_running(plant, K, hold, delay, eye(2).col(0)) +
                          cost_by_running(plant, K, hold, delay, eye(2).col(1));
  const Objective objective{TimeDomain::discrete, eye(2), 3 * eye(2), {}};
  RC_ASSERT(std::abs(*loop_cost(plant, objective, K, hold, delay) / expected - 1) < 1e-10);
}

}  // namespace
}  // namespace skewlab
