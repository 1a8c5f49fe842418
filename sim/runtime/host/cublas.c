// cuBLAS. Each call checks its arguments as cuBLAS does, and becomes one Routine.
#include "sim/runtime/host/cublas.h"

#include "sim/runtime/cell_values.h"

#include <stdio.h>

struct cublasContext {
#define X(Name, T, field) T field;
    WARPSTEP_CUBLAS_SETTINGS(X)
#undef X
};

typedef struct {
    cublasHandle_t handle;
    Caller caller;
} BlasCall;

// ---- Handles and statuses ----

const char *cublasGetStatusName(cublasStatus_t status) {
#define X(name, number, text)                                                                      \
    if (status == name) return #name;
    WARPSTEP_CUBLAS_STATUSES(X)
#undef X
    return "<unknown>";
}

const char *cublasGetStatusString(cublasStatus_t status) {
#define X(name, number, text)                                                                      \
    if (status == name) return text;
    WARPSTEP_CUBLAS_STATUSES(X)
#undef X
    return "<unknown>";
}

cublasStatus_t warpstep_blas_failure(cublasStatus_t status, const char *reason, Caller caller) {
    warpstep_library_failure(cublasGetStatusName(status), reason, caller);
    return status;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    REQUIRE_BLAS(handle, HERE, INVALID_VALUE, "the pointer for the handle is null");
    (void)GIVE(handle, warpstep_new_handle(HANDLE_BLAS, sizeof **handle), HERE);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    REQUIRE_HANDLE(HANDLE_BLAS, handle, HERE);
    warpstep_free_handle(HANDLE_BLAS, handle);
    warpstep_call((Request){.call = CALL_WAIT_FOR_DEVICE}, HERE);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
    (void)handle;
    (void)GIVE(version, CUBLAS_VERSION, HERE);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t size) {
    (void)workspace, (void)size;
    REQUIRE_HANDLE(HANDLE_BLAS, handle, HERE);
    return CUBLAS_STATUS_SUCCESS;
}

#define X(Name, T, field)                                                                          \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, T value) {                               \
        REQUIRE_HANDLE(HANDLE_BLAS, handle, HERE);                                                 \
        handle->field = value;                                                                     \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, T *value) {                              \
        REQUIRE_HANDLE(HANDLE_BLAS, handle, HERE);                                                 \
        (void)GIVE(value, handle->field, HERE);                                                    \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }
WARPSTEP_CUBLAS_SETTINGS(X)
#undef X

// ---- Copies ----

typedef struct {
    int rows, columns, size;
    const void *from;
    int from_leading;
    const void *to;
    int to_leading;
    cudaMemcpyKind direction;
} MatrixCopy;

static cublasStatus_t copy_matrix(MatrixCopy copy, const cudaStream_t *stream, Caller caller) {
    REQUIRE_BLAS(copy.rows >= 0 && copy.columns >= 0 && copy.size > 0 && copy.from_leading > 0 &&
                     copy.to_leading > 0,
                 caller, INVALID_VALUE, "a size or a step is not positive");
    uint64_t size = (uint64_t)copy.size;
    Request request = {.call = CALL_COPY,
                       .stream = warpstep_stream(stream ? *stream : NULL, caller),
                       .transfer = {{(uintptr_t)copy.to, size * copy.to_leading, 0},
                                    {(uintptr_t)copy.from, size * copy.from_leading, 0},
                                    size * copy.rows,
                                    (uint64_t)copy.columns,
                                    1,
                                    copy.direction,
                                    .is_asynchronous = stream != NULL}};
    warpstep_find_rooms(&request.transfer, caller);
    warpstep_adopt_library_writes();
    return warpstep_call(request, caller).error ? CUBLAS_STATUS_MAPPING_ERROR
                                                : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(Verb, direction)                                                                    \
    cublasStatus_t cublas##Verb##Vector(int n, int size, const void *x, int incx, void *y,         \
                                        int incy) {                                                \
        return copy_matrix((MatrixCopy){1, n, size, x, incx, y, incy, direction}, NULL, HERE);     \
    }                                                                                              \
    cublasStatus_t cublas##Verb##VectorAsync(int n, int size, const void *x, int incx, void *y,    \
                                             int incy, cudaStream_t stream) {                      \
        return copy_matrix((MatrixCopy){1, n, size, x, incx, y, incy, direction}, &stream, HERE);  \
    }                                                                                              \
    cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int size, const void *A, int lda,   \
                                        void *B, int ldb) {                                        \
        return copy_matrix((MatrixCopy){rows, columns, size, A, lda, B, ldb, direction}, NULL,     \
                           HERE);                                                                  \
    }                                                                                              \
    cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int size, const void *A,       \
                                             int lda, void *B, int ldb, cudaStream_t stream) {     \
        return copy_matrix((MatrixCopy){rows, columns, size, A, lda, B, ldb, direction}, &stream,  \
                           HERE);                                                                  \
    }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

// ---- From arguments to a routine ----

static MatrixView conjugated_if(bool conjugates, MatrixView matrix) {
    matrix.is_conjugated = conjugates;
    return matrix;
}

static MatrixView transposed(MatrixView matrix) {
    MatrixView result = matrix;
    result.rows = matrix.columns, result.columns = matrix.rows;
    result.row_step = matrix.column_step, result.column_step = matrix.row_step;
    return result;
}

MatrixView warpstep_matrix(const char *name, const void *cells, cudaDataType type, uint64_t rows,
                           uint64_t columns, uint64_t leading, cublasOperation_t operation) {
    MatrixView matrix = warpstep_vector(name, cells, type, rows, 1);
    matrix.columns = columns, matrix.column_step = leading;
    return operation == CUBLAS_OP_N ? matrix
                                    : conjugated_if(operation == CUBLAS_OP_C, transposed(matrix));
}

static bool take_scalar(Routine *routine, OperandRole role, Scalar scalar, BlasSetting setting) {
    double complex *value = role == ROLE_ALPHA ? &routine->alpha : &routine->beta;
    *value = scalar.constant;
    if (!scalar.name) return true;
    if (!scalar.pointer || !cell_size(scalar.type)) return false;
    if (setting.has_device_scalars) {
        routine->operands[role] = warpstep_vector(scalar.name, scalar.pointer, scalar.type, 1, 1);
    } else {
        warpstep_note(scalar.pointer, cell_size(scalar.type), ACCESS_READ, setting.caller);
        *value = cell_value(scalar.pointer, scalar.type);
    }
    return true;
}

cublasStatus_t warpstep_run_blas(Routine routine, Scalar alpha, Scalar beta, BlasSetting setting) {
    const MatrixView *result =
        &routine.operands[routine.operands[ROLE_D].name[0] ? ROLE_D : ROLE_A];
    if (!result->rows || !result->columns || !routine.batches) return CUBLAS_STATUS_SUCCESS;
    for (OperandRole role = ROLE_A; role < ROLE_COUNT; role++)
        REQUIRE_BLAS(cell_size(routine.operands[role].type), setting.caller, NOT_SUPPORTED,
                     "the type of a matrix is not supported");
    REQUIRE_BLAS(take_scalar(&routine, ROLE_ALPHA, alpha, setting) &&
                     take_scalar(&routine, ROLE_BETA, beta, setting),
                 setting.caller, INVALID_VALUE, "alpha or beta is a null pointer");
    Answer answer = warpstep_run_routine(&routine, setting.stream, setting.caller);
    if (answer.error) return CUBLAS_STATUS_EXECUTION_FAILED;
    if (routine.answers_host) {
        const uint64_t cell[] = {answer.value, answer.address};
        warpstep_note((void *)result->address, cell_size(result->type), ACCESS_WRITE,
                      setting.caller);
        memcpy((void *)result->address, cell, cell_size(result->type));
    }
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t run(BlasCall call, Routine routine, Scalar alpha, Scalar beta) {
    REQUIRE_HANDLE(HANDLE_BLAS, call.handle, call.caller);
    bool on_device = call.handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    routine.answers_host &= !on_device;
    return warpstep_run_blas(routine, alpha, beta,
                             (BlasSetting){call.handle->stream, on_device, call.caller});
}

#define CALL ((BlasCall){handle, HERE})
#define SCALAR(pointer, type) ((Scalar){#pointer, pointer, type, 0})
#define ZERO ((Scalar){0})
#define ONE ((Scalar){.constant = 1})
#define NOTHING ((MatrixView){0})
#define VECTOR(x, type) warpstep_vector(#x, x, type, (uint64_t)LARGER(n, 0), inc##x)
// A routine on one vector takes it as empty unless its step is positive.
#define FORWARD(x, type) warpstep_vector(#x, x, type, inc##x > 0 && n > 0 ? (uint64_t)n : 0, inc##x)

// y = alpha x + beta y
static cublasStatus_t combine(BlasCall call, Scalar alpha, MatrixView x, Scalar beta,
                              MatrixView y) {
    return run(call,
               (Routine){ROUTINE_COMBINE, .batches = 1,
                         .operands = {[ROLE_A] = x, [ROLE_C] = y, [ROLE_D] = y}},
               alpha, beta);
}

static cublasStatus_t exchange(BlasCall call, RoutineKind kind, Scalar cosine, Scalar sine,
                               MatrixView x, MatrixView y) {
    return run(call, (Routine){kind, .batches = 1, .operands = {[ROLE_A] = x, [ROLE_B] = y}},
               cosine, sine);
}

static cublasStatus_t reduce(BlasCall call, RoutineKind kind, MatrixView x, MatrixView y,
                             void *result, cudaDataType type) {
    REQUIRE_BLAS(result, call.caller, INVALID_VALUE, "the pointer for the result is null");
    Routine routine = {kind, .batches = 1, .answers_host = true,
                       .operands = {[ROLE_A] = x, [ROLE_B] = y}};
    routine.operands[ROLE_D] = warpstep_vector("result", result, type, 1, 1);
    return run(call, routine, ZERO, ZERO);
}

// A matrix as a call gives it. The rows and columns are those that `operation` leaves.
typedef struct {
    const char *name;
    const void *cells;
    cudaDataType type;
    int rows, columns, leading;
    cublasOperation_t operation;
} Given;

typedef struct {
    int count;
    bool has_pointers;
    long long strides[3];
} Batching;

static cublasStatus_t take_matrix(MatrixView *matrix, Given given, Caller caller) {
    REQUIRE_BLAS((unsigned)given.operation <= CUBLAS_OP_C, caller, INVALID_VALUE,
                 "an operation is not CUBLAS_OP_N, _T or _C");
    REQUIRE_BLAS(given.rows >= 0 && given.columns >= 0, caller, INVALID_VALUE,
                 "a size is negative");
    int rows = given.operation == CUBLAS_OP_N ? given.rows : given.columns;
    int columns = given.operation == CUBLAS_OP_N ? given.columns : given.rows;
    if (given.leading < LARGER(rows, 1)) {
        char reason[200];
        (void)snprintf(reason, sizeof reason,
                       "%s is stored column by column with %d rows, so its leading dimension "
                       "cannot be %d",
                       given.name, rows, given.leading);
        return warpstep_blas_failure(CUBLAS_STATUS_INVALID_VALUE, reason, caller);
    }
    *matrix = warpstep_matrix(given.name, given.cells, given.type, (uint64_t)rows,
                              (uint64_t)columns, (uint64_t)given.leading, given.operation);
    return CUBLAS_STATUS_SUCCESS;
}

// c = alpha a b + beta c
static cublasStatus_t product(BlasCall call, Scalar alpha, Scalar beta, MatrixView matrices[3],
                              Batching batching) {
    REQUIRE_BLAS(batching.count >= 0, call.caller, INVALID_VALUE, "the batch count is negative");
    Routine routine = {ROUTINE_PRODUCT, .batches = (uint64_t)batching.count};
    for (int i = 0; i < 3; i++) {
        matrices[i].is_pointer_array = batching.has_pointers;
        matrices[i].batch_step = (uint64_t)batching.strides[i];
        routine.operands[ROLE_A + i] = matrices[i];
    }
    routine.operands[ROLE_D] = matrices[2];
    return run(call, routine, alpha, beta);
}

static bool are_compatible(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType scale) {
    bool is_short = a == CUDA_R_16F || a == CUDA_R_16BF;
    if (a != b) return false;
    if (a == CUDA_R_8I) return c == scale && (c == CUDA_R_32I || c == CUDA_R_32F);
    return (a == c && a == scale) || (is_short && scale == CUDA_R_32F && (c == a || c == scale));
}

static cublasStatus_t gemm(BlasCall call, Scalar alpha, Scalar beta, const Given given[3],
                           Batching batching) {
    MatrixView matrices[3];
    for (int i = 0; i < 3; i++) {
        cublasStatus_t status = take_matrix(&matrices[i], given[i], call.caller);
        if (status) return status;
    }
    REQUIRE_BLAS(are_compatible(given[0].type, given[1].type, given[2].type, alpha.type),
                 call.caller, NOT_SUPPORTED,
                 "these types of A, B, C and the sum do not go together");
    return product(call, alpha, beta, matrices, batching);
}

// The type of alpha and beta.
static cudaDataType scale_type(WarpstepComputeType compute, cudaDataType result) {
    bool is_complex = result == CUDA_C_32F || result == CUDA_C_64F;
    if (compute < CUBLAS_COMPUTE_16F) return (cudaDataType)compute;
    if (compute <= CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
    if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
    if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC)
        return is_complex ? CUDA_C_64F : CUDA_R_64F;
    return is_complex ? CUDA_C_32F : CUDA_R_32F;
}

static cublasStatus_t gemv(BlasCall call, Scalar alpha, Scalar beta, Given a, MatrixView x,
                           MatrixView y, Batching batching) {
    MatrixView matrices[3] = {[1] = x, y};
    cublasStatus_t status = take_matrix(&matrices[0], a, call.caller);
    if (status) return status;
    REQUIRE_BLAS(x.row_step && y.row_step, call.caller, INVALID_VALUE, "incx or incy is 0");
    matrices[1].rows = matrices[0].columns;
    matrices[2].rows = matrices[0].columns ? matrices[0].rows : 0;
    return product(call, alpha, beta, matrices, batching);
}

static cublasStatus_t ger(BlasCall call, Scalar alpha, MatrixView x, MatrixView y, Given a) {
    MatrixView matrices[3] = {x, transposed(y)};
    cublasStatus_t status = take_matrix(&matrices[2], a, call.caller);
    if (status) return status;
    REQUIRE_BLAS(x.row_step && y.row_step, call.caller, INVALID_VALUE, "incx or incy is 0");
    REQUIRE_BLAS(!y.is_reversed, call.caller, NOT_SUPPORTED, "a negative incy is not supported");
    matrices[0].rows = matrices[2].rows;
    return product(call, alpha, ONE, matrices, (Batching){.count = 1});
}

static cublasStatus_t geam(BlasCall call, Scalar alpha, Scalar beta, const Given given[3]) {
    Routine routine = {ROUTINE_COMBINE, .batches = 1};
    const OperandRole roles[] = {ROLE_A, ROLE_C, ROLE_D};
    for (int i = 0; i < 3; i++) {
        cublasStatus_t status = take_matrix(&routine.operands[roles[i]], given[i], call.caller);
        if (status) return status;
    }
    return run(call, routine, alpha, beta);
}

// These use the names that the header's list gives to the parameters.
// clang-format off
#define SINGLE ((Batching){.count = 1})
#define POINTERS ((Batching){batches, .has_pointers = true})
#define STRIDED ((Batching){batches, false, {strideA, strideB, strideC}})
#define GEMM(Atype, Btype, Ctype, scale, batching) \
    gemm(CALL, SCALAR(alpha, scale), SCALAR(beta, scale), \
         (Given[]){{"A", A, Atype, m, k, lda, transa}, {"B", B, Btype, k, n, ldb, transb}, \
                   {"C", C, Ctype, m, n, ldc, CUBLAS_OP_N}}, batching)
#define GEMM_EX(batching) GEMM(Atype, Btype, Ctype, scale_type(compute, Ctype), batching)
#define GEMV(type, batching) \
    gemv(CALL, SCALAR(alpha, type), SCALAR(beta, type), \
         (Given){"A", A, type, trans ? n : m, trans ? m : n, lda, trans}, \
         VECTOR(x, type), VECTOR(y, type), batching)
#define GER(type, conjugates) \
    ger(CALL, SCALAR(alpha, type), VECTOR(x, type), conjugated_if(conjugates, VECTOR(y, type)), \
        (Given){"A", A, type, m, n, lda, CUBLAS_OP_N})
#define GEAM(type) \
    geam(CALL, SCALAR(alpha, type), SCALAR(beta, type), \
         (Given[]){{"A", A, type, m, n, lda, transa}, {"B", B, type, m, n, ldb, transb}, \
                   {"C", C, type, m, n, ldc, CUBLAS_OP_N}})
// clang-format on

// The choice of an algorithm, or of a type to work in, changes nothing here.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DEFINE(name, parameters, action)                                                           \
    cublasStatus_t name parameters { return action; }
WARPSTEP_CUBLAS_ROUTINES(DEFINE) // NOLINT(misc-unused-parameters)
