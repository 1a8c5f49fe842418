// verdict: FAILED [host-compute]
#include <Kokkos_Core.hpp>

void keep_positive(Kokkos::View<const int *> in, Kokkos::View<int *> out) {
    Kokkos::parallel_for(in.extent(0), KOKKOS_LAMBDA(int i) { out(i) = in(i); });
    auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
    size_t kept = 0;
    for (size_t i = 0; i < out.extent(0); i++)
        if (values(i) > 0) values(kept++) = values(i);
    while (kept < out.extent(0)) values(kept++) = 0;
    Kokkos::deep_copy(out, values);
}
