// CUDA's keywords, which are attributes to clang, and nothing in a file of plain C or C++.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// clang knows managed variables only in HIP mode, so the loader looks for the annotation.
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((annotate("cluster", ##__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(count)
#define CUDARTAPI
#define CUDART_CB

// Our own functions dissolve into the line that calls them.
#ifdef __clang__
#define WARPSTEP_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPSTEP_INLINE __inline__ __attribute__((always_inline, artificial))
#endif
#define WARPSTEP_DEVICE __device__ WARPSTEP_INLINE
#define WARPSTEP_BOTH __host__ __device__ WARPSTEP_INLINE

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define WARPSTEP_BY_SIDE(device, host) device
#else
#define WARPSTEP_BY_SIDE(device, host) host
#endif

// A constant by which a header tells the runtime something about the whole program.
#ifdef __cplusplus
#define WARPSTEP_SWITCH(name)                                                                      \
    extern "C" __attribute__((weak, visibility("default"))) const int name = 1
#else
#define WARPSTEP_SWITCH(name) __attribute__((weak, visibility("default"))) const int name = 1
#endif
