// Also built against the real Kokkos, which must print the same: see tests/system/kokkos.c.
// schedules: all
#include <Kokkos_Core.hpp>
#include <cstdio>

using Kokkos::ALL;
using Kokkos::View;
#if KOKKOS_VERSION == 30401 // Debian 12's has not made its atomic loads and stores public yet
namespace Atomics = Kokkos::Impl;
#else
namespace Atomics = Kokkos;
#endif

static void vectors(int n) {
    View<int *> a("a", n), b("b", n);
    View<const int *> constant = a;
    auto host = Kokkos::create_mirror_view(a);
    for (int i = 0; i < n; i++) host(i) = (i * 37 + 11) % 101;
    Kokkos::deep_copy(a, host);
    Kokkos::parallel_for("twice", n, KOKKOS_LAMBDA(int i) { b(i) += 2 * constant[i]; });
    long sum = -1;
    Kokkos::parallel_reduce("sum", n, KOKKOS_LAMBDA(int i, long &part) { part += b(i); }, sum);
    printf("%s of %d: sum %ld\n", b.label().c_str(), b.extent_int(0), sum);

    long total = -1;
    Kokkos::parallel_scan(
        n,
        KOKKOS_LAMBDA(int i, long &before, bool final) {
            if (final) b(i) = before;
            before += a(i);
        },
        total);
    Kokkos::parallel_scan(
        "inclusive", Kokkos::RangePolicy<>(0, n),
        KOKKOS_LAMBDA(const int i, int &sum, const bool final) {
            sum += a(i);
            if (final) a(i) = sum;
        });
    auto before = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), b);
    Kokkos::deep_copy(host, a);
    printf("total %ld\n", total);
    for (int i = 0; i < n; i += 256) printf("scan %d: %d %d\n", i, before(i), host(i));
}

struct Largest {
    using value_type = int;
    KOKKOS_INLINE_FUNCTION void operator()(int i, int &best) const {
        best = -i - 5 > best ? -i - 5 : best;
    }
    KOKKOS_INLINE_FUNCTION void init(int &best) const { best = -1000; }
    KOKKOS_INLINE_FUNCTION void join(volatile int &best, const volatile int &other) const {
        if (other > best) best = other;
    }
};

struct Tagged {
    struct Set {};
    struct Square {};
    View<int *> values;
    KOKKOS_INLINE_FUNCTION void operator()(Set, int i) const { values(i) = i; }
    KOKKOS_INLINE_FUNCTION void operator()(Square, int i, int &sum) const {
        sum += values(i) * values(i);
    }
};

static void reducers() {
    Kokkos::RangePolicy<> range(3, 300);
    double low, high;
    Kokkos::parallel_reduce(
        range, KOKKOS_LAMBDA(int i, double &x) { x = fmin(x, (i - 99.5) * (i - 99.5)); },
        Kokkos::Min<double>(low));
    Kokkos::parallel_reduce(
        range, KOKKOS_LAMBDA(int i, double &x) { x = fmax(x, -1.0 * i); },
        Kokkos::Max<double>(high));
    using Least = Kokkos::MinLoc<int, int>;
    Least::value_type least;
    Kokkos::parallel_reduce(
        range,
        KOKKOS_LAMBDA(int i, Least::value_type &x) {
            if (i * 7 % 290 < x.val) x.val = i * 7 % 290, x.loc = i;
        },
        Least(least));
    View<long> product("product");
    Kokkos::parallel_reduce(
        10, KOKKOS_LAMBDA(int i, long &x) { x *= i + 1; },
        Kokkos::Prod<long, View<long>::memory_space>(product));
    long factorial;
    Kokkos::deep_copy(factorial, product);
    int largest, squares;
    Kokkos::parallel_reduce(range, Largest(), largest);
    Tagged tagged{View<int *>("values", 10)};
    Kokkos::parallel_for(Kokkos::RangePolicy<Tagged::Set>(0, 10), tagged);
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Tagged::Square>(0, 10), tagged, squares);
    printf("%g %g, %d at %d, %ld, %d, %d\n", low, high, least.val, least.loc, factorial, largest,
           squares);
}

static void matrices() {
    View<int **[2]> cube("cube", 3, 4);
    Kokkos::deep_copy(cube, 7);
    Kokkos::parallel_for(
        Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 1, 0}, {3, 4, 2}),
        KOKKOS_LAMBDA(int i, int j, int k) { cube(i, j, k) = 100 * i + 10 * j + k; });
    auto face = Kokkos::subview(cube, ALL, Kokkos::make_pair(0, 3), 1);
    View<int **, Kokkos::LayoutRight> rows("rows", 3, 3);
    Kokkos::deep_copy(rows, face);
    decltype(rows)::HostMirror host = Kokkos::create_mirror(rows);
    Kokkos::deep_copy(host, rows);
    for (size_t i = 0; i < host.size(); i++) printf("%d ", host.data()[i]);
    int sum, on_host;
    Kokkos::parallel_reduce(
        Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {3, 3}),
        KOKKOS_LAMBDA(int i, int j, int &part) { part += face(i, j) * j; }, sum);
    Kokkos::parallel_reduce(
        Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 3),
        [=](int i, int &part) { part += host(i, i); }, on_host);
    printf("| %d %d, rank %d, %d owners\n", sum, on_host, (int)cube.rank, cube.use_count());
}

static void atomics() {
    View<double[3]> bins("bins");
    Kokkos::parallel_for(
        100, KOKKOS_LAMBDA(int i) {
            Kokkos::atomic_add(&bins(i % 2), 0.5 * i);
            Kokkos::atomic_fetch_max(&bins(2), 1.0 * (i * 13 % 50));
        });
    auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), bins);
    printf("%g %g %g\n", host(0), host(1), host(2));
}

static void resized() {
    View<int **> table("table", 2, 3);
    Kokkos::deep_copy(table, 4);
    Kokkos::resize(table, 3, 2);
    int sum, least, zeros;
    Kokkos::parallel_reduce(
        "three results", Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Static>>(0, 6),
        KOKKOS_LAMBDA(int i, int &part, int &low, int &count) {
            Kokkos::Array<int, 2> at{i / 2, i % 2};
            int cell = table(at[0], at[1]);
            part += cell;
            if (cell + i < low) low = cell + i;
            count += cell == 0;
        },
        sum, Kokkos::Min<int>(least), zeros);
    Kokkos::realloc(table, 1, 5);
    int *raw = (int *)Kokkos::kokkos_malloc<>(sizeof(int)), stored;
    Kokkos::parallel_for(1, KOKKOS_LAMBDA(int) { Atomics::atomic_store(raw, 9); });
    Kokkos::parallel_reduce(
        1, KOKKOS_LAMBDA(int, int &part) { part += Atomics::atomic_load(raw); }, stored);
    Kokkos::kokkos_free<>(raw);
    printf("%d %d %d, %d %d\n", sum, least, zeros, (int)table.size(), stored);
}

int main(int argc, char **argv) {
    Kokkos::ScopeGuard guard(argc, argv);
    vectors(0);
    vectors(600);
    reducers();
    matrices();
    atomics();
    resized();
}
