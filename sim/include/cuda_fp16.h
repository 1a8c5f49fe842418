// __half and __half2: IEEE's 16-bit floats.
#pragma once
#pragma GCC system_header
#include "cuda_runtime.h"

#define WS_HALF __half
#define WS_PAIR __half2
#define WS_NAME(before, after) before##half##after
#define WS_TYPE_NAME(after) __half##after
#define WS_FRACTION_BITS 10
#include "warpstep/short_float.h"

using half = __half;
using half2 = __half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
