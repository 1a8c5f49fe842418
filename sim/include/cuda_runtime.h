// What nvcc makes visible in every file, and printf and assert. warpstep puts this in front of each
// source.
#pragma once
#pragma clang system_header

#define __CUDACC__ 1
#ifndef __HIPCC__
#define __NVCC__ 1
#endif
#define __CUDA_RUNTIME_H__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0

#include <stddef.h>

// A device function must be declared before the C library declares its namesake in std.
#include "warpstep/c_library.h"
#include "warpstep/math_library.h"

#include <assert.h>
#include <cstring>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "warpstep/atomics.h"
#include "warpstep/host_math.h"
#include "warpstep/maca.h"
#include "warpstep/nv_atomics.h"
#include "warpstep/runtime_api.h"
#include "warpstep/threads.h"
#include "warpstep/warp.h"
