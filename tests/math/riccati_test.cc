#include "common/math/riccati.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "common/math/discretise.h"
#include "common/math/lyapunov.h"
#include "tests/math/matrices.h"

namespace skewlab {
namespace {

using testing::HasSubstr;

struct Lqr {
  LinearSystem system;
  Objective objective;

  [[nodiscard]] RiccatiSolution solve() const { return solve_riccati(system, objective); }

  // The same problem in the state z, with x = Tz.
  [[nodiscard]] Lqr in_coordinates(const Matrix& T) const {
    return {{*solve_linear(T, multiply(system.A, T)), *solve_linear(T, system.B)},
            {objective.time, congruence(objective.Q, T), objective.R, {}}};
  }
};

Lqr random_lqr(RandomMatrices& random, bool discrete, Index n) {
  return {{random.with_radius(n, 1.2), random.normal(n, 2)},
          {discrete ? TimeDomain::discrete : TimeDomain::continuous, eye(n), eye(2), {}}};
}

// The optimum is the one stabilising gain that policy improvement leaves as it is.
bool is_optimal(const Lqr& lqr, const RiccatiSolution& solution) {
  const auto P =
      solution.solved ? cost_matrix(lqr.system, lqr.objective, solution.K) : std::nullopt;
  if (!P) {
    return false;
  }
  const auto& [A, B] = lqr.system;
  const Matrix BtP = multiply(B.transpose(), *P);
  const auto improved = lqr.objective.time == TimeDomain::discrete
                            ? solve_linear(lqr.objective.R + multiply(BtP, B), multiply(BtP, A))
                            : solve_linear(lqr.objective.R, BtP);
  return (solution.K - *improved).norm() <= 1e-7 * (1e-6 + improved->norm()) &&
         relative_error(solution.P, *P) < 1e-7;
}

// A single mode, a repeated one or a complex pair, on the stability boundary.
Matrix boundary_modes(bool discrete) {
  const std::array<Matrix, 4> generators{scalar(0), Matrix{{0, 1}, {0, 0}}, Matrix{{0, 2}, {-2, 0}},
                                         Matrix{{0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
  const Matrix& modes = generators.at(*rc::gen::inRange(0, 4));
  return discrete ? discretise({modes, modes}, 1).A : modes;
}

// The last states have these modes, and no link to the others.
Lqr random_lqr_with(RandomMatrices& random, bool discrete, const Matrix& modes) {
  const Index h = modes.rows();
  Lqr lqr = random_lqr(random, discrete, 3 + h);
  lqr.system.A.bottomRows(h).setZero();
  lqr.system.A.rightCols(h).setZero();
  lqr.system.A.bottomRightCorner(h, h) = modes;
  return lqr;
}

TEST(Riccati, MatchesClosedForms) {
  const Lqr golden{{eye(1), eye(1)}, {TimeDomain::discrete, eye(1), eye(1), {}}};
  EXPECT_NEAR(golden.solve().P.value(), (1 + std::sqrt(5)) / 2, 1e-14);
  for (const double r : {1e-12, 1.0, 1e12}) {
    const Lqr mass{{Matrix{{0, 1}, {0, 0}}, Matrix{{0}, {1}}},
                   {TimeDomain::continuous, Matrix{{1, 0}, {0, 0}}, scalar(r), {}}};
    const double w = std::pow(r, -0.25);
    EXPECT_LT(relative_error(mass.solve().K, Matrix{{w * w, std::sqrt(2) * w}}), 1e-12) << r;
  }
}

// 2ap + q + γn² - p²(b²/r - l²/γ) = 0, with everything but γ equal to 1.
TEST(Riccati, MatchesTheScalarRobustClosedForm) {
  Lqr lqr{{eye(1), eye(1)},
          {TimeDomain::continuous, eye(1), eye(1), Uncertainty{eye(1), eye(1), 4}}};
  EXPECT_NEAR(lqr.solve().K.value(), (1 + std::sqrt(1 + 5 * 0.75)) / 0.75, 1e-13);
  lqr.objective.uncertainty->gamma = 0.9;
  EXPECT_THAT(lqr.solve().reason, HasSubstr("gamma = 0.9"));
}

RC_GTEST_PROP(Riccati, IsOptimalOnRandomPlants, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  const Lqr lqr = random_lqr(random, discrete, *rc::gen::inRange(1, 9));
  RC_ASSERT(is_optimal(lqr, lqr.solve()));
}

RC_GTEST_PROP(Riccati, DoesNotDependOnUnits, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  const Lqr lqr = random_lqr(random, discrete, 5);
  const Matrix units = (8 * random.normal(5, 1)).array().exp().matrix().asDiagonal();
  const Matrix K = lqr.in_coordinates(units).solve().K;
  RC_ASSERT(relative_error(multiply(K, *solve_linear(units, eye(5))), lqr.solve().K) < 1e-9);
}

RC_GTEST_PROP(Riccati, StandsANilpotentPlant, (unsigned seed)) {
  RandomMatrices random(seed);
  Lqr lqr = random_lqr(random, true, 5);
  lqr.system.A.triangularView<Eigen::Lower>().setZero();
  lqr = lqr.in_coordinates(random.orthogonal(5));
  RC_ASSERT(is_optimal(lqr, lqr.solve()));
}

RC_GTEST_PROP(Riccati, StandsARankOneWeightWithRoundOff, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  Lqr lqr = random_lqr(random, discrete, 4);
  const Matrix C = 30 * random.normal(1, 4);
  const Matrix T = random.orthogonal(4);
  lqr.objective.Q = multiply(multiply(T.transpose(), multiply(C.transpose(), C)), T);
  RC_ASSERT(is_optimal(lqr, lqr.solve()));
}

RC_GTEST_PROP(Riccati, StabilisesAnUnstableModeThatQDoesNotSee, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  Lqr lqr = random_lqr_with(random, discrete, scalar(1.5));
  lqr.objective.Q(3, 3) = 0;
  lqr = lqr.in_coordinates(random.orthogonal(4));
  RC_ASSERT(is_optimal(lqr, lqr.solve()));
}

RC_GTEST_PROP(Riccati, NamesAnUnstableModeOutOfReach, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  Lqr lqr = random_lqr_with(random, discrete, scalar(1.5));
  lqr.system.B.row(3).setZero();
  const std::string reason = lqr.in_coordinates(random.orthogonal(4)).solve().reason;
  RC_ASSERT(reason.find("stabilisable: the mode at 1.5 ") != std::string::npos);
}

RC_GTEST_PROP(Riccati, RefusesHiddenModesOnTheBoundary, (unsigned seed, bool discrete)) {
  RandomMatrices random(seed);
  const Matrix modes = boundary_modes(discrete);
  const Matrix T = random.orthogonal(3 + modes.rows());
  Lqr unreached = random_lqr_with(random, discrete, modes);
  Lqr unseen = unreached;
  unreached.system.B.bottomRows(modes.rows()).setZero();
  unseen.objective.Q.bottomRows(modes.rows()).setZero();
  RC_ASSERT(unreached.in_coordinates(T).solve().reason.find("stabilisable") != std::string::npos);
  RC_ASSERT(unseen.in_coordinates(T).solve().reason.find("detectable") != std::string::npos);
}

TEST(Riccati, FastSamplingApproachesTheContinuousGain) {
  const LinearSystem mass{Matrix{{0, 1}, {0, 0}}, Matrix{{0}, {1}}};
  const Lqr sampled{discretise(mass, 1e-7), {TimeDomain::discrete, eye(2), scalar(1e4), {}}};
  EXPECT_LT(relative_error(sampled.solve().K, Matrix{{0.01, std::sqrt(0.0201)}}), 1e-7);
}

TEST(Riccati, NamesTheWeightAtFault) {
  const auto reason = [](const Matrix& Q, const Matrix& R) {
    return solve_riccati({eye(2), eye(2)}, {TimeDomain::discrete, Q, R, {}}).reason;
  };
  EXPECT_THAT(reason(Matrix{{1, 2}, {2, 1}}, eye(2)), HasSubstr("Q is not positive semidefinite"));
  EXPECT_THAT(reason(Matrix{{1, 0.5}, {0, 1}}, eye(2)), HasSubstr("Q is not symmetric"));
  EXPECT_THAT(reason(eye(2), Matrix::Ones(2, 2)), HasSubstr("R is not positive definite"));
}

}  // namespace
}  // namespace skewlab
