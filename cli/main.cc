#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace skewlab;
  return run_program(
      argc, argv, "skewlab",
      "Simulates a networked control loop whose clocks disagree, and learns its "
      "controller from the data.",
      [](Command program) {
        for (auto add : {add_run, add_sim, add_clock, add_link, add_status, add_solve, add_learn,
                         add_sweep, add_report, add_scenarios}) {
          add(program);
        }
      });
}
