#include "cli/sweep/worker.h"

#include <algorithm>

#include "cli/simulation/simulate.h"
#include "cli/sweep/rows.h"
#include "common/text/display.h"

namespace skewlab {
namespace {

constexpr auto batch_time = std::chrono::milliseconds(20);
constexpr std::int64_t largest_batch = 256;

class RowObserver : public RunObserver {
 public:
  RowObserver(RunRows& rows, int windows) : rows_(rows), windows_left_(windows) {}

  // The simulation asks only now and then, so it may go on for a while after that.
  [[nodiscard]] bool wants_more() const { return windows_left_ > 0; }

  void on_window(const ScoredWindow& window) override {
    if (wants_more()) {
      rows_.add_window(window);
      --windows_left_;
    }
  }

  void on_diverged(TrueTime at) override { diverged_at_ = at; }

  void on_stop(TrueTime /*at*/, const Totals& /*totals*/) override {
    if (diverged_at_ && wants_more()) {
      rows_.add_failure("the plant diverged at " + display_seconds(to_seconds(*diverged_at_)));
    }
  }

 private:
  RunRows& rows_;
  int windows_left_;
  std::optional<TrueTime> diverged_at_;
};

}  // namespace

SweepWorker::SweepWorker(const SweepPlan& plan, std::function<bool()> go_on)
    : plan_(plan), go_on_(std::move(go_on)), label_(sweep_label(plan)) {}

std::optional<BatchRows> SweepWorker::run(Batch batch) {
  const auto started = std::chrono::steady_clock::now();
  BatchRows rows{batch, 0, ""};
  Duration taken{};
  while (rows.done < batch.count && taken < 4 * batch_time) {
    run_one(batch.first + rows.done++, rows.lines);
    if (!go_on_()) {
      return std::nullopt;
    }
    taken = std::chrono::steady_clock::now() - started;
  }
  appetite_ = std::clamp<std::int64_t>(rows.done * batch_time / (taken + Duration(1)), 1,
                                       std::min(2 * appetite_, largest_batch));
  return rows;
}

void SweepWorker::run_one(std::int64_t run, std::string& text) {
  if (run / plan_.seeds() != combination_) {
    combination_ = run / plan_.seeds();
    scenario_ = plan_.scenario(combination_);
    first_seed_ = scenario_.seed;
    values_ = plan_.values(combination_);
  }
  scenario_.seed = first_seed_ + static_cast<std::uint64_t>(run % plan_.seeds());
  RunRows rows(scenario_);
  RowObserver observer(rows, plan_.windows());
  try {
    simulate(scenario_, {.observers = {&observer},
                         .go_on = [&] { return observer.wants_more() && go_on_(); }});
  } catch (const std::runtime_error& error) {
    rows.add_failure(error.what());
  }
  if (rows.empty()) {
    rows.add_failure(scenario_.learner.methods.empty()
                         ? "learner.methods is empty, so nothing was learned"
                         : "the run ended before its first window did; it needs a longer duration");
  }
  rows.append_to(text, values_, run, label_);
}

}  // namespace skewlab
