// Arithmetic in generated code: calls of the formulas in formulas/formulas.c, which clang inlines.
#include "sim/native/formulas.h"
#include "sim/native/generate.h"
#include "sim/vm/library.h"

// The formulas take pointers, since C has no portable way to pass a long vector.
static void define_wrapper(Generator *generator, const char *name, unsigned width, Value result,
                           const Value operands[3]) {
    char *text = NULL;
    append_text(&text, "define internal %s @%s_%u(%s %%a0, %s %%a1, %s %%a2) alwaysinline #0 {\n",
                type_of(result).text, name, is_vector(result), type_of(operands[0]).text,
                type_of(operands[1]).text, type_of(operands[2]).text);
    for (unsigned i = 0; i < 3; i++)
        append_text(&text, "%%p%u = alloca %s\nstore %s %%a%u, ptr %%p%u\n", i,
                    type_of(operands[i]).text, type_of(operands[i]).text, i, i);
    define_once(generator, "declare void @formula_%s_%u(ptr, ptr, ptr, ptr)", name, width);
    define_once(generator,
                "%s%%p = alloca %s\n"
                "call void @formula_%s_%u(ptr %%p, ptr %%p0, ptr %%p1, ptr %%p2) alwaysinline\n"
                "%%r = load %s, ptr %%p\nret %s %%r\n}",
                text, type_of(result).text, name, width, type_of(result).text,
                type_of(result).text);
    arrfree(text);
}

// The operands are all scalars or all vectors.
static Value call_formula(Generator *generator, const char *name, Value result,
                          const Value operands[3]) {
    define_wrapper(generator, name, is_vector(result) ? generator->plan->width : 1, result,
                   operands);
    result.name =
        write_value_of(generator, "call %s @%s_%u(%s %s, %s %s, %s %s)", type_of(result).text, name,
                       is_vector(result), type_of(operands[0]).text, operands[0].name.text,
                       type_of(operands[1]).text, operands[1].name.text, type_of(operands[2]).text,
                       operands[2].name.text);
    return result;
}

Value apply_formula(Generator *generator, const char *name, unsigned result_bits,
                    const Value operands[3]) {
    bool varies = false;
    for (unsigned i = 0; i < 3; i++) varies |= !is_uniform(operands[i].shape);
    Value given[3];
    for (unsigned i = 0; i < 3; i++)
        given[i] = varies ? as_vector(generator, operands[i]) : operands[i];
    Value result = {.bits = result_bits, .shape.kind = varies ? SHAPE_VARYING : SHAPE_LINEAR};
    return call_formula(generator, name, result, given);
}

// A division by a positive constant has no edge case, and clang makes a multiplication of it.
static const char *plain_division(Opcode opcode, Value divisor) {
    if (!divisor.shape.is_constant || divisor.shape.value - 1 >= INT32_MAX) return NULL;
    switch (opcode) {
    case OP_DIVIDE_U:
    case OP_DIVIDE_U64: return "udiv";
    case OP_DIVIDE_S:
    case OP_DIVIDE_S64: return "sdiv";
    case OP_REMAINDER_U:
    case OP_REMAINDER_U64: return "urem";
    case OP_REMAINDER_S:
    case OP_REMAINDER_S64: return "srem";
    default: return NULL;
    }
}

static Value compute(Generator *generator, const Instruction *instruction, Value *operands) {
    Value result = {.bits = 32 * result_rows(instruction),
                    .shape = shape_of_result(generator->plan, generator->shapes, instruction)};
    // If the result is linear, its base is the formula of the operands' bases.
    for (unsigned i = 0; i < 3 && is_vector(result); i++)
        operands[i] = as_vector(generator, operands[i]);
    Opcode opcode = instruction->opcode;
    if (opcode == OP_MOVE || opcode == OP_MOVE_64 || opcode == OP_DEFINE) return operands[0];
    const char *division = plain_division(opcode, read_raw(generator, operand_of(instruction, 1)));
    if (!division) return call_formula(generator, OPCODE_SHAPES[opcode].name, result, operands);
    result.name = write_value_of(generator, "%s %s %s, %s", division, type_of(result).text,
                                 operands[0].name.text, operands[1].name.text);
    return result;
}

// Which NaN an operand is makes no difference to a float result, or to a comparison. So the GPU's
// NaN is put in only when a value is used otherwise, or where that can no longer be told.
void generate_arithmetic(Generator *generator, const Instruction *instruction) {
    unsigned floats = float_operands(instruction);
    Value operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++) {
        bool takes_any_nan = floats >> (i + 1) & 1 && result_rows(instruction) == 1;
        operands[i] = (takes_any_nan ? read_raw : read_rows)(generator, operand_of(instruction, i));
    }
    Value result = compute(generator, instruction, operands), unused = constant_value(0, 32);
    Row row = instruction->result;
    const RowFacts *facts = &generator->plan->rows[row];
    bool outlives_segment = generator->segment->live_out[row] || generator->segment->guarded[row];
    bool stays_raw = facts->holds_floats || (facts->kind == ROW_NARROW && !outlives_segment);
    if (floats & 1 && !stays_raw)
        result = apply_formula(generator, "EXACT_NAN", 32, (Value[]){result, unused, unused});
    write_rows(generator, result_of(instruction), result);
    if (floats & 1 && stays_raw) generator->has_raw_nan[row] = true;
}

static const char *inlined_name(const Instruction *call) {
    const char *name = library_function((int)call->immediate)->name;
#define X(c_name, text)                                                                            \
    if (!strcmp(name, text)) return #c_name;
    INLINED_FUNCTIONS(X)
#undef X
    return NULL;
}

void generate_library_call(Generator *generator, const Instruction *instruction) {
    const char *name = inlined_name(instruction);
    if (!name) {
        for (unsigned i = 0; i < 3; i++) spill_rows(generator, operand_of(instruction, i));
        call_worker(generator);
        fetch_result(generator);
        return;
    }
    Value operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        operands[i] = resized(generator, read_rows(generator, operand_of(instruction, i)), 64);
    Value result = apply_formula(generator, name, 64, operands);
    if (generator->plan->width > 1) result = as_vector(generator, result);
    write_rows(generator, result_of(instruction),
               resized(generator, result, 32 * result_rows(instruction)));
}
