#include <Kokkos_Core.hpp>

void keep_positive(Kokkos::View<const int *> in, Kokkos::View<int *> out) {
    // TODO: this leaves gaps. Move each kept value to its place.
    auto place = KOKKOS_LAMBDA(int i) {
        if (in(i) > 0) out(i) = in(i);
    };
    Kokkos::parallel_for("keep", in.extent(0), place);
}
