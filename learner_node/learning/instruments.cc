#include "learner_node/learning/instruments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/math/linalg.h"
#include "learner_node/learning/statistics.h"

namespace skewlab {
namespace {

// Takes a row (1, x, u, x⁺) to its residual.
Matrix residual_map(const Matrix& coefficients) {
  const Index n = coefficients.cols();
  Matrix map(coefficients.rows() + n, n);
  map.topRows(coefficients.rows()) = -coefficients;
  map.bottomRows(n).setIdentity();
  return map;
}

// The residuals of an unbroken run of pairs, long enough to show their character, a column each.
Matrix recent_residuals(const Streams& streams, const Pairs& pairs, const Matrix& map) {
  return streams.combine(std::span(pairs).last(std::min<std::size_t>(pairs.size(), 100'000)),
                         whole_row, map);
}

// Replaces each column with itself plus `memory` times the next one's replacement.
Matrix summed_ahead(Matrix series, double memory) {
  for (Index k = series.cols() - 2; k >= 0; --k) {
    for (Index i = 0; i < series.rows(); ++i) {
      series(i, k) += memory * series(i, k + 1);
    }
  }
  return series;
}

Matrix covariance_of(const Matrix& series) {
  return multiply(series, series.transpose()) / static_cast<double>(series.cols());
}

// In a slow plant, v⁺ - Av all but cancels from one equation to the next. Summing the equations
// ahead (Hayashi and Sims, 1983) then adds up the signal and not the noise. This is the memory of
// that sum which leaves the least noise, in the state that gains the most.
double best_memory(const Matrix& residuals) {
  const Vector plain = residuals.rowwise().squaredNorm();
  double best = 0;
  double least = 0.9;
  for (const double memory : {0.5, 0.7, 0.85, 0.93}) {
    const Vector summed = summed_ahead(residuals, memory).rowwise().squaredNorm();
    if (const double share = summed.cwiseQuotient(plain).minCoeff(); share < least) {
      least = share;
      best = memory;
    }
  }
  return best;
}

// A factor of the errors' covariance, raised in the directions in which they persist, since a slow
// regressor averages those out less well.
Matrix persistent_noise(const Matrix& residuals, const Matrix& factor) {
  const Index n = factor.rows();
  const double memory = residuals.cols() > 100 * n ? 0.9 : 0.5;
  const Matrix whitened =
      multiply(solve_upper(factor, Matrix::Identity(n, n)).transpose(), residuals);
  const SymmetricEigen slow =
      symmetric_eigen(covariance_of(summed_ahead(whitened, memory)) * (1 - memory * memory));
  return multiply(factor.transpose(), slow.vectors) *
         slow.values.cwiseMax(1.0).cwiseSqrt().asDiagonal();
}

// The columns (1, past, x, u, summed equation), where the past is (x, u) of the pair before, and
// then averages of it with longer memories.
class InstrumentTable {
 public:
  InstrumentTable(const Layout& layout, Index depth)
      : layout_(layout),
        signals_(layout.x.count + layout.u.count),
        depth_(depth),
        x_{layout.c.count + depth * signals_, layout.x.count},
        u_{x_.end(), layout.u.count},
        equation_{u_.end(), layout.next.end()} {}

  [[nodiscard]] Index width() const { return equation_.end(); }

  [[nodiscard]] Moments moments(const Streams& streams, const Pairs& pairs, double memory) const {
    // Pieces overlap by enough for the sums to forget where they were cut.
    constexpr Index margin = 64;
    const Index piece = std::max<Index>(1500, 8 * width());
    Moments total;
    for (Index first = 1; first < std::ssize(pairs); first += piece) {
      const Index count = std::min(piece, std::ssize(pairs) - first);
      const Index before = std::min(margin, first);
      const Index after = std::min(margin, std::ssize(pairs) - first - count);
      const Matrix rows = streams.table(
          std::span(pairs).subspan(first - before, before + count + after), whole_row);
      total.add(floored_moments(fill(rows, {before, count}, memory), count));
    }
    return total;
  }

  // The equation as far as the instruments see it. They are the constant, the past, and the part of
  // u that neither the past nor the state accounts for.
  [[nodiscard]] Moments projected(const Moments& moments) const {
    Matrix seen = Matrix::Zero(x_.first + u_.count + equation_.count, equation_.count);
    seen.topRows(x_.first) = moments.R.block(0, equation_.first, x_.first, equation_.count);
    seen.middleRows(x_.first, u_.count) =
        moments.R.block(u_.first, equation_.first, u_.count, equation_.count);
    return floored_moments(std::move(seen), x_.first + u_.count);
  }

  [[nodiscard]] Matrix equation(const Moments& moments) const {
    return moments.R.rightCols(equation_.count);
  }

 private:
  [[nodiscard]] Matrix fill(const Matrix& rows, Stretch used, double memory) const {
    constexpr std::array past_memories{0.0, 0.6, 0.9};
    Matrix table = Matrix::Zero(used.count + width(), width());
    table.topLeftCorner(used.count, layout_.c.count).setOnes();
    table.block(0, x_.first, used.count, signals_) =
        rows.block(used.first, layout_.x.first, used.count, signals_);
    for (Index j = 0; j < depth_ * signals_; ++j) {
      const double kept = past_memories.at(j / signals_);
      const auto signal = rows.col(layout_.x.first + j % signals_);
      double average = signal(0);
      for (Index k = 1; k < used.end(); ++k) {
        average = kept * average + (1 - kept) * signal(k - 1);
        table(std::max<Index>(k - used.first, 0), layout_.c.count + j) = average;
      }
    }
    for (Index j = 0; j < equation_.count; ++j) {
      double sum = 0;
      for (Index k = rows.rows() - 1; k >= used.first; --k) {
        sum = rows(k, j) + memory * sum;
        table(std::min(k - used.first, used.count - 1), equation_.first + j) = sum;
      }
    }
    return table;
  }

  Layout layout_;
  Index signals_;
  Index depth_;
  Columns x_;
  Columns u_;
  Columns equation_;
};

}  // namespace

Regression regress_plainly(const Fit& fit) {
  const Columns next = fit.layout.next;
  return {fit.moments.regress(next), fit.moments.R.topLeftCorner(next.first, next.first),
          fit.moments.R.bottomRightCorner(next.count, next.count).transpose() /
              std::sqrt(fit.spare_rows())};
}

bool residuals_are_serial(const Streams& streams, const Consensus& consensus) {
  const Columns next = consensus.fit.layout.next;
  Moments moments = consensus.fit.moments;
  moments.add_noise(next, exact_tolerance);
  const Matrix whitener =
      solve_upper(moments.R, Matrix::Identity(next.end(), next.end()).rightCols(next.count));
  const Matrix e = recent_residuals(streams, consensus.pairs, whitener);
  const Index rows = e.cols() - 1;
  const auto n = static_cast<double>(next.count);
  // A slow mode under the noise ties each residual a little to very many later ones.
  return std::ranges::any_of(std::array{0.0, 0.9}, [&](double memory) {
    // Under white residuals its entries are standard normal.
    const Matrix serial =
        multiply(summed_ahead(e.rightCols(rows), memory), e.leftCols(rows).transpose()) *
        (static_cast<double>(moments.rows) *
         std::sqrt((1 - memory * memory) / static_cast<double>(rows)));
    return serial.squaredNorm() > chi_squared(n * n, memory > 0 ? 3.2 : 2.5) ||
           (memory == 0 && std::abs(serial.trace()) > 2.8 * std::sqrt(n));
  });
}

Regression regress_on_instruments(const Streams& streams, const Consensus& consensus) {
  const Layout& layout = streams.layout();
  const Pairs& pairs = consensus.pairs;
  const Index rows = std::ssize(pairs);
  // Many instruments on few rows would fit the noise as well, and bring the bias back.
  const InstrumentTable table(layout, std::clamp<Index>(rows / (40 * layout.next.first), 1, 3));
  const double memory = best_memory(
      recent_residuals(streams, pairs, residual_map(consensus.fit.moments.regress(layout.next))));
  const Moments moments = table.moments(streams, pairs, memory);
  const Moments seen = table.projected(moments);

  Regression regression;
  regression.coefficients = seen.regress(layout.next);
  regression.information = seen.R.topLeftCorner(layout.next.first, layout.next.first);
  const Matrix map = residual_map(regression.coefficients);
  const Matrix factor = triangular_factor(multiply(table.equation(moments), map)) /
                        std::sqrt(consensus.fit.spare_rows());
  regression.noise =
      persistent_noise(summed_ahead(recent_residuals(streams, pairs, map), memory), factor);
  return regression;
}

}  // namespace skewlab
