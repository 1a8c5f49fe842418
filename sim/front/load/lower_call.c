// Calls: of our built-ins, of LLVM's intrinsics, of the math library, and of the user's functions.
#include "sim/front/load/lowering.h"

#include "sim/vm/library.h"

unsigned constant_argument(Lowering *lowering, LLVMValueRef call, unsigned index) {
    if (LLVMIsAConstantInt(LLVMGetOperand(call, index)))
        return (unsigned)constant_operand(call, index);
    refuse_construct(lowering->loader, lowering->site, "calling %s with an operation that varies",
                     called_name(call));
    return 0;
}

void emit_for(Lowering *lowering, LLVMValueRef call, Instruction instruction) {
    instruction.size = (uint16_t)rows_of_type(lowering, LLVMTypeOf(call));
    if (instruction.size) instruction.result = new_rows(lowering, UNIT_TEMPORARY, instruction.size);
    emit(lowering, instruction);
    bind_result(lowering, call, instruction.result);
}

Row call_library(Lowering *lowering, LLVMValueRef instruction, const char *name, unsigned count) {
    Instruction call = {.opcode = OP_LIBRARY, .immediate = library_find(name)};
    if (call.immediate < 0 && is_private_elsewhere(lowering->loader, name))
        refuse_construct(lowering->loader, lowering->site,
                         "calling '%s' in another file without -rdc=true",
                         readable_name(lowering->loader, name));
    if (call.immediate < 0 || count > 3)
        refuse_construct(lowering->loader, lowering->site, "calling '%s' in a kernel",
                         readable_name(lowering->loader, name));
    Row *operands[] = {&call.a, &call.b, &call.c};
    for (unsigned i = 0; i < SMALLER(count, 3); i++) {
        *operands[i] = operand_rows(lowering, instruction, i);
        call.variant |= (width_of(lowering, LLVMGetOperand(instruction, i)) > 32) << i;
    }
    call.size = (uint16_t)rows_of_type(lowering, LLVMTypeOf(instruction));
    call.result = new_rows(lowering, UNIT_TEMPORARY, call.size);
    return emit(lowering, call)->result;
}

static void lower_function_call(Lowering *lowering, LLVMValueRef call) {
    unsigned total = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        total += rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(call, i)));
    Row arguments = new_rows(lowering, UNIT_TEMPORARY, total), next = arguments;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        unsigned rows = rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(call, i)));
        emit_moves(lowering, next, operand_rows(lowering, call, i), rows);
        next += rows;
    }
    Row function = value_rows(lowering, LLVMGetCalledValue(call));
    emit_for(lowering, call,
             (Instruction){.opcode = OP_CALL, .a = function, .b = arguments, .scale = total});
}

static void lower_collective(Lowering *lowering, LLVMValueRef call) {
    bool has_mask = !strcmp(called_name(call), "__warpstep_collective");
    Instruction collective = {.opcode = OP_COLLECTIVE,
                              .variant = (uint8_t)constant_argument(lowering, call, 0),
                              .flags = has_mask ? 0 : AMONG_ACTIVE | CONVERGES,
                              .a = has_mask ? operand_rows(lowering, call, 1) : 0,
                              .b = operand_rows(lowering, call, 1 + has_mask),
                              .c = operand_rows(lowering, call, 2 + has_mask),
                              .d = operand_rows(lowering, call, 3 + has_mask)};
    if (lowering->rows[collective.a].kind == UNIT_CONSTANT) collective.flags |= FIXED_OPERAND;
    lowering->kernel->syncs_warps |= collective.variant == WARPSTEP_SYNC_WARP;
    lowering->kernel->needs_lockstep |= !has_mask && collective.variant != WARPSTEP_ACTIVE_MASK;
    emit_for(lowering, call, collective);
}

static void lower_barrier(Lowering *lowering, LLVMValueRef call) {
    Row predicate = LLVMGetNumArgOperands(call) ? operand_rows(lowering, call, 0) : 0;
    emit_for(lowering, call,
             (Instruction){.opcode = OP_BARRIER,
                           .flags = strstr(called_name(call), "any_line") ? ANY_LINE : 0,
                           .a = predicate,
                           .target = NEXT_DRAFT});
}

static void lower_grid_barrier(Lowering *lowering, LLVMValueRef call) {
    lowering->kernel->syncs_grid = true;
    emit_for(lowering, call, (Instruction){.opcode = OP_GRID_BARRIER, .target = NEXT_DRAFT});
}

static void lower_special(Lowering *lowering, LLVMValueRef call) {
    bind_result(lowering, call, constant_argument(lowering, call, 0) % WARPSTEP_SPECIAL_COUNT);
}

static void lower_clock(Lowering *lowering, LLVMValueRef call) {
    emit_for(lowering, call,
             (Instruction){.opcode = OP_CLOCK, .flags = polling_flag(lowering, call)});
}

static void lower_fence(Lowering *lowering, LLVMValueRef call) {
    emit_fence(lowering, operand_rows(lowering, call, 0));
}

static void lower_printf(Lowering *lowering, LLVMValueRef call) {
    Row format = operand_rows(lowering, call, 0), arguments = operand_rows(lowering, call, 1);
    emit_for(lowering, call, (Instruction){.opcode = OP_PRINTF, .a = format, .b = arguments});
}

static void lower_assert_failed(Lowering *lowering, LLVMValueRef call) {
    emit_for(lowering, call,
             (Instruction){.opcode = OP_ASSERT_FAILED, .a = operand_rows(lowering, call, 0)});
}

static void lower_flush(Lowering *lowering, LLVMValueRef call) {
    bind_result(lowering, call,
                compute(lowering, OP_FLUSH_SUBNORMAL, operand_rows(lowering, call, 0), 0, 0));
}

static void lower_exit(Lowering *lowering, LLVMValueRef call) {
    emit_for(lowering, call, (Instruction){.opcode = OP_EXIT});
}

static void lower_trap(Lowering *lowering, LLVMValueRef call) {
    emit_for(lowering, call, (Instruction){.opcode = OP_TRAP});
}

static void lower_unsupported(Lowering *lowering, LLVMValueRef call) {
    LLVMValueRef literal = base_pointer(LLVMGetOperand(call, 0));
    LLVMValueRef text = LLVMIsAGlobalVariable(literal) ? LLVMGetInitializer(literal) : NULL;
    size_t length = strlen("this");
    const char *what =
        text && LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &length) : "this";
    refuse_construct(lowering->loader, lowering->site, "%.*s", (int)length, what);
}

static bool lower_builtin(Lowering *lowering, LLVMValueRef call, const char *name) {
    static const struct {
        const char *name;
        void (*lower)(Lowering *lowering, LLVMValueRef call);
    } BUILTINS[] = {
        {"__warpstep_special", lower_special},
        {"__warpstep_clock", lower_clock},
        {"llvm.nvvm.barrier0", lower_barrier},
        {"__warpstep_barrier_count", lower_barrier},
        {"__warpstep_barrier_on_any_line", lower_barrier},
        {"__warpstep_grid_barrier", lower_grid_barrier},
        {"__warpstep_collective", lower_collective},
        {"__warpstep_collective_active", lower_collective},
        {"__warpstep_mma", lower_mma},
        {"__warpstep_load_matrix", lower_matrix_access},
        {"__warpstep_store_matrix", lower_matrix_access},
        {"__warpstep_fence", lower_fence},
        {"__warpstep_check", lower_check},
        {"vprintf", lower_printf},
        {"__warpstep_assert_failed", lower_assert_failed},
        {"__assertfail", lower_assert_failed},
        {"__warpstep_exit", lower_exit},
        {"__warpstep_trap", lower_trap},
        {"llvm.trap", lower_trap},
        {"__warpstep_unsupported", lower_unsupported},
    };
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        if (strcmp(name, BUILTINS[i].name) != 0) continue;
        BUILTINS[i].lower(lowering, call);
        return true;
    }
    return false;
}

// clang's threadIdx.x and its like, in the order of WarpstepSpecial.
static bool lower_position(Lowering *lowering, LLVMValueRef call, const char *name) {
    static const char PREFIX[] = "llvm.nvvm.read.ptx.sreg.";
    static const char *const NAMES[] = {"tid.x",   "tid.y",    "tid.z",    "ctaid.x",
                                        "ctaid.y", "ctaid.z",  "ntid.x",   "ntid.y",
                                        "ntid.z",  "nctaid.x", "nctaid.y", "nctaid.z"};
    for (Row row = 0; row < COUNT_OF(NAMES) && starts_with(name, PREFIX); row++) {
        if (strcmp(name + strlen(PREFIX), NAMES[row]) != 0) continue;
        bind_result(lowering, call, row);
        return true;
    }
    return false;
}

// Hints to an optimiser, which do nothing when run.
static bool is_hint(const char *name) {
    static const char *const HINTS[] = {
        "llvm.lifetime.", "llvm.assume",     "llvm.experimental.noalias.", "llvm.dbg.",
        "llvm.prefetch",  "llvm.invariant.", "llvm.var.annotation"};
    for (size_t i = 0; i < COUNT_OF(HINTS); i++)
        if (starts_with(name, HINTS[i])) return true;
    return false;
}

void lower_call(Lowering *lowering, LLVMValueRef call) {
    const char *name = called_name(call);
    if (lower_launch(lowering, call)) return;
    if (!*name || !LLVMIsDeclaration(LLVMGetCalledValue(call)))
        lower_function_call(lowering, call);
    else if (starts_with(name, MARK_FLUSH))
        lower_flush(lowering, call);
    else if (!lower_variable_call(lowering, call, name) && !is_hint(name) &&
             !lower_position(lowering, call, name) && !lower_builtin(lowering, call, name) &&
             !lower_rare_builtin(lowering, call, name) &&
             !lower_memory_call(lowering, call, name) &&
             !lower_arithmetic_intrinsic(lowering, call, name))
        bind_result(lowering, call,
                    call_library(lowering, call, name, LLVMGetNumArgOperands(call)));
}
