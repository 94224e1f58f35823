#include "common/clock/clock_settings.h"
