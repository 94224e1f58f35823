// Runs the studies of docs/aligned.md and prints their tables. It exits with 1 if one fails.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>

#include "bench/studies/studies.h"
#include "common/math/blas.h"

namespace skewlab::studies {
namespace {

struct Seeds {
  std::uint64_t first = 1;
  std::uint64_t count = 0;
};

double percent(int part, int whole) { return whole > 0 ? 100.0 * part / whole : 0; }

bool report_timing(Seeds seeds, bool verbose) {
  struct Tally {
    int runs = 0;
    int counted = 0;
    int recovered = 0;
    int offsets = 0;
    int refused_anyway = 0;
  };
  std::map<std::string, Tally> tallies;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    const TimingRun run = run_timing_study(seed);
    for (Tally* tally : {&tallies[run.kind], &tallies["(all)"]}) {
      ++tally->runs;
      tally->counted += run.counted ? 1 : 0;
      tally->recovered += run.counted && run.recovered ? 1 : 0;
      tally->refused_anyway +=
          run.counted && !run.recovered && !run.accepted_with_perfect_clocks ? 1 : 0;
      tally->offsets += run.counted && run.offset_found ? 1 : 0;
    }
    if (verbose && run.counted && !(run.recovered && run.offset_found)) {
      fmt::print("{} {}: {}\n", run.recovered ? "offset" : "missed", seed, run.story);
    }
  }
  fmt::print(
      "| plant | runs | counted | gain recovered | refused with perfect clocks too | offset found "
      "|\n|---|---|---|---|---|---|\n");
  for (const auto& [kind, tally] : tallies) {
    fmt::print("| {} | {} | {} | {:.2f}% | {:.2f}% | {:.2f}% |\n", kind, tally.runs, tally.counted,
               percent(tally.recovered, tally.counted),
               percent(tally.refused_anyway, tally.counted), percent(tally.offsets, tally.counted));
  }
  return percent(tallies["(all)"].recovered, tallies["(all)"].counted) >= 99;
}

bool report_gate(Seeds seeds, bool verbose) {
  std::map<std::string, std::pair<int, GateRun>> tallies;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    const GateRun run = run_gate_study(seed);
    for (const std::string& kind : {run.kind, std::string("(all)")}) {
      auto& [runs, sum] = tallies[kind];
      ++runs;
      sum.accepted += run.accepted;
      sum.destabilising += run.destabilising;
      sum.destabilising_accepted += run.destabilising_accepted;
      sum.good += run.good;
      sum.good_refused += run.good_refused;
    }
    if (run.destabilising_accepted > 0 || (verbose && run.good_refused > 0)) {
      fmt::print("{} {}: {}: {}\n", run.destabilising_accepted > 0 ? "unsafe" : "refused", seed,
                 run.kind, run.story);
    }
  }
  fmt::print(
      "| data | runs | gains accepted | destabilising gains | of those, accepted | good gains | "
      "of those, refused |\n|---|---|---|---|---|---|---|\n");
  for (const auto& [kind, tally] : tallies) {
    const auto& [runs, sum] = tally;
    fmt::print("| {} | {} | {} | {} | {} | {} | {:.1f}% |\n", kind, runs, sum.accepted,
               sum.destabilising, sum.destabilising_accepted, sum.good,
               percent(sum.good_refused, sum.good));
  }
  return tallies["(all)"].second.destabilising_accepted == 0;
}

}  // namespace
}  // namespace skewlab::studies

int main(int argc, char** argv) {
  using namespace skewlab::studies;
  Seeds timing{.count = 10'000};
  Seeds gate{.count = 100'000};
  bool verbose = false;
  CLI::App app("Studies of the aligned learner and its gate, on seeded runs.");
  app.add_option("--timing", timing.count, "Runs under clock faults")->capture_default_str();
  app.add_option("--gate", gate.count, "Runs on poor data")->capture_default_str();
  app.add_option("--first-seed", timing.first, "The seed of the first run")->capture_default_str();
  app.add_flag("--verbose", verbose, "Describe each run that misses, and each good gain refused");
  CLI11_PARSE(app, argc, argv);
  gate.first = timing.first;

  skewlab::use_one_blas_thread();
  const bool recovers = timing.count == 0 || report_timing(timing, verbose);
  fmt::print("\n");
  const bool safe = gate.count == 0 || report_gate(gate, verbose);
  return recovers && safe ? 0 : 1;
}
