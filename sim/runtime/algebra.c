// OpenBLAS multiplies matrices. All else is a loop over cells, worked out in double and rounded
// once, which is what a GPU's fused multiply-add gives.
#include "sim/runtime/algebra.h"

#include "sim/runtime/cell_values.h"

#include <dlfcn.h>

// A number, and the origin of the first undefined cell that went into it, or 0.
typedef struct {
    double complex number;
    uint8_t origin;
} Value;

static uint64_t cell_offset(const Operand *operand, uint64_t row, uint64_t column) {
    const MatrixView *shape = &operand->shape;
    if (shape->is_reversed) row = shape->rows - 1 - row;
    return operand->offset +
           (row * shape->row_step + column * shape->column_step) * cell_size(shape->type);
}

static uint8_t origin_at(Batch *batch, const Operand *operand, uint64_t offset) {
    uint8_t state = operand->object->definedness[offset];
    if (state != NEVER_WRITTEN) return state == DEFINED ? 0 : state;
    return origins_intern(batch->origins,
                          (Origin){ORIGIN_MEMORY, .source = batch->operation->site,
                                   .object = operand->object->id, .name = batch->operation->name,
                                   .offset = (uint32_t)offset});
}

// An operand that is not used reads as 0.
static Value load(Batch *batch, OperandRole role, uint64_t row, uint64_t column) {
    const Operand *operand = &batch->operands[role];
    if (!operand->object) return (Value){0};
    uint64_t offset = cell_offset(operand, row, column);
    double complex number = cell_value(operand->object->bytes + offset, operand->shape.type);
    return (Value){operand->shape.is_conjugated ? conj(number) : number,
                   operand->has_undefined ? origin_at(batch, operand, offset) : 0};
}

static void store(Batch *batch, OperandRole role, uint64_t row, uint64_t column, Value value) {
    const Operand *operand = &batch->operands[role];
    if (!operand->object) return;
    uint64_t offset = cell_offset(operand, row, column);
    set_cell_value(operand->object->bytes + offset, operand->shape.type, value.number);
    memset(operand->object->definedness + offset, value.origin ? value.origin : DEFINED,
           cell_size(operand->shape.type));
}

// factor * x + sum. Real numbers stay real, even if they are infinite.
static Value multiply_add(double complex factor, Value x, Value sum) {
    bool is_real = cimag(factor) == 0 && cimag(x.number) == 0;
    return (Value){is_real ? complex_of(fma(creal(factor), creal(x.number), creal(sum.number)),
                                        cimag(sum.number))
                           : factor * x.number + sum.number,
                   x.origin ? x.origin : sum.origin};
}

static Value scaled(double complex factor, Value x) {
    // Adding -0 changes nothing, not even the sign of a 0.
    return multiply_add(factor, x, (Value){.number = -0.0});
}

// ---- Products ----

// BLAS's Fortran interface takes everything by address, so its four types share one signature.
typedef void Gemm(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
                  const int *k, const void *alpha, const void *a, const int *lda, const void *b,
                  const int *ldb, const void *beta, void *c, const int *ldc);

static Gemm *gemms[CUDA_C_64F + 1]; // by type

bool load_openblas(void) {
    static const char *const NAMES[COUNT_OF(gemms)] = {[CUDA_R_32F] = "sgemm_",
                                                       [CUDA_R_64F] = "dgemm_",
                                                       [CUDA_C_32F] = "cgemm_",
                                                       [CUDA_C_64F] = "zgemm_"};
    if (gemms[CUDA_R_32F]) return true;
    const char *chosen = getenv("WARPSTEP_OPENBLAS");
    void *library = dlopen(chosen && *chosen ? chosen : "libopenblas.so.0", RTLD_NOW);
    for (size_t i = 0; library && i < COUNT_OF(gemms); i++)
        if (NAMES[i]) *(void **)&gemms[i] = dlsym(library, NAMES[i]);
    return gemms[CUDA_R_32F] != NULL;
}

// Sums of 16-bit floats are kept in float, and those of integers in double, which holds them whole.
static cudaDataType working_type(cudaDataType type) {
    if (type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F) return type;
    return type == CUDA_R_8I ? CUDA_R_64F : CUDA_R_32F;
}

// A factor in a form that BLAS takes.
typedef struct {
    const void *cells; // NULL if there was no memory for them
    int leading;
    char transpose;
    void *copy;
} Factor;

static Factor prepare_factor(Batch *batch, OperandRole role, cudaDataType type) {
    const Operand *operand = &batch->operands[role];
    const MatrixView *shape = &operand->shape;
    const uint8_t *bytes = operand->object->bytes + operand->offset;
    if (shape->type == type && !shape->is_reversed && !shape->is_conjugated) {
        if (shape->row_step == 1 && shape->column_step >= shape->rows)
            return (Factor){bytes, (int)shape->column_step, 'N', NULL};
        if (shape->column_step == 1 && shape->row_step >= shape->columns)
            return (Factor){bytes, (int)shape->row_step, 'T', NULL};
    }
    uint8_t *copy = calloc(shape->rows * shape->columns, cell_size(type)), *cell = copy;
    for (uint64_t column = 0; copy && column < shape->columns; column++)
        for (uint64_t row = 0; row < shape->rows; row++, cell += cell_size(type))
            set_cell_value(cell, type, load(batch, role, row, column).number);
    return (Factor){copy, (int)shape->rows, 'N', copy};
}

// A times B, column after column; or NULL.
static uint8_t *multiply(Batch *batch, cudaDataType type) {
    const MatrixView *result = &batch->operands[ROLE_D].shape;
    int m = (int)result->rows, n = (int)result->columns;
    int k = (int)batch->operands[ROLE_A].shape.columns;
    Factor a = prepare_factor(batch, ROLE_A, type), b = prepare_factor(batch, ROLE_B, type);
    uint8_t *product = a.cells && b.cells ? calloc((size_t)m * n, cell_size(type)) : NULL;
    double complex one = 0, zero = 0;
    set_cell_value(&one, type, 1);
    if (product)
        gemms[type](&a.transpose, &b.transpose, &m, &n, &k, &one, a.cells, &a.leading, b.cells,
                    &b.leading, &zero, product, &m);
    free(a.copy);
    free(b.copy);
    return product;
}

// For each row of A, or each column of B, the origin of an undefined cell in it.
static void find_undefined_lines(Batch *batch, OperandRole role, uint8_t *origins) {
    const Operand *operand = &batch->operands[role];
    for (uint64_t column = 0; operand->has_undefined && column < operand->shape.columns; column++)
        for (uint64_t row = 0; row < operand->shape.rows; row++) {
            uint8_t *origin = &origins[role == ROLE_A ? row : column];
            if (!*origin) *origin = load(batch, role, row, column).origin;
        }
}

static double complex activate(Activation activation, double complex number) {
    double x = creal(number);
    if (activation == ACTIVATION_RELU) return fmax(x, 0);
    if (activation != ACTIVATION_GELU) return number;
    return x / 2 * (1 + tanh(sqrt(M_2_PI) * (x + 0.044715 * x * x * x)));
}

static bool compute_product(Batch *batch) {
    uint64_t rows = batch->operands[ROLE_D].shape.rows;
    uint64_t columns = batch->operands[ROLE_D].shape.columns;
    cudaDataType type = working_type(batch->operands[ROLE_A].shape.type);
    bool has_factors = batch->operands[ROLE_A].object && batch->operands[ROLE_B].object;
    uint8_t *product = has_factors ? multiply(batch, type) : NULL;
    if (has_factors && !product) return false;
    uint8_t *row_origins = allocate(rows + columns, 1), *column_origins = row_origins + rows;
    if (product) find_undefined_lines(batch, ROLE_A, row_origins);
    if (product) find_undefined_lines(batch, ROLE_B, column_origins);

    for (uint64_t column = 0; column < columns; column++)
        for (uint64_t row = 0; row < rows; row++) {
            Value term = {0, row_origins[row] ? row_origins[row] : column_origins[column]};
            if (product)
                term.number = cell_value(product + (column * rows + row) * cell_size(type), type);
            Value sum = multiply_add(batch->beta, load(batch, ROLE_C, row, column),
                                     load(batch, ROLE_BIAS, row, 0));
            sum = multiply_add(batch->alpha, term, sum);
            sum.number = activate(batch->routine->activation, sum.number);
            store(batch, ROLE_D, row, column, sum);
        }
    free(row_origins);
    free(product);
    return true;
}

// ---- Cell by cell ----

static void compute_cell(Batch *batch, uint64_t row, uint64_t column) {
    Value a = load(batch, ROLE_A, row, column), b = load(batch, ROLE_B, row, column);
    switch (batch->routine->kind) {
    case ROUTINE_SWAP:
        store(batch, ROLE_A, row, column, b);
        store(batch, ROLE_B, row, column, a);
        break;
    case ROUTINE_ROTATE:
        store(batch, ROLE_A, row, column, multiply_add(batch->alpha, a, scaled(batch->beta, b)));
        store(batch, ROLE_B, row, column, multiply_add(batch->alpha, b, scaled(-batch->beta, a)));
        break;
    case ROUTINE_FILL: store(batch, ROLE_D, row, column, (Value){.number = batch->alpha}); break;
    default:
        store(batch, ROLE_D, row, column,
              batch->operands[ROLE_C].object
                  ? multiply_add(batch->alpha, a,
                                 scaled(batch->beta, load(batch, ROLE_C, row, column)))
                  : scaled(batch->alpha, a));
    }
}

static void reduce(Batch *batch) {
    RoutineKind kind = batch->routine->kind;
    const Operand *vector = &batch->operands[ROLE_A];
    Value result = {0};
    long double squares = 0; // which no double can overflow
    double best = 0;
    for (uint64_t row = 0; vector->object && row < vector->shape.rows; row++) {
        Value x = load(batch, ROLE_A, row, 0);
        long double real = creal(x.number), imaginary = cimag(x.number);
        double size = (double)(fabsl(real) + fabsl(imaginary)); // as BLAS measures it
        squares += real * real + imaginary * imaginary;
        if (!result.origin) result.origin = x.origin;
        if (kind == ROUTINE_DOT) {
            result = multiply_add(x.number, load(batch, ROLE_B, row, 0), result);
        } else if (kind == ROUTINE_ABSOLUTE_SUM) {
            result.number += size;
        } else if (!row || (kind == ROUTINE_LARGEST ? size > best : size < best)) {
            best = size;
            result.number = (double)row + 1;
        }
    }
    if (kind == ROUTINE_NORM) result.number = (double)sqrtl(squares);
    store(batch, ROLE_D, 0, 0, result);
}

bool compute_batch(Batch *batch) {
    RoutineKind kind = batch->routine->kind;
    if (kind == ROUTINE_PRODUCT) return compute_product(batch);
    if (kind >= ROUTINE_DOT && kind <= ROUTINE_SMALLEST) {
        reduce(batch);
        return true;
    }
    const MatrixView *shape =
        &batch->operands[batch->operands[ROLE_D].object ? ROLE_D : ROLE_A].shape;
    for (uint64_t column = 0; column < shape->columns; column++)
        for (uint64_t row = 0; row < shape->rows; row++) compute_cell(batch, row, column);
    return true;
}
