// One cell of a routine's matrix, of any type, as the widest kind of number.
#ifndef SIM_RUNTIME_CELL_VALUES_H
#define SIM_RUNTIME_CELL_VALUES_H

#include "sim/include/warpstep/numerics.h"
#include "sim/runtime/routine.h"

enum { HALF_FRACTION_BITS = 10, BFLOAT_FRACTION_BITS = 7 };

static inline double complex complex_of(double real, double imaginary) {
    union {
        double parts[2];
        double complex whole;
    } number = {{real, imaginary}};
    return number.whole;
}

static inline double complex cell_value(const void *cell, cudaDataType type) {
    switch (type) {
    case CUDA_R_32F: return *(const float *)cell;
    case CUDA_R_64F: return *(const double *)cell;
    case CUDA_C_32F: return *(const float complex *)cell;
    case CUDA_C_64F: return *(const double complex *)cell;
    case CUDA_R_16F: return __warpstep_from_16_bits(*(const uint16_t *)cell, HALF_FRACTION_BITS);
    case CUDA_R_16BF: return __warpstep_from_16_bits(*(const uint16_t *)cell, BFLOAT_FRACTION_BITS);
    case CUDA_R_8I: return *(const int8_t *)cell;
    case CUDA_R_32I: return *(const int32_t *)cell;
    default: return 0;
    }
}

static inline void set_cell_value(void *cell, cudaDataType type, double complex value) {
    double real = creal(value);
    uint32_t integer = fabs(real) < 0x1p63 ? (uint32_t)(int64_t)real : 0;
    switch (type) {
    case CUDA_R_32F: *(float *)cell = (float)real; break;
    case CUDA_R_64F: *(double *)cell = real; break;
    case CUDA_C_32F: *(float complex *)cell = (float complex)value; break;
    case CUDA_C_64F: *(double complex *)cell = value; break;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        *(uint16_t *)cell = (uint16_t)__warpstep_to_16_bits(
            real, type == CUDA_R_16F ? HALF_FRACTION_BITS : BFLOAT_FRACTION_BITS,
            WARPSTEP_ROUND_rn);
        break;
    case CUDA_R_16U: *(uint16_t *)cell = (uint16_t)integer; break;
    case CUDA_R_32I:
    case CUDA_R_32U: *(uint32_t *)cell = integer; break;
    default: *(uint8_t *)cell = (uint8_t)integer;
    }
}

#endif
