#include "cli/commands.h"
#include "cli/live/injection_command.h"

namespace skewlab {

void add_link(Command program) {
  Command command = program.subcommand("link", "Change one direction of a link in a live run");
  const auto link = std::make_shared<InjectionCommand>(
      command, "link", "FROM-TO",
      "plant-controller, controller-plant, plant-learner or controller-learner; learner-plant and "
      "learner-controller carry only clock synchronisation",
      describe_link);
  link->option("--delay TIME", "Delay each message by this much");
  link->option("--jitter TIME", "Vary the delay by this much");
  link->option("--distribution NAME", "Of the jitter: uniform, normal or exponential");
  link->option("--loss SHARE", "Lose this share of the messages");
  link->option("--burst N", "Lose them in bursts of this mean length");
  link->option("--duplicate SHARE", "Deliver this share twice");
  link->option("--reorder SHARE", "Let the next message overtake this share");
  link->flag("--down", "down", true, "Lose everything");
  link->flag("--up", "down", false, "End an outage");
  link->flag("--reset", "reset", true, "Go back to the settings that the run began with");
  command.examples(
      "  skewlab link controller-learner --delay 20ms --jitter 5ms\n"
      "  skewlab link plant-learner --loss 5% --burst 3\n"
      "  skewlab link controller-plant --down");
  command.action([link] { return link->run(); });
}

}  // namespace skewlab
