// cuBLAS: handles, level 1, and products of matrices. sim/runtime/host/cublas*.c define it.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#include "library_types.h"
#ifndef WARPSTEP_HOST_RUNTIME
#include "cuComplex.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#else
typedef struct __half __half;
#endif
#endif

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130000

// X(name, number, text). The texts are cuBLAS's, since programs print them.
#define WARPSTEP_CUBLAS_STATUSES(X)                                                                \
    X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                         \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")                         \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                             \
    X(CUBLAS_STATUS_INVALID_VALUE, 7,                                                              \
      "an unsupported value or parameter was passed to the function")                              \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8,                                                              \
      "the function requires an architectural feature absent from the device")                     \
    X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")                     \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")              \
    X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                            \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported")             \
    X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")

typedef enum {
#define WARPSTEP_STATUS(name, number, text) name = number,
    WARPSTEP_CUBLAS_STATUSES(WARPSTEP_STATUS)
#undef WARPSTEP_STATUS
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO23 = 23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP = 115,
} cublasGemmAlgo_t;

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// Most functions exist for several types. Each line of these lists is F(parameters, name, what the
// runtime does), so that one list both declares and defines them.
// clang-format off
#define WARPSTEP_X(T) const T *x, int incx
#define WARPSTEP_Y(T) T *y, int incy
#define WARPSTEP_CUBLAS_VECTORS(F, L, l, Norm, T, Real, type, real_type) \
    F(cublas##L##axpy, (cublasHandle_t handle, int n, const T *alpha, WARPSTEP_X(T), WARPSTEP_Y(T)), \
      combine(CALL, SCALAR(alpha, type), VECTOR(x, type), ONE, VECTOR(y, type))) \
    F(cublas##L##copy, (cublasHandle_t handle, int n, WARPSTEP_X(T), WARPSTEP_Y(T)), \
      combine(CALL, ONE, VECTOR(x, type), ZERO, VECTOR(y, type))) \
    F(cublas##L##scal, (cublasHandle_t handle, int n, const T *alpha, T *x, int incx), \
      combine(CALL, SCALAR(alpha, type), FORWARD(x, type), ZERO, FORWARD(x, type))) \
    F(cublas##L##swap, (cublasHandle_t handle, int n, T *x, int incx, WARPSTEP_Y(T)), \
      exchange(CALL, ROUTINE_SWAP, ZERO, ZERO, VECTOR(x, type), VECTOR(y, type))) \
    F(cublas##Norm##nrm2, (cublasHandle_t handle, int n, WARPSTEP_X(T), Real *result), \
      reduce(CALL, ROUTINE_NORM, FORWARD(x, type), NOTHING, result, real_type)) \
    F(cublas##Norm##asum, (cublasHandle_t handle, int n, WARPSTEP_X(T), Real *result), \
      reduce(CALL, ROUTINE_ABSOLUTE_SUM, FORWARD(x, type), NOTHING, result, real_type)) \
    F(cublasI##l##amax, (cublasHandle_t handle, int n, WARPSTEP_X(T), int *result), \
      reduce(CALL, ROUTINE_LARGEST, FORWARD(x, type), NOTHING, result, CUDA_R_32I)) \
    F(cublasI##l##amin, (cublasHandle_t handle, int n, WARPSTEP_X(T), int *result), \
      reduce(CALL, ROUTINE_SMALLEST, FORWARD(x, type), NOTHING, result, CUDA_R_32I))
#define WARPSTEP_CUBLAS_DOT(F, name, T, type, conjugates) \
    F(name, (cublasHandle_t handle, int n, WARPSTEP_X(T), WARPSTEP_Y(const T), T *result), \
      reduce(CALL, ROUTINE_DOT, conjugated_if(conjugates, VECTOR(x, type)), VECTOR(y, type), result, type))
#define WARPSTEP_CUBLAS_ROT(F, name, T, Real, type, real_type) \
    F(name, (cublasHandle_t handle, int n, T *x, int incx, WARPSTEP_Y(T), const Real *c, const Real *s), \
      exchange(CALL, ROUTINE_ROTATE, SCALAR(c, real_type), SCALAR(s, real_type), VECTOR(x, type), VECTOR(y, type)))
#define WARPSTEP_CUBLAS_REAL_SCAL(F, name, T, Real, type, real_type) \
    F(name, (cublasHandle_t handle, int n, const Real *alpha, T *x, int incx), \
      combine(CALL, SCALAR(alpha, real_type), FORWARD(x, type), ZERO, FORWARD(x, type)))
#define WARPSTEP_CUBLAS_GER(F, name, T, type, conjugates) \
    F(name, (cublasHandle_t handle, int m, int n, const T *alpha, WARPSTEP_X(T), WARPSTEP_Y(const T), T *A, int lda), \
      GER(type, conjugates))
#define WARPSTEP_CUBLAS_MATRICES(F, L, T, type) \
    F(cublas##L##gemv, (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T *alpha, \
                        const T *A, int lda, WARPSTEP_X(T), const T *beta, WARPSTEP_Y(T)), \
      GEMV(type, SINGLE)) \
    F(cublas##L##gemvBatched, (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T *alpha, \
                               const T *const *A, int lda, const T *const *x, int incx, const T *beta, \
                               T *const *y, int incy, int batches), \
      GEMV(type, POINTERS)) \
    F(cublas##L##gemvStridedBatched, (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T *alpha, \
                                      const T *A, int lda, long long strideA, WARPSTEP_X(T), long long strideB, \
                                      const T *beta, WARPSTEP_Y(T), long long strideC, int batches), \
      GEMV(type, STRIDED)) \
    F(cublas##L##geam, (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
                        const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc), \
      GEAM(type))
#define WARPSTEP_GEMM_START cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define WARPSTEP_CUBLAS_GEMM(F, L, T, type) \
    F(cublas##L##gemm, (WARPSTEP_GEMM_START, const T *alpha, const T *A, int lda, const T *B, int ldb, \
                        const T *beta, T *C, int ldc), \
      GEMM(type, type, type, type, SINGLE)) \
    F(cublas##L##gemmBatched, (WARPSTEP_GEMM_START, const T *alpha, const T *const *A, int lda, const T *const *B, \
                               int ldb, const T *beta, T *const *C, int ldc, int batches), \
      GEMM(type, type, type, type, POINTERS)) \
    F(cublas##L##gemmStridedBatched, (WARPSTEP_GEMM_START, const T *alpha, const T *A, int lda, long long strideA, \
                                      const T *B, int ldb, long long strideB, const T *beta, T *C, int ldc, \
                                      long long strideC, int batches), \
      GEMM(type, type, type, type, STRIDED))
#define WARPSTEP_CUBLAS_GEMM_EX(F, Compute) \
    F(cublasGemmEx, (WARPSTEP_GEMM_START, const void *alpha, const void *A, cudaDataType Atype, int lda, \
                     const void *B, cudaDataType Btype, int ldb, const void *beta, void *C, cudaDataType Ctype, \
                     int ldc, Compute compute, cublasGemmAlgo_t algorithm), \
      GEMM_EX(SINGLE)) \
    F(cublasGemmBatchedEx, (WARPSTEP_GEMM_START, const void *alpha, const void *const *A, cudaDataType Atype, int lda, \
                            const void *const *B, cudaDataType Btype, int ldb, const void *beta, void *const *C, \
                            cudaDataType Ctype, int ldc, int batches, Compute compute, cublasGemmAlgo_t algorithm), \
      GEMM_EX(POINTERS)) \
    F(cublasGemmStridedBatchedEx, (WARPSTEP_GEMM_START, const void *alpha, const void *A, cudaDataType Atype, int lda, \
                                   long long strideA, const void *B, cudaDataType Btype, int ldb, long long strideB, \
                                   const void *beta, void *C, cudaDataType Ctype, int ldc, long long strideC, \
                                   int batches, Compute compute, cublasGemmAlgo_t algorithm), \
      GEMM_EX(STRIDED))
#define WARPSTEP_CUBLAS_TYPE(F, L, l, Norm, Rot, T, Real, type, real_type) \
    WARPSTEP_CUBLAS_VECTORS(F, L, l, Norm, T, Real, type, real_type) \
    WARPSTEP_CUBLAS_ROT(F, cublas##Rot##rot, T, Real, type, real_type) \
    WARPSTEP_CUBLAS_MATRICES(F, L, T, type) \
    WARPSTEP_CUBLAS_GEMM(F, L, T, type)
#define WARPSTEP_EX(pointer) pointer, cudaDataType xType, int incx
#define WARPSTEP_CUBLAS_ROUTINES(F) \
    WARPSTEP_CUBLAS_TYPE(F, S, s, S, S, float, float, CUDA_R_32F, CUDA_R_32F) \
    WARPSTEP_CUBLAS_TYPE(F, D, d, D, D, double, double, CUDA_R_64F, CUDA_R_64F) \
    WARPSTEP_CUBLAS_TYPE(F, C, c, Sc, Cs, cuComplex, float, CUDA_C_32F, CUDA_R_32F) \
    WARPSTEP_CUBLAS_TYPE(F, Z, z, Dz, Zd, cuDoubleComplex, double, CUDA_C_64F, CUDA_R_64F) \
    WARPSTEP_CUBLAS_GEMM(F, H, __half, CUDA_R_16F) \
    WARPSTEP_CUBLAS_DOT(F, cublasSdot, float, CUDA_R_32F, false) \
    WARPSTEP_CUBLAS_DOT(F, cublasDdot, double, CUDA_R_64F, false) \
    WARPSTEP_CUBLAS_DOT(F, cublasCdotu, cuComplex, CUDA_C_32F, false) \
    WARPSTEP_CUBLAS_DOT(F, cublasCdotc, cuComplex, CUDA_C_32F, true) \
    WARPSTEP_CUBLAS_DOT(F, cublasZdotu, cuDoubleComplex, CUDA_C_64F, false) \
    WARPSTEP_CUBLAS_DOT(F, cublasZdotc, cuDoubleComplex, CUDA_C_64F, true) \
    WARPSTEP_CUBLAS_GER(F, cublasSger, float, CUDA_R_32F, false) \
    WARPSTEP_CUBLAS_GER(F, cublasDger, double, CUDA_R_64F, false) \
    WARPSTEP_CUBLAS_GER(F, cublasCgeru, cuComplex, CUDA_C_32F, false) \
    WARPSTEP_CUBLAS_GER(F, cublasCgerc, cuComplex, CUDA_C_32F, true) \
    WARPSTEP_CUBLAS_GER(F, cublasZgeru, cuDoubleComplex, CUDA_C_64F, false) \
    WARPSTEP_CUBLAS_GER(F, cublasZgerc, cuDoubleComplex, CUDA_C_64F, true) \
    WARPSTEP_CUBLAS_REAL_SCAL(F, cublasCsscal, cuComplex, float, CUDA_C_32F, CUDA_R_32F) \
    WARPSTEP_CUBLAS_REAL_SCAL(F, cublasZdscal, cuDoubleComplex, double, CUDA_C_64F, CUDA_R_64F) \
    WARPSTEP_CUBLAS_GEMM_EX(F, WarpstepComputeType) \
    F(cublasSgemmEx, (WARPSTEP_GEMM_START, const float *alpha, const void *A, cudaDataType Atype, int lda, \
                      const void *B, cudaDataType Btype, int ldb, const float *beta, void *C, cudaDataType Ctype, int ldc), \
      GEMM(Atype, Btype, Ctype, CUDA_R_32F, SINGLE)) \
    F(cublasAxpyEx, (cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, WARPSTEP_EX(const void *x), \
                     void *y, cudaDataType yType, int incy, cudaDataType execution), \
      combine(CALL, SCALAR(alpha, alphaType), VECTOR(x, xType), ONE, VECTOR(y, yType))) \
    F(cublasScalEx, (cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, WARPSTEP_EX(void *x), \
                     cudaDataType execution), \
      combine(CALL, SCALAR(alpha, alphaType), FORWARD(x, xType), ZERO, FORWARD(x, xType))) \
    F(cublasDotEx, (cublasHandle_t handle, int n, WARPSTEP_EX(const void *x), const void *y, cudaDataType yType, int incy, \
                    void *result, cudaDataType resultType, cudaDataType execution), \
      reduce(CALL, ROUTINE_DOT, VECTOR(x, xType), VECTOR(y, yType), result, resultType)) \
    F(cublasNrm2Ex, (cublasHandle_t handle, int n, WARPSTEP_EX(const void *x), void *result, cudaDataType resultType, \
                     cudaDataType execution), \
      reduce(CALL, ROUTINE_NORM, FORWARD(x, xType), NOTHING, result, resultType))
// clang-format on

// A cublasComputeType_t, or the cudaDataType that programs from before CUDA 11 pass.
typedef int WarpstepComputeType;

#ifdef __cplusplus
extern "C" {
#endif

#define WARPSTEP_DECLARE(name, parameters, action) cublasStatus_t name parameters;
WARPSTEP_CUBLAS_ROUTINES(WARPSTEP_DECLARE)
#undef WARPSTEP_DECLARE

cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t size);

#define WARPSTEP_CUBLAS_SETTINGS(X)                                                                \
    X(Stream, cudaStream_t, stream)                                                                \
    X(PointerMode, cublasPointerMode_t, pointer_mode)                                              \
    X(MathMode, cublasMath_t, math_mode)                                                           \
    X(AtomicsMode, cublasAtomicsMode_t, atomics_mode)
#define WARPSTEP_DECLARE(Name, T, field)                                                           \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, T value);                                \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, T *value);
WARPSTEP_CUBLAS_SETTINGS(WARPSTEP_DECLARE)
#undef WARPSTEP_DECLARE

#define WARPSTEP_DECLARE(Verb)                                                                     \
    cublasStatus_t cublas##Verb##Vector(int n, int size, const void *x, int incx, void *y,         \
                                        int incy);                                                 \
    cublasStatus_t cublas##Verb##VectorAsync(int n, int size, const void *x, int incx, void *y,    \
                                             int incy, cudaStream_t stream);                       \
    cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int size, const void *A, int lda,   \
                                        void *B, int ldb);                                         \
    cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int size, const void *A,       \
                                             int lda, void *B, int ldb, cudaStream_t stream);
WARPSTEP_DECLARE(Set)
WARPSTEP_DECLARE(Get)
#undef WARPSTEP_DECLARE

#ifdef __cplusplus
}
#endif

#endif
