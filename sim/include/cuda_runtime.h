// What nvcc makes visible in every file, and printf and assert. warpstep puts this in front of each
// source. A file of plain C or C++ that includes it gets the types and the host's calls alone.
#pragma once
#pragma GCC system_header

// Other headers test the toolkit's include guards to learn what has been declared.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __DEVICE_TYPES_H__
#define __HOST_DEFINES_H__

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#ifndef __CUDA__
#include "warpstep/vector_types.h"

#include <stdlib.h>

#ifdef __cplusplus
extern "C++" { // programs include C headers within extern "C"
#include "warpstep/bits.h"
#include "warpstep/runtime_api.h"
}
#else
#include "warpstep/runtime_api.h"
#endif
#else

// A device function must be declared before the C library declares its namesake in std.
#include "warpstep/c_library.h"
#include "warpstep/math_library.h"

#include <assert.h>
#include <cstring>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "warpstep/atomics.h"
#include "warpstep/clusters.h"
#include "warpstep/device_runtime.h"
#include "warpstep/host_math.h"
#include "warpstep/maca.h"
#include "warpstep/nv_atomics.h"
#include "warpstep/runtime_api.h"
#include "warpstep/texture_functions.h"
#include "warpstep/threads.h"
#include "warpstep/warp.h"
#endif
