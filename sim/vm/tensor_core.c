// A tensor core does not add its products one by one. It takes up to 16 of them, and the sum so
// far, lines them all up with the largest, and cuts each off 25 bits below that one's leading bit.
// The sum of what is left is exact, and is rounded once: towards zero, if the result is a float.
// Doubles and integers are added in the ordinary way.
#include "sim/vm/tensor_core.h"

#include "sim/include/warpstep/numerics.h"
#include "sim/vm/arithmetic.h"
#include "sim/vm/lanes.h"

#include <float.h>

enum { STRIP = 8 }; // columns that are worked on together; every n is a multiple of it

#define KEPT_RANGE 0x1p25
#define SMALLEST_LEAD 0x1p-133

// A matrix as numbers. A cell's *lead* is the value of the bit that its exponent stands for.
typedef struct {
    double numbers[MAX_MATRIX_CELLS]; // 0 in place of an infinity or a NaN
    double leads[MAX_MATRIX_CELLS];   // 0 for a zero
    bool is_finite;
} Decoded;

static double smallest_normal(WarpstepCellType type) {
    return type == WARPSTEP_BF16 || type == WARPSTEP_TF32 || type == WARPSTEP_F32 ? FLT_MIN
                                                                                  : 0x1p-14;
}

INLINED double lead_of(double number, double least) {
    double lead = double_of_bits(bits_of_double(number) & 0x7ff0000000000000);
    return number == 0 ? 0 : LARGER(lead, least);
}

static void decode(const Matrix *matrix, Decoded *decoded) {
    const FragmentLayout *layout = &matrix->layout;
    double least = smallest_normal(layout->type);
    decoded->is_finite = true;
    for (unsigned i = 0; i < layout->rows * layout->columns; i++) {
        double number = cell_number(layout->type, matrix->cells[i]);
        decoded->is_finite &= isfinite(number) != 0;
        decoded->numbers[i] = isfinite(number) ? number : 0;
        decoded->leads[i] = lead_of(decoded->numbers[i], least);
    }
}

// The values of k that are added in one step, and where their cells are.
typedef struct {
    unsigned depths[16], count;
    unsigned k, n;
} Step;

// Adds the step's products to a strip of sums: from A's row `row`, and B's columns from `column`.
VECTORISED static void add_products(const Decoded *a, const Decoded *b, const Step *step,
                                    MatrixCell first, double least, double *restrict sums) {
    double leads[STRIP], scales[STRIP], totals[STRIP];
    for (unsigned j = 0; j < STRIP; j++) leads[j] = LARGER(lead_of(sums[j], least), SMALLEST_LEAD);
    for (unsigned i = 0; i < step->count; i++) {
        double left = a->leads[first.row * step->k + step->depths[i]];
        const double *right = &b->leads[step->depths[i] * step->n + first.column];
        LANES_ARE_INDEPENDENT
        for (unsigned j = 0; j < STRIP; j++) leads[j] = LARGER(left * right[j], leads[j]);
    }
    for (unsigned j = 0; j < STRIP; j++) {
        scales[j] = KEPT_RANGE / leads[j];
        totals[j] = (int32_t)(sums[j] * scales[j]);
    }
    for (unsigned i = 0; i < step->count; i++) {
        double left = a->numbers[first.row * step->k + step->depths[i]];
        const double *right = &b->numbers[step->depths[i] * step->n + first.column];
        LANES_ARE_INDEPENDENT
        for (unsigned j = 0; j < STRIP; j++) totals[j] += (int32_t)(left * right[j] * scales[j]);
    }
    for (unsigned j = 0; j < STRIP; j++) sums[j] = totals[j] / scales[j];
}

static uint64_t encode(WarpstepCellType type, double number) {
    if (type == WARPSTEP_F16) return __warpstep_to_16_bits(number, 10, WARPSTEP_ROUND_rn);
    return bits_of_float_result((float)number);
}

static uint64_t round_sum(WarpstepCellType type, double sum) {
    uint64_t bits = encode(type, sum);
    if (type == WARPSTEP_F16) return bits == 0x8000 ? 0 : bits;
    if (fabs(sum) < 0x1p128 && fabs(cell_number(type, bits)) > fabs(sum)) bits--;
    return bits == 0x80000000 ? 0 : bits;
}

// What ordinary arithmetic makes of a step, for the infinities and NaNs that it may come to.
static double plain_sum(const Matrix *a, const Matrix *b, const Step *step, MatrixCell cell) {
    double sum = 0;
    for (unsigned i = 0; i < step->count; i++)
        sum += cell_number(a->layout.type, a->cells[cell.row * step->k + step->depths[i]]) *
               cell_number(b->layout.type, b->cells[step->depths[i] * step->n + cell.column]);
    return sum;
}

typedef struct {
    Matrix *matrices;
    Decoded a, b;
} Product;

// D = the step's products + `addend`, which may be D itself.
static void take_step(Product *product, const Step *step, const Matrix *addend) {
    Matrix *d = &product->matrices[WARPSTEP_D];
    bool is_finite = product->a.is_finite && product->b.is_finite;
    for (unsigned first = 0; first < d->layout.rows * step->n; first += STRIP) {
        MatrixCell cell = {first / step->n, first % step->n};
        double before[STRIP], sums[STRIP];
        for (unsigned j = 0; j < STRIP; j++) {
            before[j] = cell_number(addend->layout.type, addend->cells[first + j]);
            sums[j] = isfinite(before[j]) ? before[j] : 0;
        }
        add_products(&product->a, &product->b, step, cell, smallest_normal(addend->layout.type),
                     sums);
        for (unsigned j = 0; j < STRIP; j++, cell.column++) {
            if (!is_finite)
                before[j] += plain_sum(&product->matrices[WARPSTEP_A],
                                       &product->matrices[WARPSTEP_B], step, cell);
            d->cells[first + j] =
                round_sum(d->layout.type, isfinite(before[j]) ? sums[j] : before[j]);
        }
    }
}

// An H100 has no mma.sync for 8-bit floats. It widens them to halves, takes two steps from zero
// with the low and then the high halves of the registers, and adds C last.
static void multiply_8_bit_floats(Product *product, Step step) {
    const Matrix *c = &product->matrices[WARPSTEP_C];
    Matrix *d = &product->matrices[WARPSTEP_D];
    unsigned cells = d->layout.rows * d->layout.columns;
    memset(d->cells, 0, cells * sizeof *d->cells);
    step.count = step.k / 2;
    for (unsigned high = 0; high < 2; high++) {
        for (unsigned i = 0; i < step.count; i++) step.depths[i] = i / 2 * 4 + high * 2 + i % 2;
        take_step(product, &step, d);
    }
    for (unsigned i = 0; i < cells; i++)
        d->cells[i] = encode(d->layout.type, cell_number(d->layout.type, d->cells[i]) +
                                                 cell_number(c->layout.type, c->cells[i]));
}

static void multiply_short_floats(Matrix matrices[4]) {
    Product product;
    product.matrices = matrices;
    decode(&matrices[WARPSTEP_A], &product.a);
    decode(&matrices[WARPSTEP_B], &product.b);
    Step step = {.k = matrices[WARPSTEP_A].layout.columns,
                 .n = matrices[WARPSTEP_B].layout.columns};
    if (matrices[WARPSTEP_A].layout.bits == 8) {
        multiply_8_bit_floats(&product, step);
        return;
    }
    // wmma's tf32 shape is made of the hardware's smaller one.
    bool is_split = matrices[WARPSTEP_A].layout.type == WARPSTEP_TF32 && step.n > STRIP;
    step.count = is_split ? step.k / 2 : step.k;
    for (unsigned done = 0; done < step.k; done += step.count) {
        for (unsigned i = 0; i < step.count; i++) step.depths[i] = done + i;
        take_step(&product, &step, &matrices[done ? WARPSTEP_D : WARPSTEP_C]);
    }
}

static void multiply_doubles(Matrix matrices[4]) {
    const Matrix *a = &matrices[WARPSTEP_A], *b = &matrices[WARPSTEP_B];
    unsigned k = a->layout.columns, n = b->layout.columns;
    for (unsigned cell = 0; cell < a->layout.rows * n; cell++) {
        double sum = double_of_bits(matrices[WARPSTEP_C].cells[cell]);
        for (unsigned i = 0; i < k; i++)
            sum = fma(double_of_bits(a->cells[cell / n * k + i]),
                      double_of_bits(b->cells[i * n + cell % n]), sum);
        matrices[WARPSTEP_D].cells[cell] = bits_of_double(sum);
    }
}

static void multiply_integers(Matrix matrices[4], bool saturates) {
    Decoded a = {0}, b = {0};
    decode(&matrices[WARPSTEP_A], &a);
    decode(&matrices[WARPSTEP_B], &b);
    unsigned k = matrices[WARPSTEP_A].layout.columns, n = matrices[WARPSTEP_B].layout.columns;
    for (unsigned cell = 0; cell < matrices[WARPSTEP_A].layout.rows * n; cell++) {
        double sum = (int32_t)matrices[WARPSTEP_C].cells[cell];
        for (unsigned i = 0; i < k; i++)
            sum += a.numbers[cell / n * k + i] * b.numbers[i * n + cell % n];
        if (saturates) sum = LARGER(SMALLER(sum, INT32_MAX), INT32_MIN);
        matrices[WARPSTEP_D].cells[cell] = (uint32_t)(int64_t)sum;
    }
}

void multiply_accumulate(Matrix matrices[4], bool saturates) {
    switch (matrices[WARPSTEP_D].layout.type) {
    case WARPSTEP_F64: multiply_doubles(matrices); break;
    case WARPSTEP_S32: multiply_integers(matrices, saturates); break;
    default: multiply_short_floats(matrices); break;
    }
}
