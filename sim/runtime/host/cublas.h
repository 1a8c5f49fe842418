// What cuBLAS and cuBLASLt share.
#ifndef SIM_RUNTIME_HOST_CUBLAS_H
#define SIM_RUNTIME_HOST_CUBLAS_H

#include "sim/runtime/host/libraries.h"

// Only pointers to these are passed.
typedef struct cuComplex cuComplex;
typedef struct cuDoubleComplex cuDoubleComplex;
typedef struct half __half; // NOLINT(bugprone-reserved-identifier): CUDA's name

#include "sim/include/cublasLt.h"

// alpha or beta: the program's, or a constant if `name` is NULL.
typedef struct {
    const char *name;
    const void *pointer;
    cudaDataType type;
    double constant;
} Scalar;

typedef struct {
    cudaStream_t stream;
    bool has_device_scalars;
    Caller caller;
} BlasSetting;

cublasStatus_t warpstep_blas_failure(cublasStatus_t status, const char *reason, Caller caller);
#define REQUIRE_BLAS(condition, caller, status, reason)                                            \
    do {                                                                                           \
        if (!(condition)) return warpstep_blas_failure(CUBLAS_STATUS_##status, reason, caller);    \
    } while (0)
#define REQUIRE_HANDLE(kind, handle, caller)                                                       \
    REQUIRE_BLAS(warpstep_is_handle(kind, handle), caller, NOT_INITIALIZED,                        \
                 "a handle was never created, or has been destroyed")

// A matrix that is stored column by column, as `operation` shows it.
MatrixView warpstep_matrix(const char *name, const void *cells, cudaDataType type, uint64_t rows,
                           uint64_t columns, uint64_t leading, cublasOperation_t operation);
cublasStatus_t warpstep_run_blas(Routine routine, Scalar alpha, Scalar beta, BlasSetting setting);

#endif
