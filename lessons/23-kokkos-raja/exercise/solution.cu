#include <Kokkos_Core.hpp>

void keep_positive(Kokkos::View<const int *> in, Kokkos::View<int *> out) {
    auto place = KOKKOS_LAMBDA(int i, int &before, bool is_final) {
        if (in(i) <= 0) return;
        if (is_final) out(before) = in(i);
        before += 1;
    };
    Kokkos::parallel_scan("keep", in.extent(0), place);
}
