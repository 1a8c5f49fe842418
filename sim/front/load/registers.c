// Gives the drafts' rows their places in the kernel's register file. A temporary that lives within
// one basic block hands its rows on when it is done, which keeps the file in the CPU's cache.
#include "sim/front/load/lowering.h"

enum { MOST_REUSED_ROWS = 2, SEVERAL_BLOCKS = -1 };

typedef struct {
    int block; // its label + 1
    uint32_t last_draft;
} Lifetime;

typedef struct {
    Lowering *lowering;
    Lifetime *lifetimes;               // by a unit's first row
    Row *vacant[MOST_REUSED_ROWS + 1]; // by the size of the unit
} Allocator;

static void place_unit(Lowering *lowering, Row first, Row final) {
    Kernel *kernel = lowering->kernel;
    for (unsigned i = 0; i < lowering->rows[first].count; i++) {
        DraftRow *row = &lowering->rows[first + i];
        row->final = final + i;
        if (row->kind == UNIT_CONSTANT)
            arrput(kernel->constants, ((Constant){row->final, row->value}));
        if (row->kind == UNIT_ARGUMENT)
            arrput(kernel->argument_rows, ((ArgumentRow){row->final, row->value, row->size}));
    }
}

Row final_row(Lowering *lowering, Row row) {
    const DraftRow *draft = &lowering->rows[row];
    if (draft->kind == UNIT_SPECIAL) return row;
    if (!draft->final) {
        place_unit(lowering, draft->first, lowering->kernel->row_count);
        lowering->kernel->row_count += draft->count;
    }
    return draft->final;
}

// The operands and then the result.
static void list_rows(Instruction *instruction, Operand rows[OPERAND_COUNT + 1]) {
    list_operands(instruction, rows);
    rows[OPERAND_COUNT] = (Operand){&instruction->result, result_rows(instruction)};
}

static void note_lifetimes(Allocator *allocator, int label, uint32_t index) {
    Operand rows[OPERAND_COUNT + 1];
    list_rows(&allocator->lowering->drafts[index].instruction, rows);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!rows[i].count) continue;
        Lifetime *life = &allocator->lifetimes[allocator->lowering->rows[*rows[i].row].first];
        life->block = !life->block || life->block == label + 1 ? label + 1 : SEVERAL_BLOCKS;
        life->last_draft = index;
    }
}

static bool is_short_lived(const Allocator *allocator, const DraftRow *row) {
    return row->kind == UNIT_TEMPORARY && row->count <= MOST_REUSED_ROWS &&
           allocator->lifetimes[row->first].block != SEVERAL_BLOCKS;
}

static void reuse_vacant_rows(Allocator *allocator, Row first) {
    const DraftRow *unit = &allocator->lowering->rows[first];
    if (!unit->final && is_short_lived(allocator, unit) && arrlen(allocator->vacant[unit->count]))
        place_unit(allocator->lowering, first, arrpop(allocator->vacant[unit->count]));
}

static void assign_rows(Allocator *allocator, uint32_t index) {
    Lowering *lowering = allocator->lowering;
    Operand rows[OPERAND_COUNT + 1];
    Row units[OPERAND_COUNT + 1];
    list_rows(&lowering->drafts[index].instruction, rows);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Row row = rows[i].count ? *rows[i].row : 0;
        units[i] = lowering->rows[row].first;
        reuse_vacant_rows(allocator, units[i]);
        *rows[i].row = final_row(lowering, row);
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const DraftRow *unit = &lowering->rows[units[i]];
        Lifetime *life = &allocator->lifetimes[units[i]];
        if (!is_short_lived(allocator, unit) || life->last_draft != index) continue;
        arrput(allocator->vacant[unit->count], unit->final);
        life->last_draft = UINT32_MAX;
    }
}

void assign_registers(Lowering *lowering) {
    Allocator allocator = {lowering, allocate(arrlenu(lowering->rows), sizeof(Lifetime)), {0}};
    for (int label = 0; label < arrlen(lowering->blocks); label++)
        for (uint32_t i = lowering->blocks[label].first_draft;
             i < lowering->blocks[label].end_draft; i++)
            if (!lowering->drafts[i].is_dropped) note_lifetimes(&allocator, label, i);
    for (uint32_t i = 0; i < arrlenu(lowering->drafts); i++)
        if (!lowering->drafts[i].is_dropped) assign_rows(&allocator, i);
    for (size_t i = 0; i < COUNT_OF(allocator.vacant); i++) arrfree(allocator.vacant[i]);
    free(allocator.lifetimes);
}
