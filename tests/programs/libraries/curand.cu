// cuRAND's streams, in kernels and from the host API. curand.out is what an H200 printed.
#include <cstdio>
#include <cstring>
#include <curand_kernel.h>
#include <vector>

constexpr int THREADS = 96, EXACT = 8, INEXACT = 6;

template <class State>
__global__ void draw(unsigned long long seed, unsigned long long stride, double *exact,
                     double *inexact) {
    int t = threadIdx.x;
    exact += t * EXACT, inexact += t * INEXACT;
    State state;
    curand_init(seed, t * stride, (THREADS - t) % 7 * stride, &state);
    exact[0] = curand(&state);
    exact[1] = curand_uniform(&state);
    exact[2] = curand_uniform_double(&state);
    skipahead(1000003ull * t, &state);
    exact[3] = curand(&state);
    skipahead_sequence(t % 5, &state);
    exact[4] = curand(&state);
    inexact[0] = curand_normal(&state);
    exact[5] = curand(&state);
    inexact[1] = curand_log_normal(&state, 0.5f, 0.25f);
    inexact[2] = curand_normal_double(&state);
    inexact[3] = curand_normal2(&state).y;
    inexact[4] = curand_log_normal_double(&state, 1, 0.5);
    exact[6] = curand(&state);
    inexact[5] = exact[7] = 0;
    if constexpr (sizeof(State) == sizeof(curandStatePhilox4_32_10_t)) {
        exact[7] = curand4(&state).z;
        exact[7] += curand_uniform4(&state).w;
        exact[7] += curand_uniform2_double(&state).y;
        inexact[5] = curand_normal4(&state).z;
    }
}

template <class T> static std::vector<T> fetch(const void *device, size_t count) {
    std::vector<T> host(count);
    cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDefault);
    return host;
}

template <class T> static unsigned digest(const void *device, size_t count) {
    unsigned hash = 0;
    for (unsigned word : fetch<unsigned>(device, count * sizeof(T) / 4)) hash = hash * 31 + word;
    return hash;
}

// Normal numbers go through log and sin, which differ in their last bits.
template <class T> static double weighted_mean(const void *device, size_t count) {
    double sum = 0, weight = 0;
    for (T number : fetch<T>(device, count)) sum += number * (fmod(weight++, 5) + 1);
    return sum / count;
}

template <class State> static void try_kernel(const char *name, double *buffer) {
    for (unsigned long long stride : {1ull, 0x10203040506071ull}) {
        draw<State><<<1, THREADS>>>(stride * 77, stride, buffer, buffer + THREADS * EXACT);
        printf("%s (%zu bytes): %u %.3f\n", name, sizeof(State),
               digest<double>(buffer, THREADS * EXACT),
               weighted_mean<double>(buffer + THREADS * EXACT, THREADS * INEXACT));
    }
}

static void try_generator(curandRngType_t type, bool on_host, void *buffer, size_t most) {
    curandGenerator_t generator;
    (on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 0x123456789ull);
    printf("%d on the %s:", type, on_host ? "host" : "device");
    curandGenerate(generator, (unsigned *)buffer, most);
    printf(" %u", digest<unsigned>(buffer, most));
    curandGenerateUniform(generator, (float *)buffer, 5001);
    printf(" %u", digest<float>(buffer, 5001));
    curandGenerateUniformDouble(generator, (double *)buffer, 4999);
    printf(" %u", digest<double>(buffer, 4999));
    curandGenerateNormal(generator, (float *)buffer, 9000, 1, 20);
    printf(" %.3f", weighted_mean<float>(buffer, 9000));
    curandSetGeneratorOffset(generator, 1000000007);
    curandGenerate(generator, (unsigned *)buffer, 5000);
    printf(" %u", digest<unsigned>(buffer, 5000));
    curandSetPseudoRandomGeneratorSeed(generator, 5);
    curandGenerateLogNormalDouble(generator, (double *)buffer, 100, 0, 1);
    printf(" %.6f", weighted_mean<double>(buffer, 100));
    printf(", odd count %d\n", curandGenerateNormal(generator, (float *)buffer, 3, 0, 1));
    curandDestroyGenerator(generator);
}

int main() {
    std::vector<double> host(135000);
    double *device;
    cudaMalloc(&device, host.size() * sizeof(double));
    try_kernel<curandState>("XORWOW", device);
    try_kernel<curandStatePhilox4_32_10_t>("Philox", device);
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        try_generator(type, false, device, 2 * host.size());
        try_generator(type, true, host.data(), 2 * host.size());
    }
    cudaFree(device);
}
