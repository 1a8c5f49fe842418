// Mistakes with tensor cores, asynchronous copies, partial barriers, clusters, textures, the heap
// and child launches. The last kernel ends the launch.
// output: ...
// run: --no-hints
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda::wmma;

typedef fragment<matrix_a, 16, 16, 16, half, row_major> A;
typedef fragment<matrix_b, 16, 16, 16, half, row_major> B;
typedef fragment<accumulator, 16, 16, 16, float> Sum;

__global__ void half_a_warp(float *out) {
    Sum sum;
    fill_fragment(sum, 0);
    if (threadIdx.x < 16) store_matrix_sync(out, sum, 16, mem_row_major); // error: warp-mask only 16
}

__global__ void never_filled(const half *in) {
    A a;
    B b;
    Sum sum; // error: uninitialized sum
    load_matrix_sync(a, in, 16);
    load_matrix_sync(b, in, 16);
    mma_sync(sum, a, b, sum);
    if (sum.x[0] > 1) printf("large\n");
}

__global__ void two_warps_one_tile(float *out) {
    Sum sum;
    fill_fragment(sum, threadIdx.x);
    store_matrix_sync(out, sum, 16, mem_col_major); // error: race
}

__global__ void waits_for_too_few(const float *in, float *out) {
    __shared__ float tiles[2][32];
    for (int stage = 0; stage < 2; stage++) {
        __pipeline_memcpy_async(&tiles[stage][threadIdx.x], in, 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    out[threadIdx.x] = tiles[0][threadIdx.x];
    out[threadIdx.x] += tiles[1][threadIdx.x]; // error: race its own asynchronous copy
}

__global__ void barrier_before_the_wait(const float *in, float *out) {
    __shared__ float tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], in, 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[63 - threadIdx.x]; // error: race
}

__global__ void writes_after_arriving(float *out) {
    __shared__ float box[32];
    if (threadIdx.x < 32) {
        box[threadIdx.x] = 0;
        asm volatile("bar.arrive 1, 64;");
        box[threadIdx.x] = 1;
    } else {
        asm volatile("bar.sync 1, 64;");
        out[threadIdx.x] = box[threadIdx.x - 32]; // error: race
    }
}

__global__ void __cluster_dims__(2, 1, 1) only_a_block_barrier(float *out) {
    __shared__ float box;
    auto cluster = cooperative_groups::this_cluster();
    box = 0;
    cluster.sync();
    box = 1;
    __syncthreads();
    out[blockIdx.x] = *cluster.map_shared_rank(&box, 1 - blockIdx.x); // error: race
    cluster.sync();
}

__global__ void blur_in_place(cudaTextureObject_t texture, float *image) {
    image[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x + 1); // error: race
}

__global__ void misuse_the_heap() {
    int *cells = new int[4], *others = (int *)malloc(16);
    cells[4] = 1; // error: out-of-bounds past the end
    if (others[0]) printf("set\n"); // error: uninitialized
    free(others);
    free(others); // error: use-after-free freed already
}

__global__ void set(float *out, float value) { *out = value; } // error: race
__global__ void nothing(float *) {}

__global__ void careless_parent(float *out) {
    float mine;
    set<<<1, 1>>>(out, blockIdx.x);
    nothing<<<1, 1>>>(&mine); // error: out-of-bounds local or shared memory
    nothing<<<0, 1>>>(out);   // error: api-error
}

__global__ void __cluster_dims__(2, 1, 1) ends_too_soon(float *out) {
    __shared__ float box;
    auto cluster = cooperative_groups::this_cluster();
    box = 1;
    cluster.sync();
    out[blockIdx.x] = *cluster.map_shared_rank(&box, 1 - blockIdx.x); // error: use-after-free has ended
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1024);
    cudaMalloc(&out, 1024);
    cudaMemset(in, 0, 1024);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in, cudaCreateChannelDesc<float>(), 1024};
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    half_a_warp<<<1, 32>>>(out);
    never_filled<<<1, 32>>>((half *)in);
    two_warps_one_tile<<<1, 64>>>(out);
    waits_for_too_few<<<1, 32>>>(in, out);
    barrier_before_the_wait<<<1, 64>>>(in, out);
    writes_after_arriving<<<1, 64>>>(out);
    only_a_block_barrier<<<2, 1>>>(out);
    blur_in_place<<<1, 64>>>(texture, in);
    misuse_the_heap<<<1, 1>>>();
    careless_parent<<<2, 1>>>(out);
    ends_too_soon<<<2, 1>>>(out);
    return cudaDeviceSynchronize() == cudaSuccess;
}
