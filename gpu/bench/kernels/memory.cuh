// 16-byte accesses that respect the end of an array, and atomic loads and stores.
#pragma once

#include <cuda_runtime.h>
#ifndef __HIPCC__
#include <cuda/atomic>
#endif

// Values per uint4. Arrays start on a 16-byte boundary, and `first` is a multiple of QUAD.
constexpr int QUAD = 4;

__host__ __device__ constexpr int divide_up(int count, int size) {
    return (count + size - 1) / size;
}

__device__ inline unsigned quad_sum(uint4 quad) { return quad.x + quad.y + quad.z + quad.w; }

__device__ inline uint4 quad_plus(uint4 quad, unsigned addend) {
    return make_uint4(quad.x + addend, quad.y + addend, quad.z + addend, quad.w + addend);
}

// Cells past the end read as zero.
__device__ inline uint4 load_quad(const unsigned *in, int first, int n) {
    if (first + QUAD <= n) return *reinterpret_cast<const uint4 *>(in + first);
    return make_uint4(first < n ? in[first] : 0, first + 1 < n ? in[first + 1] : 0,
                      first + 2 < n ? in[first + 2] : 0, 0);
}

__device__ inline void store_quad(unsigned *out, int first, int n, uint4 quad) {
    if (first + QUAD <= n) {
        *reinterpret_cast<uint4 *>(out + first) = quad;
        return;
    }
    if (first < n) out[first] = quad.x;
    if (first + 1 < n) out[first + 1] = quad.y;
    if (first + 2 < n) out[first + 2] = quad.z;
}

__device__ inline bool all_inside(int quads, int first, int step, int n) {
    return first + ((quads - 1) * step + 1) * QUAD <= n;
}

// Loads COUNT quads, `step` quads apart. Away from the end no branch lies between the loads, so all
// of them are in flight before the first is needed.
template <int COUNT>
__device__ inline void load_quads(uint4 (&quads)[COUNT], const unsigned *in, int first, int step,
                                  int n) {
    if (all_inside(COUNT, first, step, n)) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            quads[i] = reinterpret_cast<const uint4 *>(in + first)[i * step];
    } else {
#pragma unroll
        for (int i = 0; i < COUNT; i++) quads[i] = load_quad(in, first + i * step * QUAD, n);
    }
}

// Stores what load_quads() loaded, with `addend` added to every value.
template <int COUNT>
__device__ inline void store_quads_plus(const uint4 (&quads)[COUNT], unsigned addend, unsigned *out,
                                        int first, int step, int n) {
    if (all_inside(COUNT, first, step, n)) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            reinterpret_cast<uint4 *>(out + first)[i * step] = quad_plus(quads[i], addend);
    } else {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            store_quad(out, first + i * step * QUAD, n, quad_plus(quads[i], addend));
    }
}

// The relaxed pair is for blocks of one GPU; acquire and release also reach the host.
#ifdef __HIPCC__
__device__ inline unsigned long long load_relaxed(unsigned long long &word) {
    return __atomic_load_n(&word, __ATOMIC_RELAXED);
}
__device__ inline void store_relaxed(unsigned long long &word, unsigned long long value) {
    __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}
__host__ __device__ inline unsigned load_acquire(unsigned &word) {
    return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}
__host__ __device__ inline void store_release(unsigned &word, unsigned value) {
    __atomic_store_n(&word, value, __ATOMIC_RELEASE);
}
#else
using DeviceAtomic = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
using SystemAtomic = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;

__device__ inline unsigned long long load_relaxed(unsigned long long &word) {
    return DeviceAtomic(word).load(cuda::memory_order_relaxed);
}
__device__ inline void store_relaxed(unsigned long long &word, unsigned long long value) {
    DeviceAtomic(word).store(value, cuda::memory_order_relaxed);
}
__host__ __device__ inline unsigned load_acquire(unsigned &word) {
    return SystemAtomic(word).load(cuda::memory_order_acquire);
}
__host__ __device__ inline void store_release(unsigned &word, unsigned value) {
    SystemAtomic(word).store(value, cuda::memory_order_release);
}
#endif
