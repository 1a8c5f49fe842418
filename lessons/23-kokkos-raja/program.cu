// Adds two vectors with Kokkos, and sums the result. This source names no kernel and no launch.
#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char **argv) {
    Kokkos::ScopeGuard kokkos(argc, argv);
    constexpr int n = 10;
    Kokkos::View<int *> a("a", n), b("b", n), c("c", n);

    auto host_a = Kokkos::create_mirror_view(a);
    auto host_b = Kokkos::create_mirror_view(b);
    for (int i = 0; i < n; i++) {
        host_a(i) = i;
        host_b(i) = 10 * i;
    }
    Kokkos::deep_copy(a, host_a);
    Kokkos::deep_copy(b, host_b);

    auto add = KOKKOS_LAMBDA(int i) { c(i) = a(i) + b(i); };
    Kokkos::parallel_for("add", n, add);

    int total = 0;
    auto gather = KOKKOS_LAMBDA(int i, int &sum) { sum += c(i); };
    Kokkos::parallel_reduce("total", n, gather, total);

    auto host_c = Kokkos::create_mirror_view(c);
    Kokkos::deep_copy(host_c, c);
    printf("c:");
    for (int i = 0; i < n; i++) printf(" %d", host_c(i));
    printf("\ntotal: %d\n", total);
    return 0;
}
