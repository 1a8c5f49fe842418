// The math library: CUDA's additions at their special points, and C's functions against the host's.
#include <cmath>
#include <cstdio>

// clang-format off
#define SHARED_WITH_HOST(X) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(atanh) X(exp) \
    X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(cbrt) X(erf) X(erfc) X(tgamma) X(lgamma)
// clang-format on

__host__ __device__ double weighted_sum(double x) {
    double sum = 0, weight = 0;
#define ADD(name) sum += ++weight * (name(x) + name##f(x) + std::name((float)x));
    SHARED_WITH_HOST(ADD)
    return sum + pow(x, 3) + std::pow((float)x, 1.5f) + atan2f(x, -2) + 7 * hypot(x, 3.0) +
           exp10(x);
}

__global__ void special(double one, double *sum) {
    double infinity = one / 0;
    printf("%g %g %g %g\n", erfinv(one), erfcinv(2 * one), normcdfinv(0 * one), rsqrt(-0.0 * one));
    // output: inf -inf -inf -inf
    printf("%g %g %g %g\n", sinpi(-3 * one), cospif(1.5f), rhypot(infinity, NAN),
           __fdividef(1e38f, 1e38f));
    // output: -0 0 0 0
    printf("%g %g %g %g\n", normcdfinv(0.975), normcdff(-1), erfcx(10.0), rcbrt(-8.0));
    // output: 1.95996 0.158655 0.056141 -0.5
    printf("%g %g %g %g\n", cyl_bessel_i0(one), cyl_bessel_i1f(-1), jn(2, one),
           norm4df(1, 2, 2, 4));
    // output: 1.26607 -0.565159 0.114903 5
    *sum = weighted_sum(0.3 * one);
}

int main() {
    double *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    special<<<1, 1>>>(1, sum);
    cudaDeviceSynchronize();
    printf("%d\n", fabs(*sum - weighted_sum(0.3)) < 1e-4); // output: 1
}
