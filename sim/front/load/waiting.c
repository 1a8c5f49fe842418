// Finds the loops in which a thread waits for another: those whose exit depends on an atomic or a
// volatile load. The machine lets others run when such a loop makes no progress. If the loop also
// carries nothing from one round to the next, then only a change in memory can end it, and the
// machine can tell a deadlock from a long wait.
#include "sim/front/load/lowering.h"

enum { UNSEEN, BEING_FOLLOWED, FOLLOWED };

// A walk backwards from some values to all that they are made from, within one loop.
typedef struct {
    Lowering *lowering;
    const LaidLoop *loop;
    LLVMValueRef *writes; // the loop's stores, and assignments to variables
    NumberMap *seen;
    LLVMValueRef clock; // a reading of it that the walk came across
    bool seeks_exit;    // then it also follows what decides whether a write happens
    bool polls, loads, carries_state;
} Walk;

static bool is_in_loop(const Walk *walk, LLVMBasicBlockRef block) {
    uint32_t label = label_of(walk->lowering, block);
    return label >= walk->loop->header && label < walk->loop->latch;
}

static LLVMValueRef condition_of(LLVMBasicBlockRef block) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsASwitchInst(jump)) return LLVMGetOperand(jump, 0);
    return LLVMIsABranchInst(jump) && LLVMIsConditional(jump) ? LLVMGetCondition(jump) : NULL;
}

static LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    if (!use || LLVMGetNextUse(use) || !LLVMIsAInstruction(LLVMGetUser(use))) return NULL;
    return LLVMGetInstructionParent(LLVMGetUser(use));
}

static void follow(Walk *walk, LLVMValueRef value);

// As in `if (*flag) done = true;`.
static void follow_guards(Walk *walk, LLVMBasicBlockRef block) {
    if (!walk->seeks_exit) return;
    while ((block = only_predecessor(block)) && is_in_loop(walk, block))
        follow(walk, condition_of(block));
}

// A variable's number, or a shared array: one thread may poll, and tell the rest through it.
static LLVMValueRef place_of(LLVMValueRef access) {
    if (LLVMIsACallInst(access)) return LLVMGetOperand(access, 0);
    return base_pointer(LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0));
}

static void follow_writes(Walk *walk, LLVMValueRef read) {
    for (ptrdiff_t i = 0; i < arrlen(walk->writes); i++) {
        LLVMValueRef write = walk->writes[i];
        if (place_of(write) != place_of(read)) continue;
        follow(walk, LLVMGetOperand(write, LLVMIsAStoreInst(write) ? 0 : 1));
        follow_guards(walk, LLVMGetInstructionParent(write));
    }
}

static void mark_polling(Walk *walk, LLVMValueRef read) {
    const void *key = read;
    hmput(walk->lowering->polling_loads, key, true);
    walk->polls = true;
}

// In `seen = *flag; while (!seen) seen = *flag;` the first look polls too.
static void mark_first_look(Walk *walk, LLVMValueRef read) {
    LLVMBasicBlockRef header = walk->lowering->blocks[walk->loop->header].ir;
    LLVMBasicBlockRef before = LLVMGetPreviousBasicBlock(header);
    if (!before) return;
    FOR_EACH_INSTRUCTION (set, before) {
        if (!starts_with(called_name(set), MARK_SET) || place_of(set) != place_of(read)) continue;
        LLVMValueRef value = LLVMGetOperand(set, 1);
        while (LLVMIsACastInst(value)) value = LLVMGetOperand(value, 0);
        if (LLVMIsALoadInst(value) && LLVMGetVolatile(value)) mark_polling(walk, value);
    }
}

static void follow_load(Walk *walk, LLVMValueRef load) {
    walk->loads = true;
    if (!walk->seeks_exit) return;
    if (LLVMGetVolatile(load) || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic)
        mark_polling(walk, load);
    if (!LLVMIsAInstruction(place_of(load)) || LLVMIsAAllocaInst(place_of(load)))
        follow_writes(walk, load);
}

static void follow_call(Walk *walk, LLVMValueRef call) {
    const char *name = called_name(call);
    LLVMValueRef callee = LLVMGetCalledValue(call);
    bool is_opaque = !*name || !LLVMIsDeclaration(callee);
    if (starts_with(name, MARK_GET)) follow_writes(walk, call);
    if (starts_with(name, MARK_GET) && walk->seeks_exit && walk->polls) mark_first_look(walk, call);
    bool reads_memory = !strcmp(name, "__warpstep_atomic") || !strcmp(name, "__warpstep_mbarrier");
    if (reads_memory && walk->seeks_exit) mark_polling(walk, call);
    if (!strcmp(name, "__warpstep_clock")) walk->clock = call;
    walk->polls |= is_opaque;
    if (!strcmp(name, "__warpstep_clock") || is_opaque) walk->carries_state = true;
}

static void follow(Walk *walk, LLVMValueRef value) {
    if (!value || !LLVMIsAInstruction(value) || !is_in_loop(walk, LLVMGetInstructionParent(value)))
        return;
    const void *key = value;
    uint64_t state = hmget(walk->seen, key);
    if (state == BEING_FOLLOWED) walk->carries_state = true; // it is made from its own past
    if (state != UNSEEN) return;
    hmput(walk->seen, key, BEING_FOLLOWED);
    if (LLVMIsALoadInst(value)) follow_load(walk, value);
    if (LLVMIsACallInst(value)) follow_call(walk, value);
    if (LLVMIsAAtomicRMWInst(value) || LLVMIsAAtomicCmpXchgInst(value)) walk->polls = true;
    for (unsigned i = 0; walk->seeks_exit && LLVMIsAPHINode(value) && i < LLVMCountIncoming(value);
         i++) {
        follow(walk, condition_of(LLVMGetIncomingBlock(value, i)));
        follow_guards(walk, LLVMGetIncomingBlock(value, i));
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) follow(walk, LLVMGetOperand(value, i));
    hmput(walk->seen, key, FOLLOWED);
}

static bool can_leave(const Walk *walk, LLVMBasicBlockRef block) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
        if (!is_in_loop(walk, LLVMGetSuccessor(jump, i))) return true;
    return false;
}

static void follow_exits(Walk *walk) {
    for (uint32_t label = walk->loop->header; label < walk->loop->latch; label++) {
        LLVMBasicBlockRef block = walk->lowering->blocks[label].ir;
        if (!block || !can_leave(walk, block)) continue;
        follow(walk, condition_of(block));
        follow_guards(walk, block);
    }
}

// Everything that a round of the loop decides or does, apart from assigning to variables.
static void follow_effects(Walk *walk) {
    for (uint32_t label = walk->loop->header; label < walk->loop->latch; label++) {
        LLVMBasicBlockRef block = walk->lowering->blocks[label].ir;
        if (!block) continue;
        follow(walk, condition_of(block));
        FOR_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
                !strcmp(called_name(instruction), "__warpstep_atomic"))
                follow(walk, instruction);
    }
}

static LLVMValueRef *list_writes(const Lowering *lowering, const LaidLoop *loop) {
    LLVMValueRef *writes = NULL;
    for (uint32_t label = loop->header; label < loop->latch; label++) {
        if (!lowering->blocks[label].ir) continue;
        FOR_EACH_INSTRUCTION (instruction, lowering->blocks[label].ir)
            if (LLVMIsAStoreInst(instruction) || starts_with(called_name(instruction), MARK_SET))
                arrput(writes, instruction);
    }
    return writes;
}

static void classify_loop(Lowering *lowering, LaidLoop *loop) {
    Walk exits = {lowering, loop, list_writes(lowering, loop), .seeks_exit = true};
    Walk effects = {lowering, loop, exits.writes, .seeks_exit = false};
    follow_exits(&exits);
    // A loop that only watches the clock is a delay. One that also polls has a time-out.
    if (exits.clock && !exits.polls) {
        const void *key = exits.clock;
        hmput(lowering->polling_loads, key, true);
    }
    if (exits.polls || exits.loads) follow_effects(&effects);
    // `while (!flag);` on a plain variable is a race, but it is still waiting.
    if (exits.polls || (exits.loads && !effects.carries_state))
        loop->flags = POLLS | (effects.carries_state ? 0 : ONLY_POLLS);
    lowering->kernel->polls |= loop->flags != 0;
    lowering->kernel->orders_memory |= exits.polls;
    arrfree(exits.writes);
    hmfree(exits.seen);
    hmfree(effects.seen);
}

void find_waiting_loops(Lowering *lowering) {
    for (ptrdiff_t i = 0; i < arrlen(lowering->loops); i++)
        classify_loop(lowering, &lowering->loops[i]);
}

uint8_t polling_flag(Lowering *lowering, LLVMValueRef read) {
    const void *key = read;
    return hmget(lowering->polling_loads, key) ? POLLS : 0;
}
