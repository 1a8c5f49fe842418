// Tensor cores, barriers, clusters, the heap, textures and launches from kernels.
#include "cases.cuh"

#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;

__global__ void square_ones(float *out) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(a, 1), wmma::fill_fragment(b, 1), wmma::fill_fragment(sum, 0);
    wmma::mma_sync(sum, a, b, sum);
    if (CURED && threadIdx.x == 0) *out = sum.x[0];
}
CASE(part_of_a_warp, "a multiple of 32 threads") {
    float *out = zeros<float>(1);
    square_ones<<<1, CURED ? 32 : 16>>>(out);
    return waited() && *out == 16;
}

__global__ void fetch(const int *in, int *out) {
    __shared__ int cell;
    __pipeline_memcpy_async(&cell, in, sizeof cell);
    __pipeline_commit();
    if (CURED) __pipeline_wait_prior(0);
    *out = cell;
}
CASE(copy_in_flight, "commit the copy and wait for it") {
    int *cells = zeros(2);
    cells[0] = 7;
    fetch<<<1, 1>>>(cells, cells + 1);
    return waited() && (!CURED || cells[1] == 7);
}

__global__ void copy_within_global(int *cells) {
    __shared__ int cell;
    __pipeline_memcpy_async(CURED ? &cell : cells + 1, cells, sizeof cell);
    __pipeline_commit();
    __pipeline_wait_prior(0);
}
CASE(copy_spaces, "from global memory to shared memory") {
    copy_within_global<<<1, 1>>>(zeros(2));
    return waited();
}

__global__ void meet(int number, int first_count, int second_count) {
    asm volatile("bar.sync %0, %1;" ::"r"(number),
                 "r"(threadIdx.x < 32 ? first_count : second_count));
}
static bool meets(int number, int first_count, int second_count) {
    meet<<<1, 64>>>(number, first_count, second_count);
    return waited();
}
CASE(barrier_number, "the barriers 0 to 15") { return meets(CURED ? 15 : 16, 64, 64); }
CASE(barrier_threads, "a multiple of 32") { return CURED ? meets(1, 64, 64) : meets(1, 50, 50); }
CASE(barrier_counts, "must count all the threads") { return meets(1, 64, CURED ? 64 : 96); }

enum Slip { NOT_SHARED, NOT_INITIALISED };
__global__ void arrive(Slip slip, __mbarrier_t *global) {
    __shared__ __mbarrier_t shared;
    __mbarrier_t *barrier = slip == NOT_SHARED && !CURED ? global : &shared;
    if (threadIdx.x == 0 && (slip != NOT_INITIALISED || CURED))
        __mbarrier_init(barrier, blockDim.x);
    __syncthreads();
    __mbarrier_arrive(barrier);
}
static bool arrives(Slip slip) {
    arrive<<<1, 2>>>(slip, zeros<__mbarrier_t>(1));
    return waited();
}
CASE(barrier_space, "declare the barrier __shared__") { return arrives(NOT_SHARED); }
CASE(barrier_unset, "init(&barrier, count)") { return arrives(NOT_INITIALISED); }

__global__ void __cluster_dims__(2) tell(int *out, int rank, bool waits_first, bool waits_last) {
    __shared__ int letter;
    cg::cluster_group cluster = cg::this_cluster();
    if (waits_first) cluster.sync();
    if (cluster.block_rank() != rank % 2) *cluster.map_shared_rank(&letter, rank) = 5;
    if (!waits_last) return;
    cluster.sync();
    if (cluster.block_rank() == rank) *out = letter;
}
static bool tells(int rank, bool waits_first, bool waits_last) {
    int *out = zeros(1);
    tell<<<2, 1>>>(out, rank, waits_first, waits_last);
    return waited() && *out == 5;
}
CASE(cluster_rank, "a rank counts within the cluster") { return tells(CURED ? 1 : 3, true, true); }
CASE(block_not_started, "before the first use") { return tells(1, CURED, true); }
CASE(block_ended, "after the last use") { return tells(1, true, CURED); }

__global__ void use_heap(int frees, int shift) {
    char *bytes = (char *)malloc(64);
    for (int i = 0; i < frees; i++) free(bytes + shift);
}
CASE(double_free, "exactly one thread free") {
    use_heap<<<1, 1>>>(CURED ? 1 : 2, 0);
    return waited();
}
CASE(bad_free, "the very pointer that malloc returned") {
    use_heap<<<1, 1>>>(1, CURED ? 0 : 16);
    return waited();
}

__global__ void child(int *cell) { *cell = 1; }
__global__ void parent(int *cell, int threads, bool passes_local) {
    int local;
    child<<<1, threads>>>(passes_local ? &local : cell);
}
static bool has_child(int threads, bool passes_local) {
    int *cell = zeros(1);
    parent<<<1, 1>>>(cell, threads, passes_local);
    return waited() && *cell;
}
CASE(failed_child, "within 1024 threads") { return has_child(CURED ? 1 : 2000, false); }
CASE(private_argument, "can reach only global memory") { return has_child(1, !CURED); }

static cudaResourceDesc four_cells() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 4, 1, cudaArraySurfaceLoadStore);
    return resource;
}
__global__ void draw(cudaSurfaceObject_t surface, int x) { surf2Dwrite(1, surface, x, 0); }
static bool draws(int x, bool is_created, bool is_destroyed) {
    cudaResourceDesc resource = four_cells();
    cudaSurfaceObject_t surface = 0;
    if (is_created) cudaCreateSurfaceObject(&surface, &resource);
    if (is_destroyed) cudaDestroySurfaceObject(surface);
    draw<<<1, 1>>>(surface, x);
    return waited();
}
CASE(no_surface, "gets the right handle") { return draws(0, CURED, false); }
CASE(destroyed_surface, "after the last kernel that uses it") { return draws(0, true, !CURED); }
CASE(outside_surface, "guard the access") { return draws(CURED ? 12 : 16, true, false); }
CASE(surface_in_elements, "x * sizeof(element)") { return draws(CURED ? 4 : 1, true, false); }
