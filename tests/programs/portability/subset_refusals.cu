// What the Kokkos and RAJA subsets lack, and what the real Kokkos refuses, does not compile.
// stderr: `warpstep with`
#include <Kokkos_Core.hpp>
#include <RAJA/RAJA.hpp>

int main() {
    Kokkos::View<int **, Kokkos::LayoutLeft> left("left", 2);   // refused: an extent for each *
    Kokkos::View<int **, Kokkos::LayoutRight> right = left; // refused: differ in layout
    Kokkos::View<int *, Kokkos::MemoryTraits<Kokkos::Atomic>> counts; // refused: not supported
    using Team = Kokkos::TeamPolicy<>; // refused: TeamPolicy
}
