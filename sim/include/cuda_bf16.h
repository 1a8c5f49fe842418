// __nv_bfloat16 and __nv_bfloat162: the upper half of a float.
#pragma once
#include "cuda_fp16.h"

#define WS_HALF __nv_bfloat16
#define WS_PAIR __nv_bfloat162
#define WS_NAME(before, after) before##bfloat16##after
#define WS_TYPE_NAME(after) __nv_bfloat16##after
#define WS_FRACTION_BITS 7
#include "warpstep/short_float.h"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
