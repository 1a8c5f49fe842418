// CUDA's keywords, which are attributes to clang.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// clang knows managed variables only in HIP mode, so the loader looks for the annotation.
#define __managed__ __attribute__((device, annotate("managed")))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(count)
#define CUDARTAPI
#define CUDART_CB

// Our own functions dissolve into the line that calls them.
#define WARPSTEP_INLINE inline __attribute__((always_inline, nodebug))
#define WARPSTEP_DEVICE __device__ WARPSTEP_INLINE
#define WARPSTEP_BOTH __host__ __device__ WARPSTEP_INLINE
