#include "cli/commands.h"

namespace skewlab {

void add_scenarios(Command /*program*/) {}

}  // namespace skewlab
