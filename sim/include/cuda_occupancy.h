// Thrust includes this, and uses nothing of it. The occupancy calls are in cuda_runtime.h.
#include "cuda_runtime.h"
