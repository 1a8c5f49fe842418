// Programs include this by habit. All that it offers here is in cuda_runtime.h.
#include "cuda_runtime.h"
