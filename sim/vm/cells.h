#include "sim/inspect/cells.h"
