// More constant memory than a GPU has.
#include "cases.cuh"

#if CURED
__device__ int table[20000] = {7};
#else
__constant__ int table[20000] = {7};
#endif

__global__ void look(int *out) { *out = table[threadIdx.x]; }
CASE(large_table, "declare it __device__") {
    int *out = zeros(1);
    look<<<1, 1>>>(out);
    return waited() && *out == 7;
}
