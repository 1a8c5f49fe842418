// C's conversions and operators, for the debugger's expressions.
#include "debugger/operands.h"

#include <math.h>

const Type *number_type(TypeKind kind, uint64_t size) {
    static const Type TYPES[] = {
        {TYPE_SIGNED, .size = 4},   {TYPE_UNSIGNED, .size = 4}, {TYPE_SIGNED, .size = 8},
        {TYPE_UNSIGNED, .size = 8}, {TYPE_FLOAT, .size = 4},    {TYPE_FLOAT, .size = 8},
        {TYPE_SIGNED, .size = 2},   {TYPE_UNSIGNED, .size = 2}, {TYPE_SIGNED, .size = 1},
        {TYPE_UNSIGNED, .size = 1}, {TYPE_BOOL, .size = 1}};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (TYPES[i].kind == kind && TYPES[i].size == size) return &TYPES[i];
    return TYPES;
}

static const Type *int_type(void) { return number_type(TYPE_SIGNED, 4); }

Operand integer_operand(const Type *type, uint64_t number, bool defined) {
    if (type->size < sizeof number) number &= ((uint64_t)1 << 8 * type->size) - 1;
    return (Operand){.type = type, .bits = number, .defined = defined};
}

Operand float_operand(const Type *type, double number, bool defined) {
    Operand operand = {.type = type, .defined = defined};
    float narrow = (float)number;
    if (type->size == sizeof number)
        memcpy(&operand.bits, &number, sizeof number);
    else
        memcpy(&operand.bits, &narrow, sizeof narrow);
    return operand;
}

Value operand_value(Operand scalar) { return (Value){scalar.type, scalar.bits, scalar.defined}; }
static double number_of(Operand operand) { return value_number(operand_value(operand)); }
bool operand_is_true(Operand operand) { return number_of(operand) != 0; }

// Sign-extended, if it has a sign.
static uint64_t wide_bits(Operand operand) {
    unsigned unused = operand.type->kind == TYPE_SIGNED ? 64 - 8 * (unsigned)operand.type->size : 0;
    return (uint64_t)((int64_t)(operand.bits << unused) >> unused);
}

// A float that is out of range saturates, as it does on a GPU.
static uint64_t truncated(double number, const Type *type) {
    bool is_signed = type->kind == TYPE_SIGNED;
    int bits = 8 * (int)LARGER(type->size, 4) - is_signed;
    if (isnan(number)) return 0;
    if (number >= ldexp(1, bits)) return UINT64_MAX >> (64 - bits);
    if (number >= 0) return (uint64_t)number;
    return is_signed ? (uint64_t)(int64_t)fmax(number, -ldexp(1, bits)) : 0;
}

Operand operand_convert(Operand operand, const Type *type) {
    if (type->kind == TYPE_FLOAT) return float_operand(type, number_of(operand), operand.defined);
    uint64_t bits = type->kind == TYPE_BOOL            ? operand_is_true(operand)
                    : operand.type->kind == TYPE_FLOAT ? truncated(number_of(operand), type)
                                                       : wide_bits(operand);
    return integer_operand(type, bits, operand.defined);
}

const Type *common_type(const Type *a, const Type *b) {
    if (a->kind == TYPE_POINTER || b->kind == TYPE_POINTER) return a->kind == TYPE_POINTER ? a : b;
    if (a->kind == TYPE_FLOAT || b->kind == TYPE_FLOAT) {
        bool is_double =
            (a->kind == TYPE_FLOAT && a->size == 8) || (b->kind == TYPE_FLOAT && b->size == 8);
        return number_type(TYPE_FLOAT, is_double ? 8 : 4);
    }
    uint64_t size = LARGER(LARGER(a->size, b->size), 4);
    bool is_unsigned = (a->kind == TYPE_UNSIGNED && a->size == size) ||
                       (b->kind == TYPE_UNSIGNED && b->size == size);
    return number_type(is_unsigned ? TYPE_UNSIGNED : TYPE_SIGNED, size);
}

static bool is_comparison(const char *symbol) {
    return symbol[1] == '=' || (!symbol[1] && (*symbol == '<' || *symbol == '>'));
}

static bool compare(Operand a, const char *symbol, Operand b) {
    bool is_less = a.bits < b.bits, is_equal = a.bits == b.bits, is_greater = a.bits > b.bits;
    if (a.type->kind == TYPE_FLOAT) {
        is_less = number_of(a) < number_of(b);
        is_equal = number_of(a) == number_of(b);
        is_greater = number_of(a) > number_of(b);
    } else if (a.type->kind == TYPE_SIGNED) {
        is_less = (int64_t)wide_bits(a) < (int64_t)wide_bits(b);
        is_greater = !is_less && !is_equal;
    }
    if (*symbol == '!') return !is_equal;
    return (*symbol == '<' && is_less) || (*symbol == '>' && is_greater) || (symbol[1] && is_equal);
}

static Operand combine_floats(Evaluation *evaluation, Operand a, const char *symbol, Operand b) {
    double x = number_of(a), y = number_of(b);
    if (!strchr("+-*/", *symbol)) return fail_evaluation(evaluation, "%s needs integers", symbol);
    double result = *symbol == '+'   ? x + y
                    : *symbol == '-' ? x - y
                    : *symbol == '*' ? x * y
                                     : x / y;
    return float_operand(a.type, result, a.defined && b.defined);
}

static uint64_t divide(Operand a, Operand b, bool wants_remainder) {
    if (a.type->kind != TYPE_SIGNED) return wants_remainder ? a.bits % b.bits : a.bits / b.bits;
    int64_t x = (int64_t)wide_bits(a), y = (int64_t)wide_bits(b);
    if (y == -1) return wants_remainder ? 0 : -(uint64_t)x; // INT64_MIN / -1 would trap
    return (uint64_t)(wants_remainder ? x % y : x / y);
}

static uint64_t shift_right(Operand a, uint64_t distance) {
    if (a.type->kind == TYPE_SIGNED)
        return (uint64_t)((int64_t)wide_bits(a) >> SMALLER(distance, 63));
    return distance < 64 ? a.bits >> distance : 0;
}

static Operand combine_integers(Evaluation *evaluation, Operand a, const char *symbol, Operand b) {
    bool defined = a.defined && b.defined;
    uint64_t result = 0;
    switch (*symbol) {
    case '+': result = a.bits + b.bits; break;
    case '-': result = a.bits - b.bits; break;
    case '*': result = a.bits * b.bits; break;
    case '&': result = a.bits & b.bits; break;
    case '|': result = a.bits | b.bits; break;
    case '^': result = a.bits ^ b.bits; break;
    case '<': result = b.bits < 64 ? a.bits << b.bits : 0; break;
    case '>': result = shift_right(a, b.bits); break;
    default:
        if (b.bits != 0) {
            result = divide(a, b, *symbol == '%');
        } else if (defined && !evaluation->is_skipped) {
            evaluation->is_accident |= !evaluation->error.text[0];
            return fail_evaluation(evaluation, "division by zero");
        }
    }
    return integer_operand(a.type, result, defined);
}

static Operand combine_pointers(Evaluation *evaluation, Operand a, const char *symbol, Operand b) {
    if (a.type->kind != TYPE_POINTER && *symbol == '+')
        return combine_pointers(evaluation, b, symbol, a);
    bool defined = a.defined && b.defined, are_both = b.type->kind == TYPE_POINTER;
    if (a.type->kind != TYPE_POINTER || b.type->kind == TYPE_FLOAT ||
        (*symbol != '-' && (*symbol != '+' || are_both)))
        return fail_evaluation(evaluation, "%s cannot take this pointer", symbol);
    uint64_t size = a.type->element ? LARGER(a.type->element->size, 1) : 1;
    if (are_both)
        return integer_operand(number_type(TYPE_SIGNED, 8),
                               (uint64_t)((int64_t)(a.bits - b.bits) / (int64_t)size), defined);
    uint64_t distance = wide_bits(b) * size;
    return integer_operand(a.type, *symbol == '+' ? a.bits + distance : a.bits - distance, defined);
}

Operand operand_combine(Evaluation *evaluation, Operand left, const char *symbol, Operand right) {
    const Type *type = common_type(left.type, right.type);
    if (type->kind == TYPE_POINTER && !is_comparison(symbol))
        return combine_pointers(evaluation, left, symbol, right);
    if (type->kind != TYPE_FLOAT && (!strcmp(symbol, "<<") || !strcmp(symbol, ">>")))
        type = common_type(left.type, int_type());
    left = operand_convert(left, type);
    right = operand_convert(right, type);
    if (is_comparison(symbol)) {
        uint64_t holds = compare(left, symbol, right);
        return integer_operand(int_type(), holds, left.defined && right.defined);
    }
    return type->kind == TYPE_FLOAT ? combine_floats(evaluation, left, symbol, right)
                                    : combine_integers(evaluation, left, symbol, right);
}

static double reciprocal_root(double x) { return 1 / sqrt(x); }

// Whether it is the function, or the one for floats: "sqrt" or "sqrtf".
static bool is_called(const char *name, const char *function) {
    const char *rest = starts_with(name, function) ? name + strlen(function) : "no";
    return !*rest || strcmp(rest, "f") == 0;
}

static bool call_on_one(const char *name, Operand x, Operand *result) {
    static const struct {
        const char *name;
        double (*function)(double);
    } FUNCTIONS[] = {{"fabs", fabs}, {"sqrt", sqrt}, {"rsqrt", reciprocal_root},
                     {"exp", exp},   {"log", log},   {"floor", floor},
                     {"ceil", ceil}, {"sin", sin},   {"cos", cos}};
    double number = number_of(x);
    bool is_float =
        name[strlen(name) - 1] == 'f' || (x.type->kind == TYPE_FLOAT && x.type->size < 8);
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        if (!is_called(name, FUNCTIONS[i].name)) continue;
        *result = float_operand(number_type(TYPE_FLOAT, is_float ? 4 : 8),
                                FUNCTIONS[i].function(number), x.defined);
        return true;
    }
    int answer = !strcmp(name, "isnan")      ? isnan(number) != 0
                 : !strcmp(name, "isinf")    ? isinf(number) != 0
                 : !strcmp(name, "isfinite") ? isfinite(number) != 0
                 : !strcmp(name, "__popc")   ? __builtin_popcount((uint32_t)x.bits)
                                             : -1;
    *result = integer_operand(int_type(), (uint64_t)answer, x.defined);
    return answer >= 0;
}

Operand operand_call(Evaluation *evaluation, const char *name, const Operand *arguments,
                     size_t count) {
    Operand result = arguments[0];
    if (count == 1 && call_on_one(name, arguments[0], &result)) return result;
    if (count == 1 && strcmp(name, "abs") == 0) {
        Operand zero = integer_operand(int_type(), 0, true);
        return number_of(arguments[0]) < 0 ? operand_combine(evaluation, zero, "-", arguments[0])
                                           : arguments[0];
    }
    bool is_min = is_called(name, "min") || is_called(name, "fmin");
    if (count != 2 || !(is_min || is_called(name, "max") || is_called(name, "fmax")))
        return fail_evaluation(evaluation, "the debugger cannot call %s with %s", name,
                               amount(count, "argument").text);
    Operand is_second = operand_combine(evaluation, arguments[1], is_min ? "<" : ">", arguments[0]);
    result = operand_convert(arguments[is_second.bits || isnan(number_of(arguments[0]))],
                             common_type(arguments[0].type, arguments[1].type));
    result.defined = is_second.defined;
    return result;
}
