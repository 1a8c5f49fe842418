// cuBLASLt. Each of its descriptions is a row of numbered attributes, and cublasLtMatmul makes one
// Routine of them.
#include "sim/runtime/host/cublas.h"

enum { ATTRIBUTE_COUNT = CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE + 1, NO_TYPE = -1 };

struct cublasLtAttributes {
    int64_t values[ATTRIBUTE_COUNT];
};

typedef struct cublasLtAttributes Attributes;

// In bytes; 0 for an attribute that is not supported.
static const uint8_t SIZES[HANDLE_KIND_COUNT][ATTRIBUTE_COUNT] = {
    [HANDLE_MATMUL] = {4, 4, 4, 4, 4, [CUBLASLT_MATMUL_DESC_EPILOGUE] = 4,
                       8, [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = 4},
    [HANDLE_LAYOUT] = {4, 4, 8, 8, 8, 4, 8},
    [HANDLE_PREFERENCE] = {[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = 8},
};

static cublasStatus_t create(HandleKind kind, Attributes **result, Attributes first,
                             Caller caller) {
    REQUIRE_BLAS(result, caller, INVALID_VALUE, "the pointer for the result is null");
    (void)GIVE(result, warpstep_new_handle(kind, sizeof first), caller);
    **result = first;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t destroy(HandleKind kind, void *handle, Caller caller) {
    REQUIRE_HANDLE(kind, handle, caller);
    warpstep_free_handle(kind, handle);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_attribute(HandleKind kind, const Attributes *owner, unsigned attribute,
                                      size_t size, Caller caller) {
    REQUIRE_HANDLE(kind, owner, caller);
    REQUIRE_BLAS(attribute < ATTRIBUTE_COUNT && SIZES[kind][attribute], caller, NOT_SUPPORTED,
                 "the attribute is not supported");
    REQUIRE_BLAS(size == SIZES[kind][attribute], caller, INVALID_VALUE,
                 "the size is not that of the attribute");
    return CUBLAS_STATUS_SUCCESS;
}

#define DESCRIPTION(Name, Attribute, kind)                                                         \
    cublasStatus_t Name##Destroy(Name##_t owner) { return destroy(kind, owner, HERE); }            \
    cublasStatus_t Name##SetAttribute(Name##_t owner, Attribute attribute, const void *value,      \
                                      size_t size) {                                               \
        cublasStatus_t status = check_attribute(kind, owner, attribute, size, HERE);               \
        if (!status)                                                                               \
            owner->values[attribute] =                                                             \
                size == 4 ? *(const int32_t *)value : *(const int64_t *)value;                     \
        return status;                                                                             \
    }                                                                                              \
    cublasStatus_t Name##GetAttribute(Name##_t owner, Attribute attribute, void *value,            \
                                      size_t size, size_t *written) {                              \
        cublasStatus_t status = check_attribute(kind, owner, attribute, size, HERE);               \
        if (!status) memcpy(value, &owner->values[attribute], size);                               \
        if (!status && written) *written = size;                                                   \
        return status;                                                                             \
    }
DESCRIPTION(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, HANDLE_MATMUL)
DESCRIPTION(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, HANDLE_LAYOUT)
DESCRIPTION(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, HANDLE_PREFERENCE)

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
    return create(HANDLE_LT, (Attributes **)handle, (Attributes){0}, HERE);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(HANDLE_LT, handle, HERE); }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *matmul, cublasComputeType_t compute,
                                        cudaDataType scale) {
    Attributes first = {{compute,
                         scale, [CUBLASLT_MATMUL_DESC_EPILOGUE] = CUBLASLT_EPILOGUE_DEFAULT,
                         [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = NO_TYPE}};
    return create(HANDLE_MATMUL, matmul, first, HERE);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
    Attributes first = {{type, CUBLASLT_ORDER_COL, (int64_t)rows, (int64_t)columns, leading, 1}};
    return create(HANDLE_LAYOUT, layout, first, HERE);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
    return create(HANDLE_PREFERENCE, preference, (Attributes){0}, HERE);
}

// There is one algorithm, and it needs no workspace.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t *results,
                                              int *count) {
    (void)a, (void)b, (void)c, (void)d;
    REQUIRE_HANDLE(HANDLE_LT, handle, HERE);
    REQUIRE_HANDLE(HANDLE_MATMUL, matmul, HERE);
    REQUIRE_HANDLE(HANDLE_PREFERENCE, preference, HERE);
    REQUIRE_BLAS(wanted > 0 && results && count, HERE, INVALID_VALUE,
                 "there is no room for a result");
    (void)GIVE(results, (cublasLtMatmulHeuristicResult_t){.wavesCount = 1}, HERE);
    (void)GIVE(count, 1, HERE);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t take_layout(MatrixView *matrix, const char *name, const void *cells,
                                  const Attributes *layout, int64_t operation, Caller caller) {
    REQUIRE_HANDLE(HANDLE_LAYOUT, layout, caller);
    const int64_t *values = layout->values;
    // Row by row, a matrix is stored as its transpose is column by column.
    bool by_rows = values[CUBLASLT_MATRIX_LAYOUT_ORDER] == CUBLASLT_ORDER_ROW;
    uint64_t rows = (uint64_t)values[CUBLASLT_MATRIX_LAYOUT_ROWS + by_rows];
    uint64_t columns = (uint64_t)values[CUBLASLT_MATRIX_LAYOUT_COLS - by_rows];
    uint64_t leading = (uint64_t)values[CUBLASLT_MATRIX_LAYOUT_LD];
    REQUIRE_BLAS(leading >= rows && LARGER(leading, columns) <= INT32_MAX, caller, INVALID_VALUE,
                 "a leading dimension is too small for its matrix");
    *matrix = warpstep_matrix(name, cells, (cudaDataType)values[CUBLASLT_MATRIX_LAYOUT_TYPE], rows,
                              columns, leading,
                              by_rows != (operation != CUBLAS_OP_N) ? CUBLAS_OP_T : CUBLAS_OP_N);
    matrix->is_conjugated = operation == CUBLAS_OP_C;
    matrix->batch_step = (uint64_t)values[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET];
    return CUBLAS_STATUS_SUCCESS;
}

static void take_epilogue(Routine *routine, const int64_t *values) {
    int64_t epilogue = values[CUBLASLT_MATMUL_DESC_EPILOGUE];
    int64_t type = values[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE];
    const MatrixView *result = &routine->operands[ROLE_D];
    if (epilogue & CUBLASLT_EPILOGUE_RELU) routine->activation = ACTIVATION_RELU;
    if (epilogue & CUBLASLT_EPILOGUE_GELU) routine->activation = ACTIVATION_GELU;
    if (epilogue & CUBLASLT_EPILOGUE_BIAS)
        routine->operands[ROLE_BIAS] =
            warpstep_vector("bias", (const void *)values[CUBLASLT_MATMUL_DESC_BIAS_POINTER],
                            type == NO_TYPE ? result->type : (cudaDataType)type, result->rows, 1);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t a,
                              const void *B, cublasLtMatrixLayout_t b, const void *beta,
                              const void *C, cublasLtMatrixLayout_t c, void *D,
                              cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t workspace_size, cudaStream_t stream) {
    (void)algorithm, (void)workspace, (void)workspace_size;
    // A handle of cuBLAS's serves here too.
    if (!warpstep_is_handle(HANDLE_BLAS, handle)) REQUIRE_HANDLE(HANDLE_LT, handle, HERE);
    REQUIRE_HANDLE(HANDLE_MATMUL, matmul, HERE);
    const int64_t *values = matmul->values;
    Routine routine = {.kind = ROUTINE_PRODUCT};
    MatrixView *left = &routine.operands[ROLE_A], *right = &routine.operands[ROLE_B];
    MatrixView *added = &routine.operands[ROLE_C], *result = &routine.operands[ROLE_D];
    cublasStatus_t status = take_layout(left, "A", A, a, values[CUBLASLT_MATMUL_DESC_TRANSA], HERE);
    if (!status) status = take_layout(right, "B", B, b, values[CUBLASLT_MATMUL_DESC_TRANSB], HERE);
    if (!status) status = take_layout(added, "C", C, c, CUBLAS_OP_N, HERE);
    if (!status) status = take_layout(result, "D", D, d, CUBLAS_OP_N, HERE);
    if (status) return status;
    REQUIRE_BLAS(left->columns == right->rows && left->rows == result->rows &&
                     right->columns == result->columns && added->rows == result->rows &&
                     added->columns == result->columns,
                 HERE, INVALID_VALUE, "the sizes of the four matrices do not match");
    routine.batches = (uint64_t)LARGER(d->values[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT], 0);
    take_epilogue(&routine, values);
    cudaDataType scale = (cudaDataType)values[CUBLASLT_MATMUL_DESC_SCALE_TYPE];
    return warpstep_run_blas(
        routine, (Scalar){"alpha", alpha, scale, 0}, (Scalar){"beta", beta, scale, 0},
        (BlasSetting){stream, values[CUBLASLT_MATMUL_DESC_POINTER_MODE] != 0, HERE});
}
