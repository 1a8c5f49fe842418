// What the Kokkos and RAJA subsets must not pass over in silence.
#include <Kokkos_Core.hpp>
#include <RAJA/RAJA.hpp>

struct Largest {
    struct Doubled {};
    KOKKOS_FUNCTION void operator()(int i, int &best) const { best = i > best ? i : best; }
    KOKKOS_FUNCTION void join(int &a, const int &b) const { a = b > a ? b : a; }
    KOKKOS_FUNCTION void join(Doubled, int &a, const int &b) const { a += b; }
    KOKKOS_FUNCTION void final(int &best) const { best = -best; }
};

struct OnHost {
    using execution_space = Kokkos::Serial;
    int *count;
    void operator()(int) const { ++*count; }
};

int main() {
    Kokkos::ScopeGuard guard;
    int best = 0, count = 0, assigned = 0;
    Kokkos::parallel_reduce(1000, Largest(), best);
    Kokkos::parallel_for(7, OnHost{&count});
    Kokkos::parallel_reduce(1024, KOKKOS_LAMBDA(int, int &sum) { sum = 1; }, assigned);
    printf("%d %d %d\n", best, count, assigned); // output: -999 7 512

    Kokkos::View<int ***, Kokkos::LayoutRight> cube("cube", 2, 3, 4), alias = cube;
    Kokkos::parallel_for(24, KOKKOS_LAMBDA(int i) { cube.data()[i] = i; });
    auto slice = Kokkos::subview(cube, 1, Kokkos::ALL, Kokkos::ALL);
    auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), slice);
    Kokkos::resize(cube, 2, 3, 4);
    printf("%d %d\n", mirror(2, 1), cube.data() == alias.data()); // output: 21 1

    Kokkos::View<int, Kokkos::SharedSpace> shared("shared");
    Kokkos::parallel_reduce(600, Largest(), shared); // error: unsynchronized-host-access
    best = shared();                                 // error: unsynchronized-host-access
    Kokkos::fence();
    printf("%d\n", shared()); // output: -599

    Kokkos::deep_copy(Kokkos::Cuda(), shared, 4); // error: unsynchronized-host-access
    count = shared();                             // error: unsynchronized-host-access
    Kokkos::fence();

    double *cells;
    cudaMallocManaged(&cells, 2 * sizeof *cells);
    cells[0] = cells[1] = 9;
    RAJA::forall<RAJA::cuda_exec<32>>(RAJA::RangeSegment(2, 40), [=] RAJA_DEVICE(int i) {
        RAJA::atomicMin<RAJA::cuda_atomic>(cells, i * 0.25);
        RAJA::atomicAdd<RAJA::seq_atomic>(cells + 1, 1.0); // error: race
    });
    printf("%g %d\n", cells[0], (int)RAJA::Layout<3>(2, 0, 5)(1, 7, 3)); // output: 0.5 8
#if defined(RAJA_ENABLE_CUDA) == defined(RAJA_ENABLE_HIP)
#error "a build of RAJA has one back end"
#endif
}
