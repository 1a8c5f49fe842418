// Unoptimised IR keeps every variable in memory and calls a function for every threadIdx.x. That is
// faithful but slow. An optimiser would be fast but would remove the very mistakes that we look
// for. So LLVM inlines calls and puts temporaries in registers, while the user's own variables are
// hidden from it behind marks. Each of those gets a register that it keeps, as the stepper needs.
#include "sim/front/load/loader.h"

#include "sim/front/ptx.h"
#include "sim/inspect/cells.h"

typedef struct {
    Loader *loader;
    LLVMBuilderRef builder;
    LLVMValueRef declaration, alloca;
    LLVMValueRef number; // of the variable, for marks
} Local;

static bool is_store_to(LLVMValueRef user, LLVMValueRef alloca) {
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == alloca &&
           LLVMGetOperand(user, 0) != alloca;
}

// Whether it is only ever read and written whole: its address goes nowhere.
static bool is_plain_scalar(LLVMValueRef alloca) {
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    FOR_EACH_USE (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !is_store_to(user, alloca)) return false;
        if (LLVMTypeOf(LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, 0)) != type)
            return false;
    }
    return !is_aggregate(type) && fits_in_registers(type);
}

// The store that gives a parameter its value belongs to no line. NULL for any other variable.
static LLVMValueRef parameter_store(LLVMValueRef alloca) {
    FOR_EACH_USE (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_store_to(user, alloca) && !LLVMInstructionGetDebugLoc(user)) return user;
    }
    return NULL;
}

// An initialiser's store has the position of the declaration itself.
static bool has_initialiser(const Local *local) {
    FOR_EACH_USE (use, local->alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_store_to(user, local->alloca) &&
            LLVMInstructionGetDebugLoc(user) == LLVMInstructionGetDebugLoc(local->declaration))
            return true;
    }
    return false;
}

static void build_before(const Local *local, LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMPositionBuilderBefore(local->builder, instruction);
    LLVMSetCurrentDebugLocation2(
        local->builder, location ? location : LLVMInstructionGetDebugLoc(local->declaration));
}

static void hide_behind_marks(const Local *local) {
    for (LLVMUseRef use; (use = LLVMGetFirstUse(local->alloca));) {
        LLVMValueRef user = LLVMGetUser(use);
        build_before(local, user);
        if (LLVMIsALoadInst(user))
            LLVMReplaceAllUsesWith(user, build_mark(local->loader, local->builder, MARK_GET,
                                                    LLVMTypeOf(user), local->number, NULL));
        else
            build_mark(local->loader, local->builder, MARK_SET, NULL, local->number,
                       LLVMGetOperand(user, 0));
        LLVMInstructionEraseFromParent(user);
    }
    LLVMInstructionEraseFromParent(local->declaration);
    LLVMInstructionEraseFromParent(local->alloca);
}

// For the stepper, a reference's address is copied to a register. That keeps what it refers to in
// memory, where it can be shown, and so it is not done for a plain run.
static void note_binding(const Local *local) {
    FOR_EACH_USE (use, local->alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_store_to(user, local->alloca)) continue;
        build_before(local, user);
        build_mark(local->loader, local->builder, MARK_SET, NULL, local->number,
                   LLVMGetOperand(user, 0));
    }
}

static bool is_worth_a_register(Loader *loader, LLVMMetadataRef variable) {
    if (!loader->options->keep_all_variables || !is_reference(loader, variable))
        return is_users_variable(loader, variable);
    return is_named_by_user(loader, variable) &&
           type_cell_count(type_of_variable(loader, variable)->element) > 0;
}

static void prepare_local(Local *local) {
    Loader *loader = local->loader;
    LLVMTypeRef type = LLVMGetAllocatedType(local->alloca);
    LLVMValueRef first_store = parameter_store(local->alloca);
    SourceVariable variable = {described_variable(local->declaration), type};
    const void *key = variable.description;
    if (first_store) hmput(loader->parameters, key, true);
    uint64_t number = arrlenu(loader->variables);
    local->number = build_number(loader, number);
    arrput(loader->variables, variable);
    bool starts_undefined = !first_store && !has_initialiser(local);
    build_before(local, first_store ? first_store : local->declaration);
    if (is_reference(loader, variable.description)) {
        if (is_plain_scalar(local->alloca)) note_binding(local);
    } else if (is_plain_scalar(local->alloca)) {
        // Hiding a pointer parameter would keep what it points at, often a local, in memory.
        if (first_store && LLVMGetTypeKind(type) == LLVMPointerTypeKind) return;
        if (starts_undefined)
            build_mark(loader, local->builder, MARK_DECLARE, NULL, local->number, NULL);
        hide_behind_marks(local);
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind || !fits_in_registers(type)) {
        // In memory, its bounds can be checked and its bytes tracked one by one.
        build_mark(loader, local->builder, MARK_MEMORY, NULL, local->alloca, NULL);
    } else if (starts_undefined) {
        fill_fields(loader, local->builder, local->alloca,
                    (Filling){MARK_UNDEFINED, number, false});
    }
}

// Setting a bit-field is: store((load(p) & keep) | bits, p). The bits that are kept may well be
// undefined, and must not make the new ones so.
static void excuse_bit_field(Loader *loader, LLVMBuilderRef builder, LLVMValueRef store) {
    LLVMValueRef merged = LLVMGetOperand(store, 0);
    if (opcode_of(merged) != LLVMOr) return;
    LLVMValueRef kept = LLVMGetOperand(merged, 0);
    if (!LLVMIsAInstruction(kept) || opcode_of(kept) != LLVMAnd ||
        !LLVMIsAConstant(LLVMGetOperand(kept, 1)))
        return;
    LLVMValueRef old = LLVMGetOperand(kept, 0);
    if (!LLVMIsALoadInst(old) || LLVMGetOperand(old, 0) != LLVMGetOperand(store, 1)) return;
    LLVMPositionBuilderBefore(builder, kept);
    LLVMSetOperand(kept, 0, build_mark(loader, builder, MARK_DEFINE, LLVMTypeOf(old), old, NULL));
}

static void prepare_body(Loader *loader, LLVMValueRef function) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    Local *locals = NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAStoreInst(instruction)) excuse_bit_field(loader, builder, instruction);
            if (strcmp(called_name(instruction), "llvm.dbg.declare") != 0) continue;
            Local local = {loader, builder, instruction, described_value(instruction), NULL};
            if (local.alloca && LLVMIsAAllocaInst(local.alloca) &&
                is_worth_a_register(loader, described_variable(instruction)))
                arrput(locals, local);
        }
    for (ptrdiff_t i = 0; i < arrlen(locals); i++) prepare_local(&locals[i]);
    arrfree(locals);
    LLVMDisposeBuilder(builder);
}

void prepare_function(Loader *loader, LLVMValueRef function) {
    static const char PREPARED[] = "warpstep-prepared";
    const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    if (LLVMGetStringAttributeAtIndex(function, whole, PREPARED, strlen(PREPARED))) return;
    LLVMAddTargetDependentFunctionAttr(function, PREPARED, "");
    Kernel *kernel = kernel_of(loader, function);
    remove_attribute(function, "optnone");
    remove_attribute(function, "noinline");
    if (!kernel) add_attribute(function, "alwaysinline");
    ptx_expand(function);
    if (!loader->optimises) prepare_body(loader, function);
    if (!loader->optimises) flush_subnormals(loader, function); // it costs a GPU no time
    copy_struct_parameters(loader, function, kernel);
    if (loader->optimises) prepare_to_optimise(function);
}
