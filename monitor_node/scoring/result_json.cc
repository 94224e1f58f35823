#include "monitor_node/scoring/result_json.h"
