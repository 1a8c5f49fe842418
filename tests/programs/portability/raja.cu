// schedules: all
#include <RAJA/RAJA.hpp>

int main() {
    const int n = 300;
    int *a, *bins;
    cudaErrchk(cudaMallocManaged(&a, n * sizeof(int)));
    cudaErrchk(cudaMallocManaged(&bins, 2 * sizeof(int)));
    RAJA::forall<RAJA::loop_exec>(0, 2, [=](int i) { bins[i] = 0; });
    RAJA::forall<RAJA::hip_exec_async<64>>(0, n, [=] RAJA_DEVICE(int i) { a[i] = (i + 5) % 100; });

    RAJA::ReduceSum<RAJA::cuda_reduce, long> sum(1000);
    RAJA::ReduceSum<RAJA::cuda_reduce, long> count(0);
    RAJA::ReduceMax<RAJA::cuda_reduce, int> high(-1);
    RAJA::ReduceMinLoc<RAJA::hip_reduce, int> low(1000, -1);
    RAJA::forall<RAJA::cuda_exec<96>>(RAJA::RangeSegment(0, n), [=] RAJA_DEVICE(int i) {
        sum += a[i];
        if (a[i] < 10) count += 1;
        high.max(a[i]);
        low.minloc(a[i], i);
        RAJA::atomicAdd<RAJA::cuda_atomic>(&bins[a[i] < 30], 1);
    });
    printf("%ld %ld %d, %d at %td, %d %d\n", sum.get(), (long)count, high.get(), low.get(),
           low.getLoc(), bins[0], bins[1]);
    // output: 15850 30 99, 0 at 95, 210 90

    RAJA::View<int, RAJA::Layout<2>> matrix(a, 30, 10);
    RAJA::ReduceSum<RAJA::seq_reduce, int> diagonal(0);
    RAJA::forall<RAJA::seq_exec>(RAJA::TypedRangeStrideSegment<int>(9, -1, -3),
                                 [=](int i) { diagonal += matrix(i, i); });
    sum.reset(7);
    RAJA::forall<RAJA::cuda_exec<32>>(RAJA::RangeSegment(5, 5), [=] RAJA_DEVICE(int) { sum += 1; });
    printf("%d %ld\n", diagonal.get(), sum.get());
    // output: 118 7
}
