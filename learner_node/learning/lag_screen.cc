#include "learner_node/learning/lag_screen.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "common/math/linalg.h"

namespace skewlab {
namespace {

using Spectrum = std::vector<Complex>;

// Orthonormal columns with a row per transition: `count` for states about their mean, then as many
// for the parts of x⁺ that x does not explain.
Matrix state_basis(const Streams& streams, Stretch block, Index count) {
  const Index n = streams.layout().x.count;
  const Index width = 1 + n + count;
  const Matrix table =
      streams.table(Streams::unpaired(block), {Part::one, Part::state, Part::next_state}, width);
  // With this floor, directions that hold only round-off come out near zero.
  const Moments moments = floored_moments(table.leftCols(width), block.count, 1e-10);
  Matrix picked = Matrix::Zero(width, 2 * count);
  picked.block(1, 0, count, count).setIdentity();
  picked.bottomRightCorner(count, count).setIdentity();
  return multiply(table.topLeftCorner(block.count, width), solve_upper(moments.R, picked));
}

// Shares of an input's variance.
struct Shares {
  float innovations = 0;  // of what the states leave
  float states = 0;
};

// Correlates a long signal with short kernels, by overlap and save.
class Correlator {
 public:
  Correlator(const Streams& streams, Stretch block, Index lags, Index states) {
    const auto& transitions = streams.transitions();
    const Index origin = transitions[block.first].slot;
    span_ = transitions[block.end() - 1].slot - origin + 1;
    size_ = static_cast<Index>(std::bit_ceil<std::size_t>(span_ + std::min(lags, 6 * span_)));
    fft_.SetFlag(Eigen::FFT<double>::Unscaled);
    const Matrix basis = state_basis(streams, block, states) / static_cast<double>(size_);
    const Index n = basis.cols() / 2;
    present_ = static_cast<double>(block.count) / static_cast<double>(span_);
    // Two real kernels travel as one complex one: a state's, and an innovation's.
    for (Index j = 0; j < n; ++j) {
      Spectrum kernel(size_);
      for (Index k = 0; k < block.count; ++k) {
        kernel[transitions[block.first + k].slot - origin] = {basis(k, j), basis(k, n + j)};
      }
      kernels_.push_back(transform(kernel));
    }
  }

  [[nodiscard]] Index span() const { return span_; }

  // Adds to each score the shares that are explained of signal[i … i + span).
  void add_scores(const std::vector<double>& signal, std::vector<Shares>& scores) {
    const Index step = size_ - span_ + 1;
    Spectrum piece(size_);
    Spectrum correlation(size_);
    Spectrum explained(step);  // by the states, and by the innovations
    for (Index first = 0; first < std::ssize(scores); first += step) {
      const Index count = std::min(step, std::ssize(scores) - first);
      const double level = signal[first];
      for (Index i = 0; i < size_; ++i) {
        piece[i] = first + i < std::ssize(signal) ? signal[first + i] - level : 0;
      }
      const Spectrum spectrum = transform(piece);
      std::ranges::fill(explained, 0);
      for (const Spectrum& kernel : kernels_) {
        for (Index i = 0; i < size_; ++i) {
          const Complex a = spectrum[i];
          const Complex b = kernel[i];
          piece[i] = {a.real() * b.real() + a.imag() * b.imag(),
                      a.imag() * b.real() - a.real() * b.imag()};
        }
        fft_.inv(correlation.data(), piece.data(), size_);
        for (Index i = 0; i < count; ++i) {
          explained[i] += Complex(correlation[i].real() * correlation[i].real(),
                                  correlation[i].imag() * correlation[i].imag());
        }
      }
      add_shares(&signal[first], explained, std::span(scores).subspan(first, count));
    }
  }

 private:
  Spectrum transform(const Spectrum& values) {
    Spectrum spectrum(size_);
    fft_.fwd(spectrum.data(), values.data(), size_);
    return spectrum;
  }

  void add_shares(const double* signal, const Spectrum& explained, std::span<Shares> scores) const {
    double sum = 0;
    double squares = 0;
    double round_off = 1e-300;  // of the running sums, so that a flat signal scores nothing
    for (Index i = 0; i < std::ssize(scores) + span_ - 1; ++i) {
      const double entering = signal[i] - signal[0];
      const double leaving = i >= span_ ? signal[i - span_] - signal[0] : 0;
      sum += entering - leaving;
      squares += entering * entering - leaving * leaving;
      round_off += 1e-13 * entering * entering;
      if (i + 1 >= span_) {
        const double variance = present_ * (squares - sum * sum / static_cast<double>(span_));
        const Index start = i + 1 - span_;
        // Lost transitions make the variance a rough figure, so a part of it always counts.
        const double left = std::max(variance - explained[start].real(), explained[start].imag()) +
                            (1 - present_ + 1e-9) * variance;
        if (variance > round_off) {
          scores[start].innovations += static_cast<float>(explained[start].imag() / left);
          scores[start].states += static_cast<float>(explained[start].real() / variance);
        }
      }
    }
  }

  Index span_;      // of the kernels, in slots
  Index size_;      // of a transform
  double present_;  // the share of the span's slots that have a transition
  Eigen::FFT<double> fft_;
  std::vector<Spectrum> kernels_;
};

// One input over `count` slots, with its last value standing in where it is missing.
std::vector<double> input_signal(const Streams& streams, Index channel, Index first, Index count) {
  const auto inputs = streams.recording().inputs.matrix();
  std::vector<double> signal(count);
  double value = inputs(channel, streams.inputs().front());
  for (Index i = 0; i < count; ++i) {
    const int sample = streams.input_at(first + i);
    signal[i] = value = sample == no_sample ? value : inputs(channel, sample);
  }
  return signal;
}

}  // namespace

LagScreen screen_lags(const Streams& streams, Stretch block, LagRange lags, Index states,
                      Index wanted_peaks) {
  Correlator correlator(streams, block, lags.count(), states);
  const Index first_slot = streams.transitions()[block.first].slot + lags.least;
  const Layout& layout = streams.layout();
  // One input is enough to find the lag. More are used while they are cheap.
  Index channels = std::clamp<Index>(200'000 / (lags.count() * states), 1, 3);
  std::vector<Shares> scores(lags.count());
  for (Index channel = 0; channel < layout.u.count && channels > 0; ++channel) {
    const auto signal =
        input_signal(streams, channel, first_slot, lags.count() + correlator.span() - 1);
    if (std::ranges::any_of(signal, [&](double value) { return value != signal[0]; })) {
      correlator.add_scores(signal, scores);
      --channels;
    }
  }

  std::vector<Index> best;
  const auto better = [&](Index a, Index b) {
    return scores[a].innovations > scores[b].innovations;
  };
  for (Index i = 0; i < lags.count(); ++i) {
    const bool is_peak =
        (i == 0 || better(i, i - 1)) && (i + 1 == lags.count() || !better(i + 1, i));
    if ((std::ssize(best) < wanted_peaks || better(i, best.back())) && is_peak) {
      best.insert(std::upper_bound(best.begin(), best.end(), i, better), i);
      best.resize(std::min(std::ssize(best), wanted_peaks));
    }
  }
  const auto closest = std::ranges::max_element(scores, {}, &Shares::states);
  LagScreen screen{{}, {closest - scores.begin() + lags.least, closest->states}};
  for (const Index i : best) {
    screen.peaks.push_back({i + lags.least, scores[i].innovations});
  }
  const auto is_far_below = [&](Index i) {
    return i < 0 || i >= lags.count() || 2 * scores[i].innovations < scores[best[0]].innovations;
  };
  screen.sharp = best.size() > 1 && is_far_below(best[1]) && is_far_below(best[0] - 1) &&
                 is_far_below(best[0] + 1);
  return screen;
}

}  // namespace skewlab
