#include "cli/sweep/sweep.h"

#include <fmt/core.h>
#include <sched.h>

#include <memory>

#include "cli/commands.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

constexpr int most_jobs = 1024;

// A batch system or a container may grant fewer cores than the machine has.
int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : most_jobs;
}

struct LocalSweepArguments : SweepArguments {
  int jobs = usable_cores();
};

}  // namespace

void add_sweep(Command program) {
  const auto arguments = std::make_shared<LocalSweepArguments>();
  Command command =
      program.subcommand("sweep", "Run a scenario for many values and seeds, into one CSV");
  arguments->add_to(command);
  command.option("--jobs N", arguments->jobs, "Threads (default: one for each core)");
  command.examples(
      "  skewlab sweep f16-paper --vary clocks.controller.offset=0:700ms:100ms --out offsets.csv\n"
      "  skewlab sweep demo --vary learner.window=20,50,100 \\\n"
      "      --vary links.plant-learner.loss=0:30%:10% --seeds 100 --out loss.csv");
  command.action([arguments] {
    if (arguments->jobs < 1 || arguments->jobs > most_jobs) {
      throw InputError(fmt::format("--jobs {}: expected from 1 to {}", arguments->jobs, most_jobs));
    }
    run_sweep(*arguments, arguments->jobs);
    return 0;
  });
}

}  // namespace skewlab
