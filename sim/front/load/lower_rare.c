// Built-ins that become one instruction each. After a constant that picks the variant, where there
// is one, the arguments are the instruction's operands in order, leaving out those that it lacks.
#include "sim/front/load/lowering.h"

typedef struct {
    const char *name;
    Opcode opcode;
    bool has_variant;
} Builtin;

static const Builtin BUILTINS[] = {
    {"__warpstep_copy_async", OP_COPY_ASYNC, true},
    {"__warpstep_commit_copies", OP_COMMIT_COPIES, false},
    {"__warpstep_await_copies", OP_AWAIT_COPIES, false},
    {"__warpstep_named_barrier", OP_NAMED_BARRIER, true},
    {"__warpstep_mbarrier", OP_MBARRIER, true},
    {"__warpstep_cluster_barrier", OP_CLUSTER_BARRIER, true},
    {"__warpstep_space_of", OP_SPACE_OF, false},
    {"__warpstep_runtime_call", OP_RUNTIME_CALL, true},
    {"__warpstep_texture", OP_TEXTURE, true},
};

static void note_needs(Kernel *kernel, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    kernel->copies_asynchronously |= opcode == OP_COPY_ASYNC;
    kernel->allocates |= opcode == OP_RUNTIME_CALL && instruction->variant == WARPSTEP_MALLOC;
    kernel->has_partial_barriers |=
        opcode == OP_NAMED_BARRIER || opcode == OP_MBARRIER || opcode == OP_CLUSTER_BARRIER;
    kernel->orders_memory |= kernel->has_partial_barriers;
}

static unsigned count_argument_rows(Lowering *lowering, LLVMValueRef call, unsigned first) {
    unsigned rows = 0;
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++)
        rows += rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(call, i)));
    return rows;
}

// Moves the arguments from `first` on into the rows from `to`.
static void pack_arguments(Lowering *lowering, LLVMValueRef call, unsigned first, Row to) {
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++) {
        unsigned rows = rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(call, i)));
        emit_moves(lowering, to, operand_rows(lowering, call, i), rows);
        to += rows;
    }
}

static void lower_builtin(Lowering *lowering, LLVMValueRef call, const Builtin *builtin) {
    Instruction instruction = {.opcode = builtin->opcode, .flags = polling_flag(lowering, call)};
    unsigned next = 0;
    if (builtin->has_variant)
        instruction.variant = (uint8_t)constant_argument(lowering, call, next++);
    if (builtin->opcode == OP_COPY_ASYNC) instruction.alignment = instruction.variant;
    Operand operands[OPERAND_COUNT];
    list_operands(&instruction, operands);
    for (unsigned i = 0; i < OPERAND_COUNT; i++)
        if (operands[i].count) *operands[i].row = operand_rows(lowering, call, next++);
    if (builtin->opcode == OP_TEXTURE) {
        instruction.scale = count_argument_rows(lowering, call, next);
        instruction.b = new_rows(lowering, UNIT_TEMPORARY, instruction.scale);
        instruction.idioms = IDIOM_READ_ONLY;
        pack_arguments(lowering, call, next, instruction.b);
    }
    note_needs(lowering->kernel, &instruction);
    emit_for(lowering, call, instruction);
}

bool lower_rare_builtin(Lowering *lowering, LLVMValueRef call, const char *name) {
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + COUNT_OF(BUILTINS); builtin++) {
        if (strcmp(name, builtin->name) != 0) continue;
        lower_builtin(lowering, call, builtin);
        return true;
    }
    return false;
}

// clang turns <<< >>> into a call that takes the configuration, and then a plain call of the
// kernel.
bool lower_launch(Lowering *lowering, LLVMValueRef call) {
    if (!strcmp(called_name(call), "__cudaPushCallConfiguration")) {
        lowering->configuration = call;
        bind_result(lowering, call, constant_row(lowering, 0));
        return true;
    }
    Loader *loader = lowering->loader;
    const Kernel *child = kernel_of(loader, LLVMGetCalledValue(call));
    if (!child) return false;
    if (!lowering->configuration) {
        refuse_construct(loader, lowering->site, "calling a kernel without <<< >>>");
        return true;
    }
    unsigned first = count_argument_rows(lowering, lowering->configuration, 0);
    Instruction launch = {.opcode = OP_LAUNCH,
                          .scale = first + count_argument_rows(lowering, call, 0),
                          .immediate = child - loader->module->kernels};
    launch.a = new_rows(lowering, UNIT_TEMPORARY, launch.scale);
    pack_arguments(lowering, lowering->configuration, 0, launch.a);
    pack_arguments(lowering, call, 0, launch.a + first);
    emit(lowering, launch);
    lowering->configuration = NULL;
    lowering->kernel->launches = true;
    return true;
}
