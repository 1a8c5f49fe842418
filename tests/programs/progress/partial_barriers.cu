// Barriers for less or more than a block, and the copies that they wait for. Each kernel passes
// data in a way that is a race unless its barrier orders it.
// schedules: all
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

enum { THREADS = 128, BLOCKS = 4, ROUNDS = 3, N = THREADS * BLOCKS };

__device__ unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }
__device__ int *result(int *out) { return out + (blockIdx.y * gridDim.x + blockIdx.x) * THREADS + threadIdx.x; }

// Warp 0 feeds warp 1, while the other two count a predicate among themselves.
__global__ void named(const int *in, int *out) {
    __shared__ int box[32];
    int t = threadIdx.x, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (t < 32) {
            if (round) asm volatile("bar.sync 2, 64;" ::: "memory");
            box[t] = in[round * 32 + t];
            asm volatile("bar.arrive 1, 64;" ::: "memory");
        } else if (t < 64) {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            sum += box[63 - t];
            if (round + 1 < ROUNDS) asm volatile("bar.arrive 2, 64;" ::: "memory");
        } else {
            int count;
            asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 40; bar.red.popc.u32 %0, 3, 64, p; }"
                         : "=r"(count) : "r"(in[round + t]) : "memory");
            sum += count;
        }
    }
    *result(out) = sum;
}

__global__ void wide_tiles(const int *in, int *out) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int value = in[blockIdx.x * THREADS + threadIdx.x];
    int total = cg::reduce(tile, value, cg::plus<int>()), before = cg::exclusive_scan(tile, value);
    int votes = tile.any(value == 7) + 2 * tile.all(value != 11);
    *result(out) = total + 3 * before + 5 * tile.shfl(value, 40) + votes + tile.meta_group_rank();
}

// The last four bytes of each copy are zeros. A thread waits for one group and leaves another.
__global__ void groups_of_copies(const int *in, int *out) {
    __shared__ int4 tiles[2][THREADS];
    int t = threadIdx.x;
    for (int stage = 0; stage < 2; stage++) {
        __pipeline_memcpy_async(&tiles[stage][t], in + 4 * ((t + stage) % THREADS), 16, 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    int4 other = tiles[0][THREADS - 1 - t];
    __pipeline_wait_prior(0);
    *result(out) = other.x + other.z + other.w + tiles[1][t].y;
}

__global__ void group_copy(const int *in, int *out) {
    __shared__ int tile[THREADS + 3];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in + blockIdx.x, sizeof tile);
    cg::wait(block);
    *result(out) = tile[threadIdx.x + 3] - tile[0];
}

__global__ void tied_copies(const int *in, int *out) {
    __shared__ int tiles[ROUNDS][THREADS];
    __shared__ __mbarrier_t barrier;
    int t = threadIdx.x, sum = 0;
    if (t == 0) __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    for (int round = 0; round < ROUNDS; round++) {
        __pipeline_memcpy_async(&tiles[round][t], &in[round * THREADS + t], sizeof(int));
        __pipeline_arrive_on(&barrier);
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        while (!__mbarrier_test_wait(&barrier, token)) continue;
        sum += tiles[round][THREADS - 1 - t];
    }
    *result(out) = sum;
}

// One thread brings the tile in and sends it out. One lane of each warp waits for its neighbours.
__global__ void bulk_copies(const int *in, int *out) {
    __shared__ __align__(16) int tile[THREADS];
    __shared__ __mbarrier_t full;
    if (threadIdx.x == 0) __mbarrier_init(&full, 1);
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0)
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%2], %3;"
                     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %3, [%2];"
                     :: "r"(shared_address(tile)), "l"(in + 4 * blockIdx.x), "r"(shared_address(&full)), "n"(THREADS * 4)
                     : "memory");
    if (threadIdx.x % 32 == 5)
        asm volatile("{ .reg .pred done; AGAIN: mbarrier.try_wait.parity.shared.b64 done, [%0], 0; @!done bra AGAIN; }"
                     :: "r"(shared_address(&full)) : "memory");
    __syncwarp();
    tile[threadIdx.x] += threadIdx.x;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                     "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
                     :: "l"(result(out)), "r"(shared_address(tile)), "n"(THREADS * 4) : "memory");
}

__device__ void pass_round(const int *in, int *out) {
    __shared__ int mine[THREADS], given[THREADS];
    cg::cluster_group cluster = cg::this_cluster();
    int t = threadIdx.x, next = (cluster.block_rank() + 1) % cluster.num_blocks(), read;
    mine[t] = in[cg::this_grid().thread_rank()];
    cluster.sync();
    cluster.map_shared_rank(given, next)[t] = mine[THREADS - 1 - t];
    asm volatile("{ .reg .u32 there; mapa.shared::cluster.u32 there, %1, %2; ld.shared::cluster.u32 %0, [there]; }"
                 : "=r"(read) : "r"(shared_address(&mine[t])), "r"(next) : "memory");
    auto token = cluster.barrier_arrive();
    int place = cluster.query_shared_rank(cluster.map_shared_rank(mine, next)) + 10 * cg::this_grid().cluster_rank();
    cluster.barrier_wait(static_cast<decltype(token) &&>(token));
    *result(out) = given[t] + 3 * read + place;
}

__global__ void __cluster_dims__(2, 1, 1) fixed_clusters(const int *in, int *out) { pass_round(in, out); }
__global__ void any_clusters(const int *in, int *out) { pass_round(in, out); }

int *in, *out;

void report(const char *name) {
    cudaError_t launched = cudaGetLastError(), ran = cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int i = 0; i < N; i++) digest = digest * 31 + out[i], out[i] = 0;
    printf("%s: %s, %u\n", name, cudaGetErrorName(launched ? launched : ran), digest);
}

void launch_in_clusters(const char *name, dim3 grid, dim3 size) {
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {size.x, size.y, size.z};
    cudaLaunchConfig_t config = {grid, THREADS, 0, nullptr, &attribute, 1};
    cudaLaunchKernelEx(&config, any_clusters, in, out);
    report(name);
}

#define RUN(kernel) kernel<<<BLOCKS, THREADS>>>(in, out), report(#kernel)

int main() {
    cudaMallocManaged(&in, N * sizeof(int));
    cudaMallocManaged(&out, N * sizeof(int));
    for (int i = 0; i < N; i++) in[i] = i * 37 % 101, out[i] = 0;
    RUN(named), RUN(wide_tiles), RUN(groups_of_copies), RUN(group_copy), RUN(tied_copies);
    RUN(bulk_copies), RUN(fixed_clusters), RUN(any_clusters);
    launch_in_clusters("four in a row", 4, 4);
    launch_in_clusters("two columns", {2, 2}, {1, 2});
    launch_in_clusters("a part of one", 4, 3);
    launch_in_clusters("too large", 16, 16);
}
