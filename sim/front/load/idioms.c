#include "sim/front/load/idioms.h"

#include "sim/front/load/value_flow.h"

enum { RECENT_LOADS = 2, MAX_SEQLOCK_SPAN = 256 };

// The last accesses, in the order of the code, to the cell that one expression names.
typedef struct {
    uint64_t key; // the value number of the address
    LLVMValueRef loads[RECENT_LOADS];
    LLVMValueRef atomic;
    bool is_polled; // anywhere in the function
    size_t poll;    // 1 more than its place in Search.accesses; 0 if there is none
} CellHistory;

// A load, a store, an atomic or a fence.
typedef struct {
    LLVMValueRef instruction;
    uint32_t label;
} MemoryInstruction;

typedef struct {
    Lowering *lowering;
    ValueFlow flow;
    MemoryInstruction *accesses; // stb_ds array, in the order of the code
    CellHistory *cells;          // stb_ds map
    NumberMap *idioms;
} Search;

static unsigned idioms_of(Search *search, LLVMValueRef instruction) {
    const void *key = instruction;
    return (unsigned)hmget(search->idioms, key);
}

static void set_idioms(Search *search, LLVMValueRef instruction, unsigned idioms) {
    const void *key = instruction;
    hmput(search->idioms, key, idioms);
}

static void add_idiom(Search *search, LLVMValueRef instruction, Idiom idiom) {
    set_idioms(search, instruction, idioms_of(search, instruction) | idiom);
}

static bool is_atomic_call(LLVMValueRef value) {
    return !strcmp(called_name(value), "__warpstep_atomic");
}

static bool is_fence(LLVMValueRef value) {
    return LLVMIsAFenceInst(value) || !strcmp(called_name(value), "__warpstep_fence");
}

static bool is_atomic(LLVMValueRef value) {
    if (LLVMIsALoadInst(value) || LLVMIsAStoreInst(value))
        return LLVMGetOrdering(value) != LLVMAtomicOrderingNotAtomic;
    return LLVMIsAAtomicRMWInst(value) || LLVMIsAAtomicCmpXchgInst(value) || is_atomic_call(value);
}

static bool is_volatile_load(LLVMValueRef value) {
    return LLVMIsALoadInst(value) && LLVMGetVolatile(value);
}

// NULL if the instruction reads or writes no single place.
static LLVMValueRef address_of(LLVMValueRef value) {
    if (LLVMIsAStoreInst(value) || starts_with(called_name(value), "llvm.memcpy"))
        return LLVMGetOperand(value, 1);
    if (is_atomic_call(value)) return LLVMGetOperand(value, 2);
    return LLVMIsALoadInst(value) || is_atomic(value) ? LLVMGetOperand(value, 0) : NULL;
}

// The value that a compare-exchange expects; NULL for any other instruction.
static LLVMValueRef expected_value(LLVMValueRef value) {
    if (LLVMIsAAtomicCmpXchgInst(value)) return LLVMGetOperand(value, 1);
    bool compares = is_atomic_call(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
                    constant_operand(value, 0) == WARPSTEP_ATOMIC_COMPARE_EXCHANGE;
    return compares ? LLVMGetOperand(value, 4) : NULL;
}

static bool is_read_only(LLVMValueRef pointer) {
    for (; pointer != base_pointer(pointer); pointer = LLVMGetOperand(pointer, 0))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == WARPSTEP_READ_ONLY_SPACE)
            return true;
    return false;
}

// Lanes pass data through arrays in shared memory, so no cell of one is taken for a flag.
static bool may_be_flag(LLVMValueRef pointer) {
    return !is_shared_variable(base_pointer(pointer)) || LLVMIsAConstant(pointer);
}

static void mark_first_guesses(Search *search, LLVMValueRef expected) {
    LLVMValueRef *sources = sources_of_value(&search->flow, expected);
    for (size_t i = 0; i < arrlenu(sources); i++)
        if (LLVMIsALoadInst(sources[i])) add_idiom(search, sources[i], IDIOM_FIRST_GUESS);
    arrfree(sources);
}

static bool is_sum(Search *search, LLVMValueRef value) {
    LLVMValueRef *sources = sources_of_value(&search->flow, value);
    bool adds = false;
    for (size_t i = 0; i < arrlenu(sources); i++) {
        LLVMOpcode opcode = opcode_of(sources[i]);
        adds |= opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMFAdd ||
                opcode == LLVMFSub || starts_with(called_name(sources[i]), "llvm.fmuladd");
    }
    arrfree(sources);
    return adds;
}

// As in `if (*cell == 0) *cell = 1`: the branch that ends the load's block leads to the store.
static bool directly_guards(LLVMValueRef load, LLVMValueRef store) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(load));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
        if (LLVMGetSuccessor(jump, i) == LLVMGetInstructionParent(store)) return true;
    return false;
}

static Site site_of(Search *search, LLVMValueRef instruction) {
    return site_of_location(search->lowering->loader, LLVMInstructionGetDebugLoc(instruction));
}

static void add_update(Search *search, LLVMValueRef load, LLVMValueRef store) {
    unsigned uses = uses_of_value(&search->flow, load), idioms = idioms_of(search, load);
    // `if (*found) return;` and a later `*found = 1` lose nothing, whoever comes between.
    if (idioms & IDIOM_READS_FLAG && !directly_guards(load, store) &&
        !is_made_from(&search->flow, LLVMGetOperand(store, 0), load))
        return;
    set_idioms(search, load, (idioms & ~IDIOM_READS_FLAG) | IDIOM_STARTS_UPDATE);
    Update update = {site_of(search, load), site_of(search, store), UPDATE_OTHER};
    if (uses && !(uses & (USED_AS_DATA | USED_IN_INEQUALITY)))
        update.kind = UPDATE_CLAIM;
    else if (uses == USED_AS_DATA && is_sum(search, LLVMGetOperand(store, 0)))
        update.kind = UPDATE_SUM;
    arrput(search->lowering->kernel->updates, update);
}

// The reader of a sequence lock polls a version, reads, fences, and polls the version again in the
// same loop. It throws away what it read if a writer came between.
static void mark_validated_loads(Search *search, size_t first_poll, size_t second_poll) {
    const MemoryInstruction *accesses = search->accesses;
    const Lowering *lowering = search->lowering;
    int loop = lowering->blocks[accesses[second_poll].label].loop;
    if (loop == NO_LOOP || lowering->loops[loop].header > accesses[first_poll].label ||
        second_poll - first_poll > MAX_SEQLOCK_SPAN)
        return;
    size_t start = first_poll, end = second_poll;
    // The first poll needs a fence after it too, unless it is an atomic, which may acquire.
    while (start < end && !is_fence(accesses[start].instruction) &&
           !is_atomic(accesses[first_poll].instruction))
        start++;
    while (end > start && !is_fence(accesses[end].instruction)) end--;
    for (size_t i = start; i < end; i++)
        if (is_volatile_load(accesses[i].instruction))
            add_idiom(search, accesses[i].instruction, IDIOM_READS_FLAG);
}

static void study_atomic(Search *search, LLVMValueRef atomic, CellHistory *cell) {
    unsigned uses = uses_of_value(&search->flow, atomic);
    LLVMValueRef expected = expected_value(atomic);
    if (expected) mark_first_guesses(search, expected);
    if (uses & (USED_AS_FLAG | USED_IN_EQUALITY)) {
        add_idiom(search, atomic, IDIOM_IS_TESTED);
        if (!expected) cell->atomic = atomic;
    }
    // As in `if (mine > *best) atomicMax(best, mine)`.
    LLVMValueRef load = cell->loads[0];
    if (!load || uses_of_value(&search->flow, load) & USED_AS_DATA) return;
    Update peek = {site_of(search, load), site_of(search, atomic), UPDATE_CLAIM};
    arrput(search->lowering->kernel->updates, peek);
}

static void study_load(Search *search, LLVMValueRef load, CellHistory *cell) {
    if (is_volatile_load(load) &&
        (cell->is_polled ||
         (may_be_flag(address_of(load)) && uses_of_value(&search->flow, load) == USED_AS_FLAG)))
        add_idiom(search, load, IDIOM_READS_FLAG);
    memmove(cell->loads + 1, cell->loads, sizeof cell->loads - sizeof load);
    cell->loads[0] = load;
}

static CellHistory *history_of(Search *search, LLVMValueRef address) {
    uint64_t key = expression_number(&search->flow, address);
    if (hmgeti(search->cells, key) < 0) hmputs(search->cells, (CellHistory){.key = key});
    return hmgetp(search->cells, key);
}

static void study_access(Search *search, size_t index) {
    LLVMValueRef access = search->accesses[index].instruction, address = address_of(access);
    if (!address || LLVMIsAAllocaInst(base_pointer(address))) return;
    if (is_read_only(address)) add_idiom(search, access, IDIOM_READ_ONLY);
    CellHistory *cell = history_of(search, address);
    bool polls = polling_flag(search->lowering, access);
    if (polls && cell->poll) mark_validated_loads(search, cell->poll - 1, index);
    if (polls) cell->poll = index + 1;
    if (is_atomic(access)) {
        study_atomic(search, access, cell);
        return;
    }
    if (cell->atomic && !polls) add_idiom(search, cell->atomic, IDIOM_COUNTS_ARRIVALS);
    if (LLVMIsAStoreInst(access) && cell->is_polled) add_idiom(search, access, IDIOM_SETS_FLAG);
    if (LLVMIsALoadInst(access) && !polls) study_load(search, access, cell);
    for (unsigned i = 0; LLVMIsAStoreInst(access) && i < RECENT_LOADS && cell->loads[i]; i++)
        add_update(search, cell->loads[i], access);
}

static void note_special(Kernel *kernel, LLVMValueRef instruction) {
    const char *name = called_name(instruction);
    if (!strcmp(name, "__warpstep_special") && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        kernel->specials_read |= 1U << constant_operand(instruction, 0) % WARPSTEP_SPECIAL_COUNT;
    else if (starts_with(name, "llvm.nvvm.read.ptx.sreg."))
        kernel->specials_read = UINT32_MAX;
}

NumberMap *find_idioms(Lowering *lowering) {
    Search search = {.lowering = lowering};
    for (uint32_t label = 0; label < arrlenu(lowering->blocks); label++) {
        if (!lowering->blocks[label].ir) continue;
        FOR_EACH_INSTRUCTION (instruction, lowering->blocks[label].ir) {
            value_flow_add(&search.flow, instruction);
            note_special(lowering->kernel, instruction);
            if (address_of(instruction) || is_fence(instruction))
                arrput(search.accesses, ((MemoryInstruction){instruction, label}));
            if (address_of(instruction) && polling_flag(lowering, instruction))
                history_of(&search, address_of(instruction))->is_polled = true;
        }
    }
    for (size_t i = 0; i < arrlenu(search.accesses); i++) study_access(&search, i);
    value_flow_free(&search.flow);
    arrfree(search.accesses);
    hmfree(search.cells);
    return search.idioms;
}

void mark_idioms(Lowering *lowering, NumberMap *idioms, LLVMValueRef instruction,
                 size_t first_draft) {
    const void *key = instruction;
    uint8_t bits = idioms ? (uint8_t)hmget(idioms, key) : 0;
    for (size_t i = first_draft; bits && i < arrlenu(lowering->drafts); i++) {
        Instruction *draft = &lowering->drafts[i].instruction;
        if (draft->opcode == OP_LOAD || draft->opcode == OP_ATOMIC ||
            (draft->opcode == OP_STORE && bits & IDIOM_SETS_FLAG))
            draft->idioms = bits;
    }
}
