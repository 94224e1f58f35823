#include "learner_node/learning/learner.h"
