// What HIP has and CUDA lacks.
// run: --warp-size 32
// run: --warp-size 64
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

struct Totals {
    float highest;
    unsigned long count;
    int votes, tickets, maca, swapped;
    float3 vector;
};

// A program's own version of one of HIP's overloads is the one that is called.
__device__ double atomicMax(double *, double) { return 42; }

__global__ void additions(Totals *totals) {
    HIP_DYNAMIC_SHARED(int, cells)
    int t = hipThreadIdx_x;
    atomicMax(&totals->highest, t * -0.5f);
    atomicAdd(&totals->count, 1ul << 32);
    int below = __popcll(__ballot(1) & __lanemask_lt());
    cells[t] = __all(below == __lane_id()) && __shfl_xor(t, 1) == (t ^ 1) && !__any(t < 0) &&
               __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) == below &&
               __builtin_amdgcn_readfirstlane(t) == t - below &&
               __builtin_amdgcn_ds_bpermute(12, t) == __builtin_amdgcn_readlane(t, 3) &&
               __bitextract_u32(0xabcd, 4, 8) == 0xbc;
    __syncthreads();
    __hip_atomic_fetch_add(&totals->votes, cells[127 - t], __ATOMIC_RELAXED,
                           __HIP_MEMORY_SCOPE_WORKGROUP);
    __hip_atomic_fetch_max(&totals->tickets, t, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
    __maca_atomic_fetch_sub(&totals->maca, 2, __ATOMIC_RELAXED, memory_scope_device);
    int expected = 0;
    if (__hip_atomic_compare_exchange_strong(&totals->swapped, &expected, 5, __ATOMIC_RELEASE,
                                             __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM))
        totals->vector =
            -(2 * make_float3(1, 2, 3) + (float)atomicMax((double *)0, 0.0)) / make_float3(1, 2, 4);
}

int main() {
    Totals *totals;
    hipMallocManaged(&totals, sizeof *totals);
    *totals = {-9};
    hipLaunchKernelGGL(additions, 1, 128, 128 * sizeof(int), 0, totals);
    hipDeviceSynchronize();
    printf("%g %lu %d %d %d %d, %d\n", totals->highest, totals->count >> 32, totals->votes,
           totals->tickets, totals->maca, totals->swapped,
           totals->vector == make_float3(-44, -23, -12));
    // output: -0 128 128 127 -256 5, 1
    hipMemsetD32(&totals->votes, 0x1020304, 2);
    hipDeviceSynchronize();
    printf("%x %d\n", totals->tickets, totals->maca); // output: 1020304 -256
}
