#include "sim/front/load/value_flow.h"

// A walk gives up after this many values, so that loading stays linear in the size of the code.
enum { MAX_WALK = 256 };

static uint64_t mix(uint64_t hash, uint64_t more) {
    uint64_t state = hash * 31 + more;
    return next_random(&state);
}

bool is_shared_variable(LLVMValueRef pointer) {
    enum { SHARED_ADDRESS_SPACE = 3 };
    return LLVMIsAGlobalVariable(pointer) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SHARED_ADDRESS_SPACE;
}

static bool is_shared_scalar(LLVMValueRef pointer) {
    return is_shared_variable(pointer) && !is_aggregate(LLVMGlobalGetValueType(pointer));
}

static bool writes_variable(LLVMValueRef instruction) {
    return LLVMIsAStoreInst(instruction) || starts_with(called_name(instruction), MARK_SET);
}

static LLVMValueRef written_value(LLVMValueRef write) {
    return LLVMGetOperand(write, LLVMIsAStoreInst(write) ? 0 : 1);
}

// Which variable the instruction reads or writes, or 0. Each inlined call has variables of its own.
static uint64_t variable_key(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        LLVMValueRef base =
            base_pointer(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0));
        return LLVMIsAAllocaInst(base) || is_shared_scalar(base) ? (uintptr_t)base : 0;
    }
    const char *name = called_name(instruction);
    if (!starts_with(name, MARK_GET) && !starts_with(name, MARK_SET)) return 0;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return mix((uintptr_t)(location ? LLVMDILocationGetInlinedAt(location) : NULL),
               constant_operand(instruction, 0));
}

static VariableUses *variable_of(ValueFlow *flow, LLVMValueRef instruction) {
    uint64_t key = variable_key(instruction);
    if (key && hmgeti(flow->variables, key) < 0)
        hmputs(flow->variables, (VariableUses){.key = key});
    return key ? hmgetp(flow->variables, key) : NULL;
}

uint64_t expression_number(ValueFlow *flow, LLVMValueRef value) {
    const void *key = value;
    ptrdiff_t found = LLVMIsAInstruction(value) ? hmgeti(flow->numbers, key) : -1;
    return found < 0 ? (uintptr_t)value : flow->numbers[found].value;
}

// Only what can be part of an address is worth a number. Anything else is equal to itself alone.
static bool is_expression(LLVMValueRef instruction) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind) return false;
    if (LLVMIsACallInst(instruction))
        return !strcmp(called_name(instruction), "__warpstep_special");
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction) || LLVMIsALoadInst(instruction);
}

void value_flow_add(ValueFlow *flow, LLVMValueRef instruction) {
    const void *key = instruction;
    VariableUses *variable = variable_of(flow, instruction);
    if (variable && writes_variable(instruction)) {
        arrput(variable->writes, instruction);
        return;
    }
    if (variable) arrput(variable->reads, instruction);
    if (variable && LLVMIsACallInst(instruction)) {
        uint64_t number = mix(variable->key, arrlenu(variable->writes));
        hmput(flow->numbers, key, number);
    } else if (is_expression(instruction)) {
        uint64_t number = opcode_of(instruction);
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            number = mix(number, expression_number(flow, LLVMGetOperand(instruction, i)));
        hmput(flow->numbers, key, number);
    }
}

void value_flow_free(ValueFlow *flow) {
    for (size_t i = 0; i < hmlenu(flow->variables); i++) {
        arrfree(flow->variables[i].reads);
        arrfree(flow->variables[i].writes);
    }
    hmfree(flow->variables);
    hmfree(flow->numbers);
}

// The values that a walk has reached, in order. It visits each once.
typedef struct {
    LLVMValueRef values[MAX_WALK];
    unsigned count;
} Worklist;

static void reach(Worklist *list, LLVMValueRef value) {
    for (unsigned i = 0; i < list->count; i++)
        if (list->values[i] == value) return;
    if (list->count < MAX_WALK && LLVMIsAInstruction(value)) list->values[list->count++] = value;
}

static bool is_flag_value(LLVMValueRef value) {
    if (!LLVMIsAConstantInt(value) || is_wide_integer(LLVMTypeOf(value))) return false;
    long long number = LLVMConstIntGetSExtValue(value);
    return number >= -1 && number <= 1;
}

static ValueUse use_in_comparison(LLVMValueRef comparison) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    if (predicate != LLVMIntEQ && predicate != LLVMIntNE) return USED_IN_INEQUALITY;
    bool is_flag = is_flag_value(LLVMGetOperand(comparison, 0)) ||
                   is_flag_value(LLVMGetOperand(comparison, 1));
    return is_flag ? USED_AS_FLAG : USED_IN_EQUALITY;
}

// Returns the use, or 0 if the user only passes the value on; then its result joins the list.
static ValueUse follow_use(ValueFlow *flow, Worklist *list, LLVMValueRef value, LLVMValueRef user) {
    if (LLVMIsAICmpInst(user)) return use_in_comparison(user);
    if (LLVMIsAFCmpInst(user)) return USED_IN_INEQUALITY;
    if (LLVMIsABranchInst(user)) return USED_AS_FLAG;
    if (LLVMIsACastInst(user) || LLVMIsAPHINode(user) || LLVMIsAExtractValueInst(user) ||
        (LLVMIsABinaryOperator(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1)))) {
        reach(list, user);
        return 0;
    }
    const VariableUses *variable = variable_of(flow, user);
    if (!variable || !writes_variable(user) || written_value(user) != value) return USED_AS_DATA;
    for (size_t i = 0; i < SMALLER(arrlenu(variable->reads), MAX_WALK); i++)
        reach(list, variable->reads[i]);
    return 0;
}

unsigned uses_of_value(ValueFlow *flow, LLVMValueRef value) {
    Worklist list = {.values = {value}, .count = 1};
    unsigned uses = 0;
    for (unsigned i = 0; i < list.count; i++)
        FOR_EACH_USE (use, list.values[i])
            uses |= follow_use(flow, &list, list.values[i], LLVMGetUser(use));
    return list.count == MAX_WALK ? uses | USED_AS_DATA : uses;
}

// LLVM puts a small struct together, and takes it apart, with shifts and masks.
static bool copies_operands(LLVMValueRef value) {
    switch (opcode_of(value)) {
    case LLVMPHI:
    case LLVMSelect:
    case LLVMInsertValue:
    case LLVMExtractValue:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAnd:
    case LLVMOr: return true;
    default: return LLVMIsACastInst(value) || starts_with(called_name(value), MARK_DEFINE);
    }
}

// If the value is read from a variable, reaches all that is ever written to that, and says so.
static bool reach_assigned(ValueFlow *flow, Worklist *list, LLVMValueRef value) {
    const VariableUses *variable = variable_of(flow, value);
    for (size_t i = 0; variable && i < SMALLER(arrlenu(variable->writes), MAX_WALK); i++)
        reach(list, written_value(variable->writes[i]));
    return variable;
}

static void reach_operands(Worklist *list, LLVMValueRef value) {
    for (int i = 0; i < LLVMGetNumOperands(value); i++) reach(list, LLVMGetOperand(value, i));
}

bool is_made_from(ValueFlow *flow, LLVMValueRef value, LLVMValueRef other) {
    Worklist list = {.count = 0};
    reach(&list, value);
    for (unsigned i = 0; i < list.count; i++) {
        if (list.values[i] == other) return true;
        if (!reach_assigned(flow, &list, list.values[i])) reach_operands(&list, list.values[i]);
    }
    return false;
}

LLVMValueRef *sources_of_value(ValueFlow *flow, LLVMValueRef value) {
    Worklist list = {.count = 0};
    LLVMValueRef *sources = NULL;
    reach(&list, value);
    for (unsigned i = 0; i < list.count; i++) {
        LLVMValueRef each = list.values[i];
        bool is_variable = reach_assigned(flow, &list, each);
        if (copies_operands(each))
            reach_operands(&list, each);
        else if (!is_variable || LLVMIsALoadInst(each))
            arrput(sources, each);
    }
    return sources;
}
