// cuRAND's host API, for the XORWOW and Philox generators. sim/runtime/host/curand.c defines it.
#ifndef CURAND_H_
#define CURAND_H_

#ifndef WARPSTEP_HOST_RUNTIME
#include "cuda_runtime.h"
#endif

#define CURAND_VERSION 10400
#define CURANDAPI

#define WARPSTEP_CURAND_STATUSES(X)                                                                \
    X(CURAND_STATUS_SUCCESS, 0)                                                                    \
    X(CURAND_STATUS_VERSION_MISMATCH, 100)                                                         \
    X(CURAND_STATUS_NOT_INITIALIZED, 101)                                                          \
    X(CURAND_STATUS_ALLOCATION_FAILED, 102)                                                        \
    X(CURAND_STATUS_TYPE_ERROR, 103)                                                               \
    X(CURAND_STATUS_OUT_OF_RANGE, 104)                                                             \
    X(CURAND_STATUS_LENGTH_NOT_MULTIPLE, 105)                                                      \
    X(CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, 106)                                                \
    X(CURAND_STATUS_LAUNCH_FAILURE, 201)                                                           \
    X(CURAND_STATUS_PREEXISTING_FAILURE, 202)                                                      \
    X(CURAND_STATUS_INITIALIZATION_FAILED, 203)                                                    \
    X(CURAND_STATUS_ARCH_MISMATCH, 204)                                                            \
    X(CURAND_STATUS_INTERNAL_ERROR, 999)

typedef enum curandStatus {
#define WARPSTEP_STATUS(name, number) name = number,
    WARPSTEP_CURAND_STATUSES(WARPSTEP_STATUS)
#undef WARPSTEP_STATUS
} curandStatus_t;

typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW = 101,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
} curandRngType_t;

typedef enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100,
    CURAND_ORDERING_PSEUDO_DEFAULT = 101,
    CURAND_ORDERING_PSEUDO_LEGACY = 103,
} curandOrdering_t;

typedef struct curandGenerator_st *curandGenerator_t;

#ifdef __cplusplus
extern "C" {
#endif

curandStatus_t curandGetVersion(int *version);
curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type);
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type);
curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order);
curandStatus_t curandGenerateSeeds(curandGenerator_t generator);

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t count);
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *output, size_t count);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *output,
                                           size_t count);
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *output, size_t count,
                                    float mean, float deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *output, size_t count,
                                          double mean, double deviation);
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *output, size_t count,
                                       float mean, float deviation);
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *output,
                                             size_t count, double mean, double deviation);

#ifdef __cplusplus
}
#endif

#endif
