#include "cli/commands.h"

namespace skewlab {

void add_solve(Command /*program*/) {}

}  // namespace skewlab
