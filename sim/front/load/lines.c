// Marks the instructions at which a new source line starts, since a warp moves a line at a time;
// drops the jumps that lead nowhere new; and appends the result to the kernel's code.
//
// Until the end, a target here is the index of a draft.
#include "sim/front/load/lowering.h"

bool is_same_line(const Lowering *lowering, Site a, Site b) {
    const Place *sites = lowering->loader->module->sites;
    return sites[a].line == sites[b].line && sites[a].file == sites[b].file;
}

static unsigned count_targets(const Instruction *instruction) {
    return instruction->opcode == OP_BRANCH ? 2 : has_property(instruction, HAS_TARGET);
}

static uint32_t *target_of(Instruction *instruction, unsigned index) {
    return index ? &instruction->other_target : &instruction->target;
}

// Where the lanes really go on from: past dropped drafts, and along jumps forward.
static uint32_t destination(const Lowering *lowering, uint32_t index) {
    for (;;) {
        const Draft *draft = &lowering->drafts[index];
        if (draft->is_dropped)
            index++;
        else if (draft->instruction.opcode == OP_JUMP && draft->instruction.target > index)
            index = draft->instruction.target;
        else
            return index;
    }
}

static void resolve_targets(Lowering *lowering) {
    for (uint32_t i = 0; i < arrlenu(lowering->drafts); i++)
        for (unsigned which = 0; which < count_targets(&lowering->drafts[i].instruction); which++) {
            uint32_t *target = target_of(&lowering->drafts[i].instruction, which);
            *target = *target == NEXT_DRAFT ? i + 1 : lowering->blocks[*target].first_draft;
        }
    for (uint32_t i = 0; i < arrlenu(lowering->drafts); i++)
        for (unsigned which = 0; which < count_targets(&lowering->drafts[i].instruction); which++) {
            uint32_t *target = target_of(&lowering->drafts[i].instruction, which);
            *target = destination(lowering, *target);
        }
}

// How lanes get to a draft, going forwards.
typedef struct {
    unsigned ways;
    Site site;       // of the last instruction that they carried out
    bool is_mixed;   // different ways come from different lines
    uint32_t latest; // every way has passed the start of a line at this draft, or later
} Arrival;

static void arrive(const Lowering *lowering, Arrival *at, Arrival from) {
    at->is_mixed |= from.is_mixed || (at->ways && !is_same_line(lowering, at->site, from.site));
    at->latest = at->ways++ ? SMALLER(at->latest, from.latest) : from.latest;
    at->site = from.site;
}

// Each round of a loop must start a line somewhere, or a move could last for ever. The `i++` of a
// `for` does, and then the test that follows it is part of the same move.
static void close_loop(Lowering *lowering, uint32_t header, Arrival from) {
    Instruction *first = &lowering->drafts[header].instruction;
    if (from.is_mixed || from.latest <= header || !is_same_line(lowering, from.site, first->site))
        first->flags |= STARTS_LINE;
}

static void mark_draft(Lowering *lowering, uint32_t index, Arrival *arrivals) {
    Draft *draft = &lowering->drafts[index];
    Instruction *instruction = &draft->instruction;
    Arrival state = arrivals[index];
    if (!draft->is_dropped && instruction->opcode != OP_JUMP &&
        !(instruction->flags & IS_FOR_SHOW)) {
        if (state.is_mixed || !is_same_line(lowering, state.site, instruction->site)) {
            instruction->flags |= STARTS_LINE;
            state.latest = index;
        }
        state.site = instruction->site;
        state.is_mixed = false;
    }
    if (draft->is_dropped || !has_property(instruction, HAS_TARGET | ENDS))
        arrive(lowering, &arrivals[index + 1], state);
    for (unsigned which = 0; which < count_targets(instruction); which++) {
        uint32_t target = *target_of(instruction, which);
        if (target > index)
            arrive(lowering, &arrivals[target], state);
        else
            close_loop(lowering, target, state);
    }
}

static void mark_lines(Lowering *lowering, Arrival *arrivals) {
    arrivals[0].ways = 1;
    // Taking the arguments is one step, whether or not the code needs them all.
    Instruction *entry = &lowering->drafts[0].instruction;
    if (entry->flags & IS_FOR_SHOW) {
        entry->flags |= STARTS_LINE;
        arrivals[0].site = entry->site;
    }
    for (uint32_t i = 0; i < arrlenu(lowering->drafts); i++) {
        Draft *draft = &lowering->drafts[i];
        // Only a forward jump is dropped for being out of reach: a `goto` may come back to the
        // rest.
        if (!arrivals[i].ways && draft->instruction.opcode == OP_JUMP &&
            draft->instruction.target > i)
            draft->is_dropped = true;
        if (arrivals[i].ways || !draft->is_dropped) mark_draft(lowering, i, arrivals);
    }
}

// A jump to the next instruction is still where lanes look for others to merge with. It is not
// needed if no others can be there, or if the move ends there anyway.
static void drop_jumps_to_next(Lowering *lowering, const Arrival *arrivals) {
    uint32_t next = UINT32_MAX;
    for (uint32_t i = (uint32_t)arrlen(lowering->drafts); i--;) {
        Draft *draft = &lowering->drafts[i];
        if (draft->is_dropped) continue;
        if (draft->instruction.opcode == OP_JUMP && draft->instruction.target == next)
            draft->is_dropped =
                arrivals[next].ways == 1 || lowering->drafts[next].instruction.flags & STARTS_LINE;
        if (!draft->is_dropped) next = i;
    }
}

static void append_code(Lowering *lowering) {
    Kernel *kernel = lowering->kernel;
    size_t count = arrlenu(lowering->drafts);
    uint32_t *pcs = allocate(count + 1, sizeof *pcs);
    pcs[0] = (uint32_t)arrlen(kernel->code);
    for (size_t i = 0; i < count; i++) pcs[i + 1] = pcs[i] + !lowering->drafts[i].is_dropped;
    for (ptrdiff_t i = 0; i < arrlen(lowering->blocks); i++)
        lowering->blocks[i].pc = pcs[lowering->blocks[i].first_draft];
    for (size_t i = 0; i < count; i++) {
        Instruction instruction = lowering->drafts[i].instruction;
        for (unsigned which = 0; which < count_targets(&instruction); which++)
            *target_of(&instruction, which) = pcs[*target_of(&instruction, which)];
        if (!lowering->drafts[i].is_dropped) arrput(kernel->code, instruction);
    }
    free(pcs);
}

void finish_code(Lowering *lowering) {
    Arrival *arrivals = allocate(arrlenu(lowering->drafts) + 1, sizeof *arrivals);
    resolve_targets(lowering);
    mark_lines(lowering, arrivals);
    drop_jumps_to_next(lowering, arrivals);
    append_code(lowering);
    free(arrivals);
}
