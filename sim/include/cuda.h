// Programs include this by habit. The driver API (cuLaunchKernel and so on) is not supported, but
// for the three calls by which a library such as Kokkos asks which device a stream belongs to.
#pragma once
#include "cuda_runtime.h"

#define CUDA_VERSION 13000

typedef struct CUctx_st *CUcontext;

static inline int cuStreamGetCtx(cudaStream_t stream, CUcontext *context) {
    unsigned flags;
    *context = (CUcontext)1; // the only one
    return cudaStreamGetFlags(stream, &flags);
}

static inline int cuCtxPushCurrent(CUcontext context) {
    return context == (CUcontext)1 ? cudaSuccess : cudaErrorDeviceUninitialized;
}

static inline int cuCtxGetDevice(int *device) { return cudaGetDevice(device); }
