// Each function adds one subcommand to `skewlab`, and is defined in the file of that name.
#pragma once

#include "common/program/command.h"

namespace skewlab {

void add_run(Command program);
void add_sim(Command program);
void add_clock(Command program);
void add_link(Command program);
void add_status(Command program);
void add_solve(Command program);
void add_learn(Command program);
void add_sweep(Command program);
void add_report(Command program);
void add_scenarios(Command program);

}  // namespace skewlab
