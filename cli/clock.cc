#include "cli/commands.h"
#include "cli/live/injection_command.h"

namespace skewlab {

void add_clock(Command program) {
  Command command = program.subcommand("clock", "Change a node's clock in a live run");
  const auto clock = std::make_shared<InjectionCommand>(
      command, "clock", "NODE", "plant, controller or learner", describe_clock);
  clock->option("--step TIME", "Jump by this much; positive is ahead");
  clock->option("--slew TIME", "Move by this much, gradually");
  clock->option("--slew-rate PPM", "How fast to slew (default: 500ppm)");
  clock->option("--drift PPM", "Run this fast from now on");
  clock->flag("--reset", "reset", true, "Go back to the offset and drift that the run began with");
  command.examples(
      "  skewlab clock controller --step 100ms\n"
      "  skewlab clock plant --drift -200ppm\n"
      "  skewlab clock controller --reset");
  command.action([clock] { return clock->run(); });
}

}  // namespace skewlab
