// out[i] is the sum of in[i + j] * taps[j] over j < TAP_COUNT, with zeros past the input's end.
#pragma once

#include "memory.cuh"

constexpr int TAP_COUNT = 9;
constexpr int HALO = TAP_COUNT - 1;
constexpr int HALO_QUADS = divide_up(HALO, QUAD);

// Passed by value, so the taps lie in constant memory and are operands of the multiply itself.
struct Taps {
    unsigned weights[TAP_COUNT];
};

template <int THREADS>
__device__ inline void load_with_halo(unsigned *tile, const unsigned *in, int n) {
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t] = i < n ? in[i] : 0;
    if (t < HALO) tile[THREADS + t] = i + THREADS < n ? in[i + THREADS] : 0;
}

// The lesson's kernel: the tile, its halo and the taps all sit in shared memory.
template <int THREADS>
__global__ void convolve_textbook(const unsigned *in, unsigned *out, const unsigned *taps, int n) {
    __shared__ unsigned tile[THREADS + HALO];
    __shared__ unsigned weights[TAP_COUNT];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    load_with_halo<THREADS>(tile, in, n);
    if (t < TAP_COUNT) weights[t] = taps[t];
    __syncthreads();
    unsigned sum = 0;
    for (int j = 0; j < TAP_COUNT; j++) sum += tile[t + j] * weights[j];
    if (i < n) out[i] = sum;
}

template <int THREADS>
__global__ void convolve_constant_taps(const unsigned *in, unsigned *out, Taps taps, int n) {
    __shared__ unsigned tile[THREADS + HALO];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    load_with_halo<THREADS>(tile, in, n);
    __syncthreads();
    unsigned sum = 0;
    for (int j = 0; j < TAP_COUNT; j++) sum += tile[t + j] * taps.weights[j];
    if (i < n) out[i] = sum;
}

// Four neighbouring outputs share their inputs: 12 values serve 36 products.
__device__ inline uint4 convolve_quad(const uint4 *window, const Taps &taps) {
    unsigned values[(1 + HALO_QUADS) * QUAD];
#pragma unroll
    for (int i = 0; i <= HALO_QUADS; i++) {
        uint4 quad = window[i];
        values[i * QUAD] = quad.x;
        values[i * QUAD + 1] = quad.y;
        values[i * QUAD + 2] = quad.z;
        values[i * QUAD + 3] = quad.w;
    }
    uint4 sums = make_uint4(0, 0, 0, 0);
#pragma unroll
    for (int j = 0; j < TAP_COUNT; j++) {
        sums.x += values[j] * taps.weights[j];
        sums.y += values[j + 1] * taps.weights[j];
        sums.z += values[j + 2] * taps.weights[j];
        sums.w += values[j + 3] * taps.weights[j];
    }
    return sums;
}

template <int THREADS>
__global__ void convolve_quads(const unsigned *in, unsigned *out, Taps taps, int n) {
    __shared__ uint4 tile[THREADS + HALO_QUADS];
    int t = threadIdx.x, first = (blockIdx.x * THREADS + t) * QUAD;
    // Both loads start before either is stored, so the halo costs no second trip to memory.
    uint4 halo = t < HALO_QUADS ? load_quad(in, first + THREADS * QUAD, n) : make_uint4(0, 0, 0, 0);
    tile[t] = load_quad(in, first, n);
    if (t < HALO_QUADS) tile[THREADS + t] = halo;
    __syncthreads();
    store_quad(out, first, n, convolve_quad(tile + t, taps));
}

// Each thread reads its own halo. Its neighbours want the same bytes, so the L1 cache has them.
template <int THREADS>
__global__ void convolve_cached(const unsigned *in, unsigned *out, Taps taps, int n) {
    int first = (blockIdx.x * THREADS + threadIdx.x) * QUAD;
    uint4 window[1 + HALO_QUADS];
    load_quads(window, in, first, 1, n);
    store_quad(out, first, n, convolve_quad(window, taps));
}
