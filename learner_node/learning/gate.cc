// The error of the model closes a second loop around the first: δ = EΔF with a standard normal Δ.
// By the small-gain theorem it cannot destabilise while ΔG(z) stays inside the unit circle, where
// G(z) = F(zI - L)⁻¹E and L is the estimated loop.
#include "learner_node/learning/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/math/closed_loop.h"
#include "common/math/linalg.h"
#include "common/math/schur.h"

namespace skewlab {
namespace {

// Numbers in commands that are still on their way. The check's cost is cubic in them.
constexpr Index most_in_flight = 400;

struct UncertainLoop {
  Matrix L;
  Matrix E;
  Matrix F;
};

// Keeps MᵀM while adding rows to M.
void stack_rows(Matrix& M, const Matrix& rows) {
  M.conservativeResize(M.rows() + rows.rows(), rows.cols());
  M.bottomRows(rows.rows()) = rows;
  if (M.rows() > rows.rows() && M.rows() > M.cols()) {
    M = triangular_factor(std::move(M));
  }
}

// From one answered sample to the next. The model's error acts at every sample between.
UncertainLoop uncertain_loop(const UncertainModel& model, const Matrix& K, int hold, int delay) {
  const Index n = K.cols();
  const Index m = K.rows();
  const LinearSystem plant{model.sampled.A, model.sampled.B.leftCols(m)};
  UncertainLoop loop{loop_matrix(plant, K, hold, delay), {}, {}};
  const Index size = loop.L.rows();
  const Matrix whole = Matrix::Identity(size, size);
  const Matrix sensitivity = model.sensitivity.leftCols(n + m);
  Matrix signals(n + m, size);  // x and u, as maps of the loop's state
  signals.topRows(n) = whole.topRows(n);
  Matrix carried = model.noise;
  Matrix noise_rows;
  for (int sample = 0; sample < hold; ++sample) {
    if (sample > 0) {
      signals.topRows(n) =
          multiply(plant.A, signals.topRows(n)) + multiply(plant.B, signals.bottomRows(m));
      carried = multiply(plant.A, carried);
    }
    const Index age = delay / hold + (sample < delay % hold ? 1 : 0);
    signals.bottomRows(m) =
        age == 0 ? multiply(-K, whole.topRows(n)) : Matrix(whole.middleRows(n + (age - 1) * m, m));
    stack_rows(loop.F, multiply(sensitivity, signals));
    stack_rows(noise_rows, carried.transpose());
  }
  loop.E = Matrix::Zero(size, noise_rows.rows());
  loop.E.topRows(n) = noise_rows.transpose();
  const Vector scale = balance(loop.L);
  loop.E = scale.cwiseInverse().asDiagonal() * loop.E;
  loop.F = loop.F * scale.asDiagonal();
  return loop;
}

// Whether L is stable and Σ‖FLᵏE‖, which bounds ‖G‖, is below `limit`. It doubles k at each step,
// and bounds each octave by Cauchy's inequality, so it takes only a few matrix products.
bool passes_quickly(const UncertainLoop& loop, double limit) {
  const Matrix weight = multiply(loop.F.transpose(), loop.F);
  Matrix reached = multiply(loop.E, loop.E.transpose());  // Σ LᵏEEᵀLᵏᵀ so far
  Matrix leap = loop.L;
  const auto size_of = [&](const Matrix& M) {
    // The second term allows for cancellation in the first.
    return std::abs(weight.cwiseProduct(M).sum()) + 1e-14 * weight.cwiseProduct(M).cwiseAbs().sum();
  };
  double sum = std::sqrt(size_of(reached));
  for (double steps = 1; steps < 1e10 && sum < limit; steps *= 2) {
    if (leap.norm() < 1e-8) {
      return true;
    }
    const Matrix octave = congruence(reached, leap.transpose());
    sum += std::sqrt(steps * size_of(octave));
    reached += octave;
    leap = multiply(leap, leap);
  }
  return false;
}

// The least Δ, in standard errors, that may put a pole at e^(iω). Δ's many entries together reach
// about ‖G‖_F, and each further standard error adds ‖G‖₂.
double margin_at(const UncertainLoop& loop, double omega, double enough) {
  const Index size = loop.L.rows();
  // The complex equations as real ones of twice the size.
  Matrix pencil = Matrix::Zero(2 * size, 2 * size);
  pencil.topLeftCorner(size, size) = pencil.bottomRightCorner(size, size) = -loop.L;
  pencil.diagonal().array() += std::cos(omega);
  pencil.diagonal(size).setConstant(-std::sin(omega));
  pencil.diagonal(-size).setConstant(std::sin(omega));
  Matrix noise = Matrix::Zero(2 * size, loop.E.cols());
  noise.topRows(size) = loop.E;
  const auto response = solve_linear(std::move(pencil), std::move(noise));
  if (!response) {
    return 0;
  }
  const Matrix real = multiply(loop.F, response->topRows(size));
  const Matrix imaginary = multiply(loop.F, response->bottomRows(size));
  const double frobenius = std::hypot(real.norm(), imaginary.norm());
  if (frobenius * enough < 1 || !(frobenius < 1)) {
    return std::isnan(frobenius) ? 0 : 1 / frobenius;
  }
  Matrix G(2 * real.rows(), 2 * real.cols());
  G << real, -imaginary, imaginary, real;
  const double largest = std::sqrt(symmetric_eigenvalues(multiply(G.transpose(), G)).maxCoeff());
  return 1 + (1 - frobenius) / largest;
}

// G peaks beside the poles that lie nearest the circle; an even grid covers the broad peaks.
double least_margin(const UncertainLoop& loop, std::vector<Complex> poles, double enough) {
  std::erase_if(poles, [](Complex pole) { return pole.imag() <= 0; });
  std::ranges::sort(poles, std::greater(), [](Complex pole) { return std::norm(pole); });
  std::vector<double> frequencies;
  for (std::size_t i = 0; i < std::min<std::size_t>(poles.size(), 12); ++i) {
    frequencies.push_back(std::arg(poles[i]));
  }
  for (const double share : {0.0, 1.0, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75}) {
    frequencies.push_back(share * std::numbers::pi);
  }
  double least = infinity;
  for (std::size_t i = 0; i < frequencies.size() && least >= enough; ++i) {
    least = std::min(least, margin_at(loop, frequencies[i], enough));
  }
  return least;
}

std::string under_delay(int delay) {
  return delay == 0 ? ""
                    : fmt::format(" with its delay of {} sample{}", delay, delay == 1 ? "" : "s");
}

// Nothing if the gain is safe.
std::optional<std::string> objection(const PlantEstimate& estimate, const Matrix& K, int hold,
                                     int delay) {
  if ((Index{delay} + hold - 1) / hold * K.rows() > most_in_flight) {
    return fmt::format("the loop's delay of {} samples is too long to check", delay);
  }
  for (const UncertainModel& model : estimate.models) {
    const UncertainLoop loop = uncertain_loop(model, K, hold, delay);
    if (passes_quickly(loop, 1 / estimate.reach)) {
      continue;
    }
    const std::vector<Complex> poles = eigenvalues(loop.L);
    const double radius =
        std::abs(std::ranges::max(poles, {}, [](Complex pole) { return std::abs(pole); }));
    if (!(radius < 1) && &model == &estimate.models.front()) {
      return fmt::format("the data show that it makes the loop unstable{} (spectral radius {:.4f})",
                         under_delay(delay), std::pow(radius, 1.0 / hold));
    }
    const double margin = radius < 1 ? least_margin(loop, poles, estimate.reach) : 0;
    if (!(margin >= estimate.reach)) {
      return fmt::format(
          "the data are too few or too noisy to show that the loop is stable{}: its margin is "
          "{:.1f} "
          "standard errors, and {:.1f} are needed",
          under_delay(delay), std::floor(10 * margin) / 10, estimate.reach);
    }
  }
  return std::nullopt;
}

}  // namespace

Verdict judge_gain(const PlantEstimate& estimate, const Matrix& K, int hold, DelayRange delay) {
  constexpr Index most_delays = 16;
  const Index width = std::max(0, delay.most - delay.least);
  const Index intervals = std::min(width, most_delays - 1);
  for (Index i = 0; i <= intervals; ++i) {
    const int tried = delay.most - static_cast<int>(i == 0 ? 0 : width * i / intervals);
    if (auto reason = objection(estimate, K, hold, tried)) {
      return {false, std::move(*reason)};
    }
  }
  return {true, "in every model that the data leave plausible, the loop is stable" +
                    under_delay(delay.most)};
}

}  // namespace skewlab
