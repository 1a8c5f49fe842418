// The real Thrust, CUB and libcu++. What goes wrong in a library's kernel shows at the user's call.
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>
#include <cuda/std/functional>
#include <thrust/device_ptr.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>

constexpr int COUNT = 5000, THREADS = 64;

__global__ void sum_reversed(int *cells) {
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ Reduce::TempStorage storage;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int tile[THREADS];
    if (threadIdx.x == 0) init(&barrier, THREADS);
    __syncthreads();
    tile[threadIdx.x] = cuda::std::identity()(cells[threadIdx.x]);
    barrier.arrive_and_wait();
    int sum = Reduce(storage).Sum(tile[THREADS - 1 - threadIdx.x]);
    if (threadIdx.x == 0) printf("%d %d\n", cells[COUNT - 1], sum); // output: 12497500 43680
}

// A value this wide makes the scan read, and then drop, unset states before its first tile.
struct Range {
    double low, high;
};

void scan_ranges() {
    Range *ranges;
    cudaMalloc(&ranges, COUNT * sizeof(Range));
    cudaMemset(ranges, 0, COUNT * sizeof(Range));
    thrust::device_ptr<Range> first(ranges);
    thrust::inclusive_scan(first, first + COUNT, first, [] __host__ __device__(Range a, Range b) {
        return a.high > b.high ? a : b;
    });
    cudaFree(ranges);
}

int main() {
    scan_ranges();
    int *cells;
    cudaMalloc(&cells, COUNT * sizeof(int)); // error: out-of-bounds
    thrust::device_ptr<int> first(cells);
    thrust::counting_iterator<int> zero(0);
    thrust::inclusive_scan(zero, zero + COUNT, first);
    sum_reversed<<<1, THREADS>>>(cells);
    thrust::for_each(zero, zero + 9, [=] __device__(int i) { cells[0] += i; }); // error: race reads cells[0]
    thrust::inclusive_scan(zero, zero + COUNT, first + 1); // error: out-of-bounds
}
