#include "sim/inspect/inspect.h"
