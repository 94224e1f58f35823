#include "cli/commands.h"

namespace skewlab {

void add_sweep(Command /*program*/) {}

}  // namespace skewlab
