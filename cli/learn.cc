#include "cli/commands.h"

namespace skewlab {

void add_learn(Command /*program*/) {}

}  // namespace skewlab
