void solve(const int *in, int *out, int n) {
    Kokkos::ScopeGuard kokkos;
    keep_positive(Kokkos::View<const int *>(in, n), Kokkos::View<int *>(out, n));
    Kokkos::fence();
}
