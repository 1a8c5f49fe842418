// A cell's types, and its text.
#include "gpu/trace/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum number_kind { SIGNED, UNSIGNED, FLOAT };

static const struct {
    const char *name;
    size_t size;
    enum number_kind kind;
} TYPES[TRACE_TYPE_COUNT] = {
    [TRACE_I8] = {"i8", 1, SIGNED},   [TRACE_U8] = {"u8", 1, UNSIGNED},
    [TRACE_I16] = {"i16", 2, SIGNED}, [TRACE_U16] = {"u16", 2, UNSIGNED},
    [TRACE_I32] = {"i32", 4, SIGNED}, [TRACE_U32] = {"u32", 4, UNSIGNED},
    [TRACE_I64] = {"i64", 8, SIGNED}, [TRACE_U64] = {"u64", 8, UNSIGNED},
    [TRACE_F16] = {"f16", 2, FLOAT},  [TRACE_F32] = {"f32", 4, FLOAT},
    [TRACE_F64] = {"f64", 8, FLOAT},
};

static const char STATE_MARKS[] = {
    [TRACE_UNDEFINED] = '?', [TRACE_UNORDERED] = '~', [TRACE_ADDRESS] = '@'};

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_FRACTION_BITS = 10 };

size_t trace_type_size(enum trace_type type) { return TYPES[type].size; }
const char *trace_type_name(enum trace_type type) { return TYPES[type].name; }
bool trace_type_is_float(enum trace_type type) { return TYPES[type].kind == FLOAT; }

static double half_value(uint64_t bits) {
    uint64_t magnitude = bits & (HALF_SIGN - 1), one = 1 << HALF_FRACTION_BITS;
    uint64_t exponent = magnitude / one, fraction = magnitude % one;
    double value = (double)(exponent ? (one + fraction) << (exponent - 1) : fraction) * 0x1p-24;
    if (magnitude >= HALF_INFINITY) value = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -value : value;
}

// Halves grow with their bits, so the nearest is found by bisection.
static uint64_t half_bits(double value) {
    if (isnan(value)) return HALF_NAN;
    uint64_t sign = signbit(value) ? HALF_SIGN : 0, low = 0, high = HALF_INFINITY;
    double magnitude = sign ? -value : value;
    if (isinf(value)) return sign | HALF_INFINITY;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        *(half_value(middle) <= magnitude ? &low : &high) = middle;
    }
    return sign | (magnitude - half_value(low) <= half_value(high) - magnitude ? low : high);
}

double trace_float_value(enum trace_type type, uint64_t bits) {
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return type == TRACE_F16 ? half_value(bits) : type == TRACE_F32 ? single : wide;
}

static bool parse_float(enum trace_type type, const char *text, uint64_t *bits) {
    char *end;
    double wide = strtod(text, &end);
    *bits = 0;
    if (type == TRACE_F32) {
        float single = strtof(text, NULL);
        memcpy(bits, &single, sizeof single);
    } else if (type == TRACE_F64) {
        memcpy(bits, &wide, sizeof wide);
    } else {
        *bits = half_bits(wide);
    }
    return end != text && *end == '\0';
}

static void float_text(enum trace_type type, uint64_t bits, char text[TRACE_CELL_TEXT_SIZE]) {
    double value = trace_float_value(type, bits);
    for (int digits = type == TRACE_F64 ? 15 : 6; digits <= 17; digits++) {
        uint64_t read_back;
        snprintf(text, TRACE_CELL_TEXT_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (isnan(value) || (parse_float(type, text, &read_back) && read_back == bits)) return;
    }
}

static uint64_t type_mask(enum trace_type type) {
    return UINT64_MAX >> (64 - 8 * TYPES[type].size);
}

void trace_cell_text(enum trace_type type, struct trace_cell cell,
                     char text[TRACE_CELL_TEXT_SIZE]) {
    uint64_t mask = type_mask(type);
    if (cell.state != TRACE_DEFINED)
        snprintf(text, TRACE_CELL_TEXT_SIZE, "%c", STATE_MARKS[cell.state]);
    else if (TYPES[type].kind == FLOAT)
        float_text(type, cell.bits, text);
    else if (TYPES[type].kind == SIGNED && cell.bits > mask / 2)
        snprintf(text, TRACE_CELL_TEXT_SIZE, "-%" PRIu64, -cell.bits & mask);
    else
        snprintf(text, TRACE_CELL_TEXT_SIZE, "%" PRIu64, cell.bits);
}

bool trace_parse_number(const char *text, uint64_t *number) {
    if (*text < '0' || *text > '9') return false;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && *end == '\0';
}

bool trace_parse_cell(enum trace_type type, const char *text, struct trace_cell *cell) {
    *cell = (struct trace_cell){0, TRACE_DEFINED};
    for (enum trace_state state = TRACE_UNDEFINED; state <= TRACE_ADDRESS; state++)
        if (text[0] == STATE_MARKS[state] && text[1] == '\0') cell->state = state;
    if (cell->state != TRACE_DEFINED) return true;
    if (TYPES[type].kind == FLOAT) return parse_float(type, text, &cell->bits);

    bool is_signed = TYPES[type].kind == SIGNED, negative = is_signed && text[0] == '-';
    uint64_t magnitude, mask = type_mask(type);
    if (!trace_parse_number(text + negative, &magnitude)) return false;
    cell->bits = (negative ? -magnitude : magnitude) & mask;
    return magnitude <= (is_signed ? mask / 2 + negative : mask);
}
