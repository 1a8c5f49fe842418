// `sum += x` is drafted as four instructions: read sum, read x, add, write sum. This makes it one.
// It never touches a memory access, and every variable still changes where the source says.
#include "sim/front/load/lowering.h"

static bool is_move(const Instruction *instruction) {
    return instruction->opcode == OP_MOVE || instruction->opcode == OP_MOVE_64;
}

// "This row holds what `source` held when it had been written `writes` times."
typedef struct {
    Row source;
    uint32_t writes, label;
    bool is_known;
} Copy;

typedef struct {
    Lowering *lowering;
    Copy *copies;
    uint32_t *writes;
    uint32_t label;
} Forwarding;

static bool still_holds(const Forwarding *forwarding, Row row) {
    const Copy *copy = &forwarding->copies[row];
    if (!copy->is_known) return false;
    UnitKind kind = forwarding->lowering->rows[copy->source].kind;
    if (kind != UNIT_VARIABLE && kind != UNIT_JOINED) return true;
    return copy->label == forwarding->label && copy->writes == forwarding->writes[copy->source];
}

static void forward_operand(const Forwarding *forwarding, Operand operand) {
    const DraftRow *rows = forwarding->lowering->rows;
    Row source = forwarding->copies[*operand.row].source;
    for (unsigned i = 0; i < operand.count; i++)
        if (!still_holds(forwarding, *operand.row + i) ||
            forwarding->copies[*operand.row + i].source != source + i ||
            rows[source + i].first != rows[source].first)
            return;
    if (operand.count) *operand.row = source;
}

static void forward_through(Forwarding *forwarding, Instruction *instruction) {
    Operand operands[OPERAND_COUNT];
    list_operands(instruction, operands);
    for (unsigned i = 0; i < OPERAND_COUNT; i++) forward_operand(forwarding, operands[i]);
    // Widening leaves the low half as it was.
    bool widens = instruction->opcode == OP_WIDEN_U || instruction->opcode == OP_WIDEN_S;
    for (unsigned i = 0; i < result_rows(instruction); i++) {
        Row row = instruction->result + i, source = instruction->a + i;
        forwarding->writes[row]++;
        if ((is_move(instruction) || (widens && !i)) &&
            forwarding->lowering->rows[row].kind == UNIT_TEMPORARY)
            forwarding->copies[row] =
                (Copy){source, forwarding->writes[source], forwarding->label, true};
    }
}

// An instruction that reads a copy reads the original instead, if that has not changed since.
static void forward_copies(Lowering *lowering) {
    size_t count = arrlenu(lowering->rows);
    Forwarding forwarding = {lowering, allocate(count, sizeof(Copy)),
                             allocate(count, sizeof(uint32_t)), 0};
    for (; forwarding.label < arrlenu(lowering->blocks); forwarding.label++) {
        const LaidBlock *block = &lowering->blocks[forwarding.label];
        for (uint32_t i = block->first_draft; i < block->end_draft; i++)
            forward_through(&forwarding, &lowering->drafts[i].instruction);
    }
    free(forwarding.copies);
    free(forwarding.writes);
}

static void count_reads(Instruction *instruction, int *reads, int change) {
    Operand operands[OPERAND_COUNT];
    list_operands(instruction, operands);
    for (unsigned i = 0; i < OPERAND_COUNT; i++)
        for (unsigned part = 0; part < operands[i].count; part++)
            reads[*operands[i].row + part] += change;
}

static bool is_needless(const Lowering *lowering, const Instruction *instruction,
                        const int *reads) {
    if (!has_property(instruction, PURE)) return false;
    for (unsigned i = 0; i < result_rows(instruction); i++)
        if (reads[instruction->result + i]) return false;
    return lowering->rows[instruction->result].kind != UNIT_VARIABLE;
}

// Whether the instruction's result exists only to be an operand of the next one.
static bool only_feeds(const Lowering *lowering, const Instruction *first, const Instruction *next,
                       Row operand, const int *reads) {
    if (!result_rows(first) || first->result != operand || next->flags & IS_FOR_SHOW) return false;
    for (unsigned i = 0; i < result_rows(first); i++)
        if (reads[operand + i] != 1) return false;
    return lowering->rows[operand].kind == UNIT_TEMPORARY &&
           is_same_line(lowering, first->site, next->site);
}

// Makes the first instruction do the work of both, if it can.
static bool fuse(const Lowering *lowering, Instruction *first, const Instruction *next,
                 const int *reads) {
    bool feeds_a = only_feeds(lowering, first, next, next->a, reads);
    if (feeds_a && is_move(next) && result_rows(first) == result_rows(next)) {
        first->result = next->result;
        return true;
    }
    if (first->opcode == OP_MULTIPLY && next->opcode == OP_ADD &&
        (feeds_a || only_feeds(lowering, first, next, next->b, reads))) {
        first->opcode = OP_MULTIPLY_ADD;
        first->c = feeds_a ? next->b : next->a;
        first->result = next->result;
        return true;
    }
    return false;
}

// A branch on a comparison can make the comparison itself.
static bool fuse_into_branch(const Lowering *lowering, const Instruction *first,
                             Instruction *branch, const int *reads) {
    if (branch->opcode != OP_BRANCH || first->opcode < OP_EQUAL || first->opcode > OP_AT_MOST_S)
        return false;
    const DraftRow *other = &lowering->rows[branch->b];
    if (branch->variant != OP_NOT_EQUAL || other->kind != UNIT_CONSTANT || other->value ||
        !only_feeds(lowering, first, branch, branch->a, reads))
        return false;
    branch->variant = first->opcode;
    branch->a = first->a;
    branch->b = first->b;
    return true;
}

static void shorten(Lowering *lowering) {
    int *reads = allocate(arrlenu(lowering->rows), sizeof *reads);
    for (ptrdiff_t i = 0; i < arrlen(lowering->drafts); i++)
        count_reads(&lowering->drafts[i].instruction, reads, 1);
    Draft *following = NULL;
    for (ptrdiff_t i = arrlen(lowering->drafts); i--;) {
        Draft *draft = &lowering->drafts[i];
        draft->is_dropped = is_needless(lowering, &draft->instruction, reads);
        if (draft->is_dropped) {
            count_reads(&draft->instruction, reads, -1);
            continue;
        }
        draft->is_dropped = following && fuse_into_branch(lowering, &draft->instruction,
                                                          &following->instruction, reads);
        if (draft->is_dropped) continue;
        if (following && fuse(lowering, &draft->instruction, &following->instruction, reads))
            following->is_dropped = true;
        following = draft;
    }
    free(reads);
}

void tidy_drafts(Lowering *lowering) {
    forward_copies(lowering);
    mark_wide_accesses(lowering);
    shorten(lowering);
}
