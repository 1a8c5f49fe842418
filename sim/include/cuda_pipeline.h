// Asynchronous copies from global to shared memory. A thread commits its copies in groups, and must
// wait for a group before anybody uses what it brings.
#pragma once
#include "cuda_awbarrier_primitives.h"

// `size` is 4, 8 or 16, and both addresses are multiples of it. The last `zeros` bytes are not
// read.
WARPSTEP_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                             size_t zeros = 0) {
    if (size == 16)
        __warpstep_copy_async(16, to, from, 16, 16 - zeros);
    else if (size == 8)
        __warpstep_copy_async(8, to, from, 8, 8 - zeros);
    else if (size == 4)
        __warpstep_copy_async(4, to, from, 4, 4 - zeros);
    else
        __warpstep_assert_failed("size == 4 || size == 8 || size == 16");
}
WARPSTEP_DEVICE void __pipeline_commit() { __warpstep_commit_copies(); }
// Waits for all but the thread's last `spared` groups.
WARPSTEP_DEVICE void __pipeline_wait_prior(size_t spared) { __warpstep_await_copies(spared); }
// The barrier's present phase will not end before the thread's copies so far have.
WARPSTEP_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
    __warpstep_mbarrier(WARPSTEP_MBARRIER_TIE, barrier, 0);
}
