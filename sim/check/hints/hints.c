#include "sim/check/hints/hints.h"

struct Hints {
    Buffers *buffers;
    NotFinite *not_finite;
    Neighbours *neighbours;
    Trees *trees;
    Unread *unread;
    Rounding *rounding;
};

// Only the first few hints are shown, so the surest go first.
Hints *hints_attach(Machine *machine, Reporter *reporter) {
    Hints *hints = allocate(1, sizeof *hints);
    hints->buffers = watch_buffers(machine, reporter);
    hints->not_finite = watch_not_finite(machine, reporter);
    hints->neighbours = watch_neighbours(machine, reporter);
    hints->trees = watch_trees(machine, reporter);
    hints->unread = watch_unread(machine, reporter);
    hints->rounding = watch_rounding(machine, reporter);
    return hints;
}

void hints_free(Hints *hints) {
    if (!hints) return;
    buffers_free(hints->buffers);
    not_finite_free(hints->not_finite);
    neighbours_free(hints->neighbours);
    trees_free(hints->trees);
    unread_free(hints->unread);
    rounding_free(hints->rounding);
    free(hints);
}
