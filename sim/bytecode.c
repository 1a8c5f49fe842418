#include "sim/bytecode.h"

enum { ROWS_NO = 0, ROWS_U32 = 1, ROWS_S32 = 1, ROWS_F32 = 1 };
enum { ROWS_U64 = 2, ROWS_S64 = 2, ROWS_F64 = 2 };

#define IS_BETWEEN(name, first, last) (OP_##name >= OP_##first && OP_##name <= OP_##last)
#define FLOPS(name)                                                                                \
    (IS_BETWEEN(name, ADD_F32, ROOT_F32) + IS_BETWEEN(name, ADD_F64, ROOT_F64) +                   \
     (OP_##name == OP_FUSED_F32) + (OP_##name == OP_FUSED_F64))

// NOLINTBEGIN(misc-redundant-expression): each opcode is compared with itself once.
const OpcodeShape OPCODE_SHAPES[ARITHMETIC_OPCODE_COUNT] = {
#define X(name, result, a, b, c, expression)                                                       \
    {ROWS_##result, {ROWS_##a, ROWS_##b, ROWS_##c}, FLOPS(name)},
    ARITHMETIC_OPCODES(X)
#undef X
};
// NOLINTEND(misc-redundant-expression)

static void kernel_free(Kernel *kernel) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->variables); i++) arrfree(kernel->variables[i].scope);
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++)
        arrfree(kernel->loops[i].changed_variables);
    arrfree(kernel->parameters);
    arrfree(kernel->code);
    arrfree(kernel->functions);
    arrfree(kernel->constants);
    arrfree(kernel->argument_rows);
    arrfree(kernel->variables);
    arrfree(kernel->loops);
    arrfree(kernel->shared_objects);
}

void module_free(Module *module) {
    if (!module) return;
    for (ptrdiff_t i = 0; i < arrlen(module->kernels); i++) kernel_free(&module->kernels[i]);
    for (ptrdiff_t i = 0; i < arrlen(module->objects); i++) free(module->objects[i].initial);
    for (ptrdiff_t i = 0; i < arrlen(module->strings); i++) free(module->strings[i]);
    for (ptrdiff_t i = 0; i < arrlen(module->types); i++) {
        arrfree(module->types[i]->fields);
        free(module->types[i]);
    }
    arrfree(module->kernels);
    arrfree(module->objects);
    arrfree(module->sites);
    arrfree(module->types);
    arrfree(module->strings);
    free(module);
}

const Kernel *module_find_kernel(const Module *module, const char *symbol) {
    for (ptrdiff_t i = 0; i < arrlen(module->kernels); i++)
        if (!strcmp(module->kernels[i].symbol, symbol)) return &module->kernels[i];
    return NULL;
}
