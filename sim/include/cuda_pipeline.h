// Copies from global to shared memory. They are done at once, so there is nothing to wait for.
#pragma once
#include "cuda_runtime.h"

WARPSTEP_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                             size_t zeros = 0) {
    memcpy(to, from, size - zeros);
    memset((char *)to + size - zeros, 0, zeros);
}
WARPSTEP_DEVICE void __pipeline_commit() {}
WARPSTEP_DEVICE void __pipeline_wait_prior(size_t) {}
