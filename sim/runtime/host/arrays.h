// A CUDA array. On a GPU its texels lie in an order of the hardware's own; here they are plain
// rows.
#ifndef SIM_RUNTIME_HOST_ARRAYS_H
#define SIM_RUNTIME_HOST_ARRAYS_H

#include "sim/runtime/host/host.h"

// The levels of a mipmapped array are neighbours, both here and in the device's memory.
struct cudaArray {
    uint64_t mark; // tells a live array from anything else
    uint64_t address;
    cudaChannelFormatDesc format;
    cudaExtent extent; // as the program gave it: in texels, with 0 for a dimension that it lacks
    unsigned flags;
    unsigned levels; // from this one on
    bool is_level;   // of a mipmapped array, which frees it
};

// 0 if no texture can have this format.
unsigned warpstep_texel_bytes(cudaChannelFormatDesc format);
cudaError_t warpstep_check_array(const struct cudaArray *array, Caller caller);
// Puts pitched pointers in place of the copy's arrays, and bytes in place of texels.
cudaError_t warpstep_resolve_arrays(cudaMemcpy3DParms *copy, Caller caller);

// transfers.c
cudaError_t warpstep_copy_box(const cudaMemcpy3DParms *copy, cudaStream_t stream,
                              bool is_asynchronous, Caller caller);

#endif
