#include "common/math/closed_loop.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "common/math/lyapunov.h"

namespace skewlab {
namespace {

// The loop's matrix is formed only up to this many numbers in flight; its cost is cubic in them.
constexpr Index most_in_flight = 100;

// From one answered sample to the next: x⁺ = Ax + newer·u[-lag] + older·u[-lag - 1], where u[0]
// answers x. The older command acts for the first `delay % hold` samples.
struct LiftedPlant {
  Matrix A;
  Matrix newer;
  Matrix older;
  Index lag = 0;
};

LiftedPlant lift(const LinearSystem& sampled, int hold, int delay) {
  const LinearSystem first = held(sampled, delay % hold);
  LinearSystem second = held(sampled, hold - delay % hold);
  return {multiply(second.A, first.A), std::move(second.B), multiply(second.A, first.B),
          delay / hold};
}

Index commands_in_flight(int hold, int delay) { return (Index{delay} + hold - 1) / hold; }

// The power method: the growth per command over the second half of a long run.
double measure_growth(const LiftedPlant& plant, const Matrix& K) {
  // Past this lag, whether the loop is stable no longer depends on the lag.
  constexpr Index longest_lag = 10'000;
  const Index slots = std::min(plant.lag, longest_lag) + 2;
  const Index rounds = 2 * std::max<Index>(50, 10'000 / slots);

  Vector x(plant.A.rows());
  for (Index i = 0; i < x.size(); ++i) {
    x(i) = std::cos(static_cast<double>(i * i) + 0.5);  // unlikely to miss any mode
  }
  Vector next(x.size());
  Matrix commands = Matrix::Zero(K.rows(), slots);
  double log_growth = 0;
  for (Index round = 0; round < rounds; ++round) {
    for (Index slot = 0; slot < slots; ++slot) {
      commands.col(slot) = -K.lazyProduct(x);
      next = plant.A.lazyProduct(x) + plant.older.lazyProduct(commands.col((slot + 1) % slots)) +
             plant.newer.lazyProduct(commands.col((slot + 2) % slots));
      x.swap(next);
      if (slot + 1 == slots || x.squaredNorm() > 1e100) {
        const double size = std::hypot(x.norm(), commands.norm());
        if (size == 0 || !std::isfinite(size)) {
          return size == 0 ? 0 : infinity;
        }
        x /= size;
        commands /= size;
        log_growth += 2 * round >= rounds ? std::log(size) : 0;
      }
    }
  }
  return std::exp(2 * log_growth / static_cast<double>(rounds * slots));
}

double growth_per_command(const LinearSystem& sampled, const Matrix& K, int hold, int delay) {
  const Index commands = commands_in_flight(hold, delay);
  if (commands * K.rows() > std::max(most_in_flight, 2 * K.cols())) {
    return measure_growth(lift(sampled, hold, delay), K);
  }
  return spectral_radius(loop_matrix(sampled, K, hold, delay));
}

}  // namespace

LinearSystem held(const LinearSystem& sampled, Index samples) {
  if (samples == 0) {
    return {Matrix::Identity(sampled.A.rows(), sampled.A.rows()),
            Matrix::Zero(sampled.B.rows(), sampled.B.cols())};
  }
  if (samples == 1) {
    return sampled;
  }
  const auto chain = [](const LinearSystem& first, const LinearSystem& second) {
    return LinearSystem{multiply(second.A, first.A), multiply(second.A, first.B) + second.B};
  };
  const LinearSystem half = held(sampled, samples / 2);
  return samples % 2 == 0 ? chain(half, half) : chain(chain(half, half), sampled);
}

Matrix loop_matrix(const LinearSystem& sampled, const Matrix& K, int hold, int delay) {
  if (delay == 0) {
    const LinearSystem plant = held(sampled, hold);
    return plant.A - multiply(plant.B, K);
  }
  const LiftedPlant plant = lift(sampled, hold, delay);
  const Index n = K.cols();
  const Index m = K.rows();
  const Index in_flight = m * commands_in_flight(hold, delay);
  Matrix loop = Matrix::Zero(n + in_flight, n + in_flight);
  loop.topLeftCorner(n, n) = plant.A;
  if (plant.lag == 0) {
    loop.topLeftCorner(n, n) -= multiply(plant.newer, K);
  } else {
    loop.block(0, n + (plant.lag - 1) * m, n, m) = plant.newer;
  }
  if (delay % hold != 0) {
    loop.topRightCorner(n, m) = plant.older;
  }
  loop.block(n, 0, m, n) = -K;
  loop.block(n + m, n, in_flight - m, in_flight - m).setIdentity();
  return loop;
}

double loop_spectral_radius(const LinearSystem& sampled, const Matrix& K, int hold,
                            DelayRange delay) {
  constexpr Index most_delays = 16;
  const Index width = std::max(0, delay.most - delay.least);
  const Index intervals = std::min(width, most_delays - 1);
  double worst = 0;
  for (Index i = 0; i <= intervals; ++i) {
    const int tried = delay.least + static_cast<int>(i == 0 ? 0 : width * i / intervals);
    worst = std::max(worst, growth_per_command(sampled, K, hold, tried));
  }
  return hold == 1 ? worst : std::pow(worst, 1.0 / hold);
}

std::optional<double> loop_cost(const LinearSystem& sampled, const Objective& objective,
                                const Matrix& K, int hold, int delay) {
  constexpr int longest_hold = 1000;
  const Index n = K.cols();
  const Index m = K.rows();
  if (m * commands_in_flight(hold, delay) > most_in_flight || hold > longest_hold) {
    return std::nullopt;
  }
  const Matrix loop = loop_matrix(sampled, K, hold, delay);
  // x and u at each sample of a hold, as linear maps of the loop's state.
  const Matrix whole = Matrix::Identity(loop.rows(), loop.cols());
  const Matrix answer = -multiply(K, whole.topRows(n));
  Matrix x = whole.topRows(n);
  Matrix cost = Matrix::Zero(loop.rows(), loop.cols());
  for (int sample = 0; sample < hold; ++sample) {
    const Index age = delay / hold + (sample < delay % hold ? 1 : 0);
    const Matrix u = age == 0 ? answer : whole.middleRows(n + (age - 1) * m, m);
    cost += congruence(objective.Q, x) + congruence(objective.R, u);
    x = multiply(sampled.A, x) + multiply(sampled.B, u);
  }
  const auto P = solve_stable_lyapunov(TimeDomain::discrete, loop, cost);
  return P ? std::optional(P->diagonal().head(n).sum()) : std::nullopt;
}

}  // namespace skewlab
