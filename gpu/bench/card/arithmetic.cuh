// What each operation and math function costs a warp scheduler, in cycles.
#pragma once

#include "measure.cuh"

// The compiler cannot know that `zero` is 0, so each result is needed, yet the argument stays put.
// FILLERS multiply-adds keep the scheduler busy while a slow pipe works.
template <int FILLERS, typename T, typename Operation>
__global__ void repeat(Operation operation, T start, T zero, int rounds, T *out) {
    T base = start + T(threadIdx.x % LANES) / T(LANES), x = base;
    float fillers[4] = {1, 2, 3, float(threadIdx.x)}, factor = float(zero);
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
        x = T(operation(x, start)) * zero + base;
#pragma unroll
        for (int i = 0; i < FILLERS; i++) fillers[i % 4] = fillers[i % 4] * factor + 1.0f;
    }
    if (x + T(fillers[0] + fillers[1] + fillers[2] + fillers[3]) == T(-7)) *out = x;
}

struct OperationCycles {
    double alone, beside_others, latency;
};

template <typename T, typename Operation> OperationCycles time_operation(T start, Operation op) {
    constexpr int FILLERS = 64, THREADS = 256, BLOCKS = 16;
    constexpr int WARPS = BLOCKS * THREADS / LANES / SCHEDULERS;
    T *out = reinterpret_cast<T *>(card.memory);
    int grid = BLOCKS * card.multiprocessors;
    auto alone = [&](int n) { repeat<0><<<grid, THREADS>>>(op, start, T(0), n, out); };
    auto mixed = [&](int n) { repeat<FILLERS><<<grid, THREADS>>>(op, start, T(0), n, out); };
    auto single = [&](int n) { repeat<0><<<1, LANES>>>(op, start, T(0), n, out); };
    return {cycles_per_round(256, alone) / WARPS, cycles_per_round(256, mixed) / WARPS,
            cycles_per_round(4096, single)};
}

// The loop's own cost is taken off the slots and the latency.
template <typename T, typename Operation>
void report_operation(const char *name, T start, Operation operation) {
    static const OperationCycles loop = time_operation(start, [] __device__(T x, T) { return x; });
    OperationCycles cycles = time_operation(start, operation);
    report(name, {cycles.beside_others - loop.beside_others, cycles.alone,
                  cycles.latency - loop.latency});
}

#define OPERATION(T, start, value)                                                                 \
    report_operation<T>(#T ": " #value, start, [] __device__(T x, T y) { return value; })
#define FUNCTION(name)                                                                             \
    OPERATION(float, 0.7f, name##f(x));                                                            \
    OPERATION(double, 0.7, name(x))
#define FUNCTION_OF_TWO(name)                                                                      \
    OPERATION(float, 0.7f, name##f(x, x + y));                                                     \
    OPERATION(double, 0.7, name(x, x + y))

inline void measure_operations() {
    OPERATION(float, 0.7f, x *x + y);
    OPERATION(double, 0.7, x *x + y);
    OPERATION(unsigned, 77, x *x + y);
    OPERATION(unsigned, 77, (x >> y) ^ x);
    OPERATION(float, 0.7f, fmaxf(x, y));
    OPERATION(int, 77, (x + 1000) / x);
    OPERATION(int, 77, x / y);
    OPERATION(int, 77, x / 7);
    OPERATION(unsigned, 77, (x + 1000) / x);
    OPERATION(unsigned, 77, x / y);
    OPERATION(unsigned, 77, x / 7);
    OPERATION(long, 77, x *x);
    OPERATION(long, 77, x / y);
    OPERATION(long, 77, x / 7);
    OPERATION(long, 77, (x << 33) / x);
    OPERATION(int, 77, __popc(x));
    OPERATION(int, 77, __float_as_int(float(x)));
    OPERATION(float, 0.7f, __int_as_float(int(x)));
    OPERATION(float, 0.7f, __int_as_float(__double2hiint(double(x))));
    OPERATION(float, 0.7f, y / x);
    OPERATION(float, 0.7f, x / y);
    OPERATION(double, 0.7, y / x);
    OPERATION(double, 0.7, x / y);
    OPERATION(float, 0.7f, __fdividef(y, x));
    OPERATION(float, 0.7f, __sinf(x));
    OPERATION(float, 0.7f, __expf(x));
    OPERATION(float, 0.7f, __logf(x));
    OPERATION(float, 0.7f, __powf(x, y));
}

inline void measure_functions() {
    FUNCTION(sqrt);
    FUNCTION(rsqrt);
    FUNCTION(floor);
    FUNCTION(sin);
    FUNCTION(cos);
    FUNCTION(tan);
    FUNCTION(exp);
    FUNCTION(exp2);
    FUNCTION(log);
    FUNCTION(tanh);
    FUNCTION(atan);
    FUNCTION(erf);
    FUNCTION(cbrt);
    FUNCTION_OF_TWO(pow);
    FUNCTION_OF_TWO(atan2);
    FUNCTION_OF_TWO(fmod);
}

inline void measure_arithmetic() {
    puts("Arithmetic: issue slots, cycles of a scheduler when alone, cycles of latency");
    measure_operations();
    measure_functions();
}
