#include "sim/check/race/code_shape.h"

static bool is_access(const Instruction *instruction, bool writes) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_ATOMIC || opcode == OP_COPY || opcode == (writes ? OP_STORE : OP_LOAD) ||
           (writes && opcode == OP_FILL);
}

uint32_t find_access(const Kernel *kernel, Site site, bool writes, uint32_t limit) {
    uint32_t found = limit;
    bool has_found = false;
    for (uint32_t pc = 0; pc < arrlenu(kernel->code) && !(has_found && pc > limit); pc++) {
        if (kernel->code[pc].site != site || !is_access(&kernel->code[pc], writes)) continue;
        found = pc;
        has_found = true;
    }
    return SMALLER(found, (uint32_t)arrlenu(kernel->code) - 1);
}

bool code_has(const Kernel *kernel, CodeRange range, Opcode opcode) {
    for (uint32_t pc = range.first; pc < range.end; pc++)
        if (kernel->code[pc].opcode == opcode) return true;
    return false;
}

static bool find_constant(const Kernel *kernel, Row row, uint32_t *value) {
    for (size_t i = 0; i < arrlenu(kernel->constants); i++) {
        if (kernel->constants[i].row != row) continue;
        *value = kernel->constants[i].value;
        return true;
    }
    return false;
}

WarpstepScope widest_fence(const Kernel *kernel, CodeRange range) {
    WarpstepScope widest = WARPSTEP_SCOPE_THREAD;
    for (uint32_t pc = range.first; pc < range.end; pc++) {
        uint32_t ordering;
        if (kernel->code[pc].opcode == OP_FENCE &&
            find_constant(kernel, kernel->code[pc].ordering, &ordering))
            widest = LARGER(widest, WARPSTEP_SCOPE_OF(ordering));
    }
    return widest;
}

const Loop *loop_around(const Kernel *kernel, CodeRange range) {
    const Loop *innermost = NULL;
    for (const Loop *loop = kernel->loops; loop != END_OF(kernel->loops); loop++)
        if (loop->code.first <= range.first && range.end <= loop->code.end) innermost = loop;
    return innermost;
}

bool can_be_skipped(const Kernel *kernel, CodeRange range) {
    for (uint32_t pc = range.first >= kernel->entry ? kernel->entry : 0; pc < range.first; pc++) {
        const Instruction *jump = &kernel->code[pc];
        if (jump->opcode == OP_EXIT) return true;
        if (jump->opcode != OP_BRANCH && jump->opcode != OP_JUMP) continue;
        uint32_t target =
            jump->opcode == OP_JUMP ? jump->target : LARGER(jump->target, jump->other_target);
        const Loop *loop = loop_around(kernel, code_between(pc, pc));
        bool ends_loop = loop && target >= loop->code.end;
        if (target >= range.end && !ends_loop) return true;
    }
    return false;
}

bool is_wait(const Kernel *kernel, uint32_t pc) {
    const Instruction *read = &kernel->code[pc];
    const Loop *loop = loop_around(kernel, code_between(pc, pc));
    if (!loop || !(kernel->code[loop->code.end - 1].flags & POLLS)) return false;
    if (read->opcode == OP_ATOMIC)
        return read->flags & POLLS || read->variant == WARPSTEP_ATOMIC_COMPARE_EXCHANGE;
    if (read->opcode != OP_LOAD) return false;
    return read->flags & POLLS ||
           (!code_has(kernel, loop->code, OP_STORE) && !code_has(kernel, loop->code, OP_ATOMIC));
}

bool stores_zero(const Kernel *kernel, uint32_t pc) {
    uint32_t value;
    return kernel->code[pc].opcode == OP_STORE &&
           find_constant(kernel, kernel->code[pc].c, &value) && value == 0;
}

const Update *find_update(const Kernel *kernel, Site load, Site store) {
    for (const Update *update = kernel->updates; update != END_OF(kernel->updates); update++)
        if ((!load || update->load == load) && (!store || update->store == store)) return update;
    return NULL;
}
