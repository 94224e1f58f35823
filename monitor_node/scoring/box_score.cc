#include "monitor_node/scoring/box_score.h"

#include <algorithm>
#include <cmath>

#include "common/math/linalg.h"
#include "common/math/lyapunov.h"

namespace skewlab {
namespace {

// Tries points of the box and keeps the worst of what it sees.
class BoxSearch {
 public:
  BoxSearch(PlantModel plant, const LearningSetup& setup, const Matrix& K)
      : plant_(std::move(plant)), setup_(setup), K_(K) {}

  // Returns the margin at `eta`.
  double visit(const Vector& eta) {
    plant_.eta = eta;
    const LinearSystem system = system_for_objective(plant_, setup_);
    const Matrix loop = system.A - multiply(system.B, K_);
    const double margin = setup_.objective.time == TimeDomain::continuous
                              ? -spectral_abscissa(loop)
                              : -std::log(spectral_radius(loop)) / setup_.sample_period_s;
    if (margin < worst_margin_) {
      worst_margin_ = margin;
      worst_eta_ = eta;
    }
    if (worst_cost_) {
      const auto P = cost_matrix(system, setup_.objective, K_);
      worst_cost_ = P ? std::optional(std::max(*worst_cost_, P->trace())) : std::nullopt;
    }
    return margin;
  }

  // From `eta`, flips each parameter in turn and keeps the flips that lower the margin.
  void descend(Vector eta, Index most_visits) {
    double margin = visit(eta);
    for (Index i = 0, fruitless = 0; i + 1 < most_visits && fruitless < eta.size(); ++i) {
      double& parameter = eta(i % eta.size());
      parameter = -parameter;
      if (const double flipped = visit(eta); flipped < margin) {
        margin = flipped;
        fruitless = 0;
      } else {
        parameter = -parameter;
        ++fruitless;
      }
    }
  }

  [[nodiscard]] BoxScore score(bool every_corner) const {
    return {worst_cost_.has_value(), worst_margin_, worst_cost_, every_corner, worst_eta_};
  }

 private:
  PlantModel plant_;
  const LearningSetup& setup_;
  const Matrix& K_;
  double worst_margin_ = infinity;
  Vector worst_eta_ = plant_.eta;
  std::optional<double> worst_cost_ = 0;
};

}  // namespace

BoxScore score_box(const PlantModel& plant, const LearningSetup& setup, const Matrix& K) {
  // A visit costs O(n³), and a score should take well under a second.
  const Index n = K.cols();
  const Index most_visits = std::clamp<Index>(4'000'000 / (n * n * n), 8, 1024);
  const Index q = plant.uncertainty->L.cols();
  const bool every_corner = std::exp2(q) <= static_cast<double>(most_visits);

  BoxSearch search(plant, setup, K);
  search.visit(Vector::Zero(q));
  if (every_corner) {
    Vector eta(q);
    for (Index corner = 0; corner < Index{1} << q; ++corner) {
      for (Index i = 0; i < q; ++i) {
        eta(i) = (corner >> i) % 2 == 1 ? 1 : -1;
      }
      search.visit(eta);
    }
  } else {
    search.descend(Vector::Constant(q, 1), most_visits / 2);
    search.descend(Vector::Constant(q, -1), most_visits / 2);
  }
  return search.score(every_corner);
}

}  // namespace skewlab
