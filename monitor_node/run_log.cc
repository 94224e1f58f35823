#include "monitor_node/run_log.h"

#include <fmt/format.h>

#include "common/runtime/log_line.h"
#include "common/text/display.h"
#include "monitor_node/scoring/display_truth.h"

namespace skewlab {
namespace {

void say(TrueTime at, std::string_view line, LogLevel level = LogLevel::info) {
  log_line(level, at, NodeId::monitor, line);
}

std::string signed_time(Duration time) { return display_seconds(to_seconds(time), true); }

std::string describe_target(const ClockInjection& clock) {
  const ClockChange& change = clock.change;
  std::vector<std::string> parts;
  if (change.reset) {
    parts.emplace_back("reset");
  }
  if (change.step) {
    parts.push_back("step " + signed_time(*change.step));
  }
  if (change.slew) {
    parts.push_back(
        fmt::format("slew {} at {:g} ppm", signed_time(*change.slew), change.slew_rate_ppm));
  }
  if (change.drift_ppm) {
    parts.push_back(fmt::format("drift {:+g} ppm", *change.drift_ppm));
  }
  return fmt::format("{} clock: {}", name(clock.node), fmt::join(parts, ", "));
}

std::string describe_target(const LinkInjection& link) {
  const LinkChange& change = link.change;
  std::vector<std::string> parts;
  if (change.reset) {
    parts.emplace_back("reset");
  }
  for (const auto& [label, time] : {std::pair{"delay", change.delay}, {"jitter", change.jitter}}) {
    if (time) {
      parts.push_back(fmt::format("{} {}", label, display_seconds(to_seconds(*time))));
    }
  }
  if (change.distribution) {
    constexpr std::array shapes{"uniform", "normal", "exponential"};
    parts.push_back(fmt::format("{} jitter", shapes.at(static_cast<int>(*change.distribution))));
  }
  for (const auto& [label, share] : {std::pair{"loss", change.loss},
                                     {"duplicate", change.duplicate},
                                     {"reorder", change.reorder}}) {
    if (share) {
      parts.push_back(fmt::format("{} {:g}%", label, *share * 100));
    }
  }
  if (change.burst) {
    parts.push_back(fmt::format("bursts of {:g}", *change.burst));
  }
  if (change.down) {
    parts.emplace_back(*change.down ? "down" : "up");
  }
  return fmt::format("{} link: {}", name(link.link), fmt::join(parts, ", "));
}

}  // namespace

std::string describe(const Injection& injection) {
  return std::visit([](const auto& target) { return describe_target(target); }, injection.target);
}

void RunLog::on_start(const Scorer& scorer) {
  const Matrix& K = scenario_.controller.K;
  say({}, fmt::format("{}: {} states, {} input{}, a sample every {}, seed {}", scenario_.name,
                      K.cols(), K.rows(), K.rows() == 1 ? "" : "s",
                      display_seconds(to_seconds(scenario_.plant.sample_period)), scenario_.seed));
  if (scenario_.plant.model.uncertainty && !scenario_.learner.setup.objective.uncertainty) {
    say({}, "a discrete learner learns plain LQR: the uncertainty only places and scores the plant",
        LogLevel::warn);
  }
  if (const RiccatiSolution& optimal = scorer.optimal(); optimal.solved) {
    say({}, "the optimum, which the learner is not told, is K = " + display_matrix(optimal.K));
  } else {
    say({}, "there is no optimum: " + optimal.reason, LogLevel::warn);
  }
}

void RunLog::on_window(const ScoredWindow& window) {
  if (!spdlog::should_log(LogLevel::warn)) {
    return;
  }
  for (const auto& [learned, truth] : window.results) {
    if (truth) {
      say(window.at,
          fmt::format("window {} {:<7} {}", window.index, name(learned.method),
                      display_truth(*truth)),
          truth->stable ? LogLevel::info : LogLevel::warn);
    }
  }
}

void RunLog::on_injection(const Injected& injected) {
  std::string line = describe(injected.injection);
  if (std::holds_alternative<ClockInjection>(injected.injection.target)) {
    line += "; its offset is now " + signed_time(injected.after.offset);
  }
  say(injected.injection.at, line);
}

void RunLog::on_presence(TrueTime at, NodeId node, bool connected) {
  say(at, fmt::format("the {} {}", name(node), connected ? "has rejoined" : "is away"),
      connected ? LogLevel::info : LogLevel::warn);
}

void RunLog::on_diverged(TrueTime at) {
  say(at, "the plant has diverged: its state grew a trillionfold, so the run stops here",
      LogLevel::err);
}

void RunLog::on_stop(TrueTime at, const Totals& totals) {
  say(at,
      fmt::format("stopped after {} steps, with {} missed deadlines", totals.steps,
                  totals.missed_deadlines),
      totals.missed_deadlines > 0 ? LogLevel::warn : LogLevel::info);
}

}  // namespace skewlab
