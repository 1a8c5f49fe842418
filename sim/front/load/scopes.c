// Where in the finished code each variable is visible, and which variables each loop changes.
#include "sim/front/load/lowering.h"

// Whether the position, or a call that was inlined to reach it, lies in the variable's scope.
static bool is_in_scope(const Lowering *lowering, VariableKey key, LLVMMetadataRef location) {
    while (location && LLVMDILocationGetInlinedAt(location) != key.inlined_at)
        location = LLVMDILocationGetInlinedAt(location);
    if (!location || LLVMDILocationGetLine(location) < LLVMDIVariableGetLine(key.description))
        return false;
    LLVMMetadataRef scope = LLVMDILocationGetScope(location),
                    own = LLVMDIVariableGetScope(key.description);
    while (scope != own && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = node_part(lowering->loader->context, scope, SCOPE_PARENT);
    return scope == own;
}

static bool writes(const Instruction *instruction, const Variable *variable) {
    return !variable->in_memory && result_rows(instruction) && instruction->result == variable->row;
}

// A variable in a register is visible from just after it is first given a value, or declared.
static void find_scope(Lowering *lowering, VariableKey key, Variable *variable) {
    bool has_begun = variable->in_memory, is_inside = false;
    LLVMMetadataRef last_location = NULL;
    uint32_t pc = lowering->blocks[0].pc;
    for (const Draft *draft = lowering->drafts;
         draft && draft < lowering->drafts + arrlen(lowering->drafts); draft++) {
        if (draft->is_dropped) continue;
        if (has_begun && draft->location != last_location) {
            is_inside = is_in_scope(lowering, key, draft->location);
            last_location = draft->location;
        }
        bool extends = variable->scope && arrlast(variable->scope).end == pc;
        if (is_inside && extends)
            arrlast(variable->scope).end++;
        else if (is_inside)
            arrput(variable->scope, ((CodeRange){pc, pc + 1}));
        has_begun |= writes(&draft->instruction, variable);
        pc++;
    }
}

static bool is_changed_by(const Kernel *kernel, const Variable *variable, CodeRange loop) {
    bool is_declared_before = false;
    for (uint32_t pc = 0; pc < loop.end; pc++) {
        if (!writes(&kernel->code[pc], variable)) continue;
        if (pc >= loop.first) return is_declared_before;
        is_declared_before = true;
    }
    return false;
}

static void add_loop(Lowering *lowering, const LaidLoop *laid, uint32_t first_variable) {
    Kernel *kernel = lowering->kernel;
    uint32_t jump_back = lowering->blocks[laid->latch].pc;
    Loop loop = {.code = {lowering->blocks[laid->header].pc, jump_back + 1},
                 .site = kernel->code[jump_back].site};
    for (uint32_t i = first_variable; i < arrlenu(kernel->variables); i++)
        if (is_changed_by(kernel, &kernel->variables[i], loop.code))
            arrput(loop.changed_variables, i);
    arrput(kernel->loops, loop);
}

void finish_variables(Lowering *lowering, uint32_t first_variable) {
    Kernel *kernel = lowering->kernel;
    uint32_t kept = first_variable;
    for (ptrdiff_t i = 0; i < hmlen(lowering->variables); i++) {
        Variable variable = kernel->variables[lowering->variables[i].value];
        if (!variable.name) continue;
        if (!variable.in_memory) variable.row = final_row(lowering, variable.row);
        find_scope(lowering, lowering->variables[i].key, &variable);
        kernel->variables[kept++] = variable;
    }
    if (kernel->variables) arrsetlen(kernel->variables, kept);
    for (ptrdiff_t i = 0; i < arrlen(lowering->loops); i++)
        add_loop(lowering, &lowering->loops[i], first_variable);
}
