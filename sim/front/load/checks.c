// Puts CHECK instructions beside the code whose mistakes can be seen only with what the IR knows:
// the length of a row, the round of a loop, where a value goes next. See warpstep/checks.h.
#include "sim/front/load/lowering.h"

#include "sim/vm/library.h"

static void insert_check(Lowering *lowering, size_t position, WarpstepCheck kind, Row value,
                         unsigned rows, int64_t immediate) {
    emit(lowering, (Instruction){.opcode = OP_CHECK,
                                 .variant = (uint8_t)kind,
                                 .a = value,
                                 .size = (uint16_t)rows,
                                 .immediate = immediate});
    Draft check = arrpop(lowering->drafts);
    arrins(lowering->drafts, position, check);
}

static void append_check(Lowering *lowering, WarpstepCheck kind, LLVMValueRef value) {
    insert_check(lowering, arrlenu(lowering->drafts), kind, value_rows(lowering, value),
                 rows_of_type(lowering, LLVMTypeOf(value)), 0);
}

// The position of the first draft with this opcode from `first` on, or that of the end.
static size_t find_draft(const Lowering *lowering, size_t first, Opcode opcode) {
    while (first < arrlenu(lowering->drafts) &&
           lowering->drafts[first].instruction.opcode != opcode)
        first++;
    return first;
}

// ---- Subscripts

static LLVMValueRef without_casts(LLVMValueRef pointer) {
    while (opcode_of(pointer) == LLVMAddrSpaceCast) pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static bool is_zero(LLVMValueRef value) { return LLVMIsAConstant(value) && LLVMIsNull(value); }

// Whether the array at `base` is a row or a field. A whole object's bounds are checked anyway, and
// `tile[0][i]` is a common way to walk through all of a tile.
static bool is_part_of_object(LLVMValueRef base) {
    if (LLVMIsAGlobalVariable(base))
        return LLVMGetTypeKind(LLVMGlobalGetValueType(base)) == LLVMStructTypeKind;
    if (LLVMIsAAllocaInst(base))
        return LLVMGetTypeKind(LLVMGetAllocatedType(base)) == LLVMStructTypeKind;
    if (opcode_of(base) != LLVMGetElementPtr) return false;
    bool is_field = LLVMGetTypeKind(LLVMGetGEPSourceElementType(base)) == LLVMStructTypeKind &&
                    LLVMGetNumOperands(base) > 2;
    return is_field || !is_zero(LLVMGetOperand(base, LLVMGetNumOperands(base) - 1));
}

static bool is_users_code(const Lowering *lowering, LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return location &&
           is_users_file(lowering->loader, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)));
}

// A constant array at namespace scope, by its name in the source; or NULL.
static const char *constant_table_name(Lowering *lowering, LLVMValueRef base) {
    if (!LLVMIsAGlobalVariable(base) || !LLVMIsGlobalConstant(base)) return NULL;
    const char *symbol = name_of(base);
    char *name;
    size_t length = starts_with(symbol, "_ZL") ? strtoul(symbol + strlen("_ZL"), &name, 10) : 0;
    if (!length || length > strlen(name)) return NULL;
    name = strndup(name, length);
    const char *kept = keep_string(lowering->loader, name);
    free(name);
    return kept;
}

// clang writes `array[i]` as getelementptr(array, 0, i), and `pointer[i]` as getelementptr(pointer,
// i). Arithmetic on a pointer may go anywhere in its object, so nothing beneath it is checked.
static void check_subscripts(Lowering *lowering, LLVMValueRef pointer, size_t access) {
    if (access == arrlenu(lowering->drafts)) return;
    for (pointer = without_casts(pointer);
         LLVMIsAGetElementPtrInst(pointer) && is_zero(LLVMGetOperand(pointer, 1));
         pointer = without_casts(LLVMGetOperand(pointer, 0))) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
        if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || LLVMGetNumOperands(pointer) != 3 ||
            !is_users_code(lowering, pointer))
            continue;
        LLVMValueRef base = without_casts(LLVMGetOperand(pointer, 0));
        LLVMValueRef index = LLVMGetOperand(pointer, 2);
        uint64_t count = LLVMGetArrayLength2(type);
        const char *table = LLVMIsAConstant(index) ? NULL : constant_table_name(lowering, base);
        if (table)
            insert_check(lowering, access, WARPSTEP_CHECK_CONSTANT_TABLE, 0, 0,
                         string_number(lowering->loader, table));
        // A field of one element stands for as many as were allocated.
        if (count <= 1 || count > INT32_MAX || !is_part_of_object(base) ||
            (LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < count))
            continue;
        if (opcode_of(index) == LLVMSExt || opcode_of(index) == LLVMZExt)
            index = LLVMGetOperand(index, 0);
        insert_check(lowering, access, WARPSTEP_CHECK_SUBSCRIPT, value_rows(lowering, index), 1,
                     (int64_t)count);
    }
}

static void check_access(Lowering *lowering, LLVMValueRef instruction, size_t first) {
    const char *name = called_name(instruction);
    if (LLVMIsALoadInst(instruction)) {
        check_subscripts(lowering, LLVMGetOperand(instruction, 0),
                         find_draft(lowering, first, OP_LOAD));
    } else if (LLVMIsAStoreInst(instruction)) {
        check_subscripts(lowering, LLVMGetOperand(instruction, 1),
                         find_draft(lowering, first, OP_STORE));
    } else if (!strcmp(name, "__warpstep_atomic")) {
        check_subscripts(lowering, LLVMGetOperand(instruction, 2),
                         find_draft(lowering, first, OP_ATOMIC));
    } else if (starts_with(name, "llvm.memcpy")) { // a struct, if it became loads and stores
        check_subscripts(lowering, LLVMGetOperand(instruction, 1),
                         find_draft(lowering, first, OP_LOAD));
        check_subscripts(lowering, LLVMGetOperand(instruction, 0),
                         find_draft(lowering, first, OP_STORE));
    }
}

// ---- The rounds of loops with barriers

static bool is_barrier(LLVMValueRef instruction) {
    const char *name = called_name(instruction);
    return !strcmp(name, "llvm.nvvm.barrier0") || !strcmp(name, "__warpstep_barrier_count");
}

static bool has_barrier(LLVMBasicBlockRef block) {
    FOR_EACH_INSTRUCTION (instruction, block)
        if (is_barrier(instruction)) return true;
    return false;
}

// A barrier that every round passes keeps the threads in the same round.
static bool can_lose_step(Lowering *lowering, int number) {
    const LaidLoop *loop = &lowering->loops[number];
    uint32_t skipped_until = 0; // a jump passes over the labels before this one
    bool has_any = false;
    for (uint32_t label = loop->header; label < loop->latch; label++) {
        const LaidBlock *block = &lowering->blocks[label];
        if (!block->ir) continue;
        if (has_barrier(block->ir)) {
            if (block->loop == number && label >= skipped_until) return false;
            has_any = true;
        }
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(block->ir);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
            uint32_t target = label_of_edge(lowering, block->ir, LLVMGetSuccessor(jump, i));
            if (target <= loop->latch) skipped_until = LARGER(skipped_until, target);
        }
    }
    // A thread that waits for another goes round alone on purpose.
    return has_any && !(loop->flags & POLLS);
}

void plan_round_counters(Lowering *lowering) {
    for (int i = 0; i < arrlen(lowering->loops); i++)
        if (!lowering->loader->optimises && can_lose_step(lowering, i))
            lowering->loops[i].round = new_rows(lowering, UNIT_JOINED, 1);
}

// The counter of this loop or of the nearest around it; 0 if there is none.
static Row round_within(const Lowering *lowering, int loop) {
    while (loop != NO_LOOP && !lowering->loops[loop].round) loop = lowering->loops[loop].parent;
    return loop == NO_LOOP ? 0 : lowering->loops[loop].round;
}

// The flag keeps the counter's upkeep from becoming a step of its own.
static void set_round(Lowering *lowering, Row round, Opcode opcode, Row old, uint32_t number) {
    emit(lowering, (Instruction){.opcode = opcode,
                                 .flags = IS_FOR_SHOW,
                                 .result = round,
                                 .a = old,
                                 .b = constant_row(lowering, number)});
}

void count_round(Lowering *lowering, const LaidLoop *loop) {
    if (loop->round) set_round(lowering, loop->round, OP_ADD, loop->round, 1);
}

// An inner loop's counter starts from a hash of the outer one's, so one number stands for both.
void start_round_counters(Lowering *lowering, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    enum { SPREAD = 1000003 };
    uint32_t source = label_of(lowering, from), target = label_of(lowering, to);
    for (const LaidLoop *loop = lowering->loops; loop != END_OF(lowering->loops); loop++) {
        if (!loop->round || target < loop->header || target > loop->latch ||
            (source >= loop->header && source <= loop->latch))
            continue;
        Row outer = round_within(lowering, loop->parent);
        set_round(lowering, loop->round, OP_MULTIPLY, outer ? outer : constant_row(lowering, 0),
                  SPREAD);
    }
}

// ---- Numbers

static bool has_any_part(const char *name, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(name, parts[i])) return true;
    return false;
}

static bool can_leave_the_reals(const Instruction *instruction) {
    static const char *const PARTS[] = {"exp",  "log",  "pow",  "sqrt",  "div",  "rcp",  "acos",
                                        "asin", "cosh", "sinh", "atanh", "fmod", "gamma"};
    if (instruction->opcode == OP_LIBRARY)
        return has_any_part(library_function((int)instruction->immediate)->name, PARTS,
                            COUNT_OF(PARTS));
    return instruction->opcode == OP_DIVIDE_F32 || instruction->opcode == OP_DIVIDE_F64 ||
           instruction->opcode == OP_ROOT_F32 || instruction->opcode == OP_ROOT_F64;
}

static bool is_same_variable(LLVMValueRef mark, LLVMValueRef other) {
    return LLVMGetOperand(mark, 0) == LLVMGetOperand(other, 0);
}

// Whether the result goes back to where this operand came from, as in `sum += x`.
static bool replaces(LLVMValueRef result, LLVMValueRef operand) {
    FOR_EACH_USE (use, result) {
        LLVMValueRef user = LLVMGetUser(use);
        if (starts_with(called_name(user), MARK_SET) &&
            starts_with(called_name(operand), MARK_GET) && is_same_variable(user, operand))
            return true;
        if (LLVMIsAStoreInst(user) && LLVMIsALoadInst(operand) &&
            LLVMGetOperand(user, 1) == LLVMGetOperand(operand, 0))
            return true;
    }
    return false;
}

static void check_sum(Lowering *lowering, LLVMValueRef instruction, Opcode opcode) {
    // Either operand of an addition may be the sum; of a fused one, only the third.
    unsigned first = opcode == OP_ADD_F32 ? 0 : 2, end = opcode == OP_ADD_F32 ? 2 : 3;
    for (unsigned i = first; i < end; i++) {
        if (!replaces(instruction, LLVMGetOperand(instruction, i))) continue;
        insert_check(lowering, arrlenu(lowering->drafts) - 1, WARPSTEP_CHECK_SUM,
                     operand_rows(lowering, instruction, i), 1, 0);
        return;
    }
}

static bool is_inexact_function(LLVMValueRef value) {
    static const char *const PARTS[] = {"pow", "exp10", "log", "cbrt"};
    return LLVMIsACallInst(value) && LLVMIsDeclaration(LLVMGetCalledValue(value)) &&
           has_any_part(called_name(value), PARTS, COUNT_OF(PARTS)) &&
           !strstr(called_name(value), "logb");
}

static void check_number(Lowering *lowering, LLVMValueRef instruction, size_t first, int loop) {
    LLVMOpcode opcode = opcode_of(instruction);
    LLVMTypeKind type = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if ((opcode == LLVMFPToSI || opcode == LLVMFPToUI) &&
        is_inexact_function(LLVMGetOperand(instruction, 0)))
        append_check(lowering, WARPSTEP_CHECK_TRUNCATED, LLVMGetOperand(instruction, 0));
    if (first == arrlenu(lowering->drafts) ||
        (type != LLVMFloatTypeKind && type != LLVMDoubleTypeKind))
        return;
    const Instruction *last = &arrlast(lowering->drafts).instruction;
    if (can_leave_the_reals(last))
        append_check(lowering, WARPSTEP_CHECK_FINITE, instruction);
    else if (loop != NO_LOOP && (last->opcode == OP_ADD_F32 || last->opcode == OP_FUSED_F32))
        check_sum(lowering, instruction, last->opcode);
}

// ---- Masks and printf

static bool is_only_narrowed(const Lowering *lowering, LLVMValueRef value, bool follows_variables);

static bool is_variable_only_narrowed(const Lowering *lowering, LLVMValueRef set) {
    FOR_EACH_BLOCK (block, lowering->function)
        FOR_EACH_INSTRUCTION (get, block)
            if (starts_with(called_name(get), MARK_GET) && is_same_variable(get, set) &&
                !is_only_narrowed(lowering, get, false))
                return false;
    return true;
}

static bool is_only_narrowed(const Lowering *lowering, LLVMValueRef value, bool follows_variables) {
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (opcode_of(user) != LLVMTrunc &&
            !(follows_variables && starts_with(called_name(user), MARK_SET) &&
              is_variable_only_narrowed(lowering, user)))
            return false;
    }
    return LLVMGetFirstUse(value) != NULL;
}

static void check_call(Lowering *lowering, LLVMValueRef call, size_t first, int loop) {
    enum { MOST_PRINTF_VALUES = 32 };
    const char *name = called_name(call);
    if (is_barrier(call) && round_within(lowering, loop)) {
        insert_check(lowering, arrlenu(lowering->drafts) - 1, WARPSTEP_CHECK_ROUND,
                     round_within(lowering, loop), 1, 0);
    } else if (starts_with(name, "__warpstep_collective")) {
        uint64_t kind = constant_operand(call, 0);
        if ((kind == WARPSTEP_BALLOT || kind == WARPSTEP_ACTIVE_MASK ||
             kind == WARPSTEP_MATCH_ANY) &&
            is_only_narrowed(lowering, call, true))
            append_check(lowering, WARPSTEP_CHECK_NARROWED_MASK, call);
    } else if (!strcmp(name, "vprintf")) {
        // clang packs the values into a local struct.
        LLVMValueRef values = base_pointer(LLVMGetOperand(call, 1));
        LLVMTypeRef type = LLVMIsAAllocaInst(values) ? LLVMGetAllocatedType(values) : NULL;
        if (type && LLVMGetTypeKind(type) == LLVMStructTypeKind &&
            member_count(type) > MOST_PRINTF_VALUES)
            insert_check(lowering, first, WARPSTEP_CHECK_LONG_PRINTF, 0, 0, member_count(type));
    }
}

void lower_check(Lowering *lowering, LLVMValueRef call) {
    insert_check(lowering, arrlenu(lowering->drafts), constant_argument(lowering, call, 0),
                 operand_rows(lowering, call, 1), 2, 0);
}

void add_checks(Lowering *lowering, LLVMValueRef instruction, size_t first) {
    if (lowering->loader->error || lowering->loader->optimises) return;
    int loop = lowering->blocks[label_of(lowering, LLVMGetInstructionParent(instruction))].loop;
    check_access(lowering, instruction, first);
    check_number(lowering, instruction, first, loop);
    if (LLVMIsACallInst(instruction)) check_call(lowering, instruction, first, loop);
}
