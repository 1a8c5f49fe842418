// No intrinsic branches on its arguments, so a value that was never set passes through unreported.
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

__global__ void flow(const int *unset, float *out) {
    int i = unset[threadIdx.x];
    float x = fmaxf(min(abs(i), 3), __saturatef(i)) + __popc(i) + __byte_perm(i, i, i);
    x += __half2float(__hmax_nan(__hfma_relu(x, x, x), x)) + (__half(x) < __half(1));
    x += cg::reduce(cg::tiled_partition<4>(cg::this_thread_block()), x, cg::greater<float>());
    asm("{ .reg .pred p; setp.lt.s32 p, %0, 0; selp.s32 %0, 1, %0, p; shl.b32 %0, 1, %0; }"
        : "+r"(i));
    out[threadIdx.x] = __shfl_xor_sync(0xf, x, 1) + i;
    if (out[threadIdx.x] > 0) out[threadIdx.x] = 0; // error: uninitialized
}

int main() {
    int *unset;
    float *out;
    cudaMalloc(&unset, 16);
    cudaMalloc(&out, 16);
    flow<<<1, 4>>>(unset, out);
    return cudaDeviceSynchronize();
}
