#include "cli/commands.h"

namespace skewlab {

void add_report(Command /*program*/) {}

}  // namespace skewlab
