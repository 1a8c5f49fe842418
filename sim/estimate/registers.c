// A thread needs a register for each value that is live at its busiest point. This walks the code
// backwards as if it were one straight line, and twice, so that a loop keeps what its next round
// reads.
#include "sim/estimate/card.h"
#include "sim/estimate/decode.h"

// For addresses and loads in flight. Even a kernel that copies one word gets about this many.
enum { SPARE_REGISTERS = 10 };

typedef struct {
    const Kernel *kernel;
    bool *is_written; // by row. Constants and arguments need no register
    bool *is_live;
    Row **at_header; // by loop: an stb_ds array of the rows that are live where it begins
    unsigned live, peak;
} Liveness;

static void set_live(Liveness *liveness, Row row, bool is_live) {
    if (!liveness->is_written[row]) return;
    liveness->live += is_live - liveness->is_live[row];
    liveness->is_live[row] = is_live;
}

static void cross_loop_edges(Liveness *liveness, uint32_t pc) {
    const Kernel *kernel = liveness->kernel;
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++) {
        Row **rows = &liveness->at_header[i];
        if (kernel->loops[i].code.end == pc)
            for (ptrdiff_t r = 0; r < arrlen(*rows); r++) set_live(liveness, (*rows)[r], true);
        if (kernel->loops[i].code.first != pc || *rows) continue;
        for (Row row = 0; row < kernel->row_count; row++)
            if (liveness->is_live[row]) arrput(*rows, row);
    }
}

static void walk_backwards(Liveness *liveness) {
    for (uint32_t pc = (uint32_t)arrlen(liveness->kernel->code); pc--;) {
        const Instruction *instruction = &liveness->kernel->code[pc];
        for (unsigned i = 0; i < result_rows(instruction); i++)
            set_live(liveness, instruction->result + i, false);
        for (unsigned which = 0; which < OPERAND_COUNT; which++) {
            RowRange operand = operand_of(instruction, which);
            for (unsigned i = 0; i < operand.count; i++)
                set_live(liveness, operand.first + i, true);
        }
        liveness->peak = LARGER(liveness->peak, liveness->live);
        cross_loop_edges(liveness, pc);
    }
}

unsigned estimate_registers(const Kernel *kernel) {
    Liveness liveness = {kernel, allocate(kernel->row_count, sizeof(bool)),
                         allocate(kernel->row_count, sizeof(bool)),
                         .at_header = allocate(arrlenu(kernel->loops), sizeof(Row *))};
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        memset(liveness.is_written + each->result, true, result_rows(each));
    walk_backwards(&liveness);
    walk_backwards(&liveness);
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops); i++) arrfree(liveness.at_header[i]);
    free(liveness.at_header);
    free(liveness.is_written);
    free(liveness.is_live);
    return SMALLER(liveness.peak + SPARE_REGISTERS, MAX_THREAD_REGISTERS);
}
