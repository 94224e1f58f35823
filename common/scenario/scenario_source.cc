#include "common/scenario/scenario_source.h"
