// run: -- 0
// run: -- 1
// status: 134
// stderr: before Kokkos::initialize(); call that first
#include <Kokkos_Core.hpp>

int main(int, char **argv) {
    if (*argv[1] == '0') Kokkos::View<int *> early("early", 4);
    Kokkos::parallel_for(4, KOKKOS_LAMBDA(int i) { printf("%d\n", i); });
}
