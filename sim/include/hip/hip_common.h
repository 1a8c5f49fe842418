// Programs include this by habit. All that it offers here is in hip_runtime.h.
#include "hip_runtime.h"
