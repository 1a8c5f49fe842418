// The barrier in shared memory that cuda::barrier is made of, as plain functions.
#pragma once
#include "cuda_runtime.h"

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

WARPSTEP_BOTH uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
WARPSTEP_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected) {
    __warpstep_mbarrier(WARPSTEP_MBARRIER_INIT, barrier, expected);
}
WARPSTEP_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
    __warpstep_mbarrier(WARPSTEP_MBARRIER_INVALIDATE, barrier, 0);
}
WARPSTEP_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
    return __warpstep_mbarrier(WARPSTEP_MBARRIER_ARRIVE, barrier, 1);
}
WARPSTEP_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
    return __warpstep_mbarrier(WARPSTEP_MBARRIER_DROP, barrier, 1);
}
WARPSTEP_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
    return token & __mbarrier_maximum_count();
}
WARPSTEP_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
    return __warpstep_mbarrier(WARPSTEP_MBARRIER_TEST, barrier, token);
}
WARPSTEP_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
    return __warpstep_mbarrier(WARPSTEP_MBARRIER_TEST_PARITY, barrier, parity);
}
WARPSTEP_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                         uint32_t /* nanoseconds */) {
    return __mbarrier_test_wait(barrier, token);
}
WARPSTEP_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity,
                                                uint32_t /* nanoseconds */) {
    return __mbarrier_test_wait_parity(barrier, parity);
}
