// libcu++'s barrier and pipelines. Each reuses a tile, which is a race unless it orders the rounds.
// schedules: all
// output: 24384 24384 24384
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
namespace cg = cooperative_groups;

enum { THREADS = 64, ROUNDS = 6, STAGES = 2 };

__global__ void with_barrier(const int *in, int *sum) {
    __shared__ int tile[THREADS];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (int round = 0; round < ROUNDS; round++) {
        cuda::memcpy_async(block, tile, in + round * THREADS, sizeof tile, barrier);
        barrier.arrive_and_wait();
        atomicAdd(sum, tile[THREADS - 1 - threadIdx.x]);
        barrier.wait(barrier.arrive());
    }
}

__global__ void all_do_both(const int *in, int *sum) {
    __shared__ int tiles[STAGES][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    cg::thread_block block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < ROUNDS; used++) {
        for (; fetched < ROUNDS && fetched < used + STAGES; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % STAGES], in + fetched * THREADS,
                               sizeof tiles[0], pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        atomicAdd(sum, tiles[used % STAGES][THREADS - 1 - threadIdx.x]);
        pipe.consumer_release();
    }
}

__global__ void two_roles(const int *in, int *sum) {
    __shared__ int tiles[STAGES][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    bool produces = threadIdx.x < THREADS;
    int t = threadIdx.x % THREADS;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state,
                                    produces ? cuda::pipeline_role::producer
                                             : cuda::pipeline_role::consumer);
    for (int round = 0; round < ROUNDS; round++) {
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[round % STAGES][t], &in[round * THREADS + t], sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            atomicAdd(sum, tiles[round % STAGES][THREADS - 1 - t]);
            pipe.consumer_release();
        }
    }
}

int main() {
    int *in, *sums;
    cudaMallocManaged(&in, ROUNDS * THREADS * sizeof(int));
    cudaMallocManaged(&sums, 3 * sizeof(int));
    for (int i = 0; i < ROUNDS * THREADS; i++) in[i] = i % 128;
    sums[0] = sums[1] = sums[2] = 0;
    with_barrier<<<1, THREADS>>>(in, sums);
    all_do_both<<<1, THREADS>>>(in, sums + 1);
    two_roles<<<1, 2 * THREADS>>>(in, sums + 2);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", sums[0], sums[1], sums[2]);
}
