// A mistake in a body is reported at its own line, not inside the library.
#include <Kokkos_Core.hpp>

int main() {
    Kokkos::ScopeGuard guard;
    Kokkos::View<int *> a("a", 8);
    Kokkos::parallel_for(
        7, KOKKOS_LAMBDA(int i) {
            a(i + 1) = a(i) + i; // error: race a.pointer[
        });
    Kokkos::fence();
    return a(0); // error: device-pointer
}
