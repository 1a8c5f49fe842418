// Which blocks a page holds, and which of their lines, so that its size is bounded.
#ifndef WEB_SELECTION_H
#define WEB_SELECTION_H

#include "sim/replay/position.h"

// A block, and the moves in it that must not be left out.
typedef struct {
    size_t launch;
    uint64_t block;
    uint64_t *anchors; // stb_ds array
} SelectedBlock;

// Those of the positions first, then a few from each launch; in order of time. An stb_ds array.
SelectedBlock *select_blocks(const Recording *recording, const Position *positions);
void selection_free(SelectedBlock *blocks);

// Lines that the block ran one after another.
typedef struct {
    uint64_t start; // the moves made before the first
    uint64_t *ends; // and after each; an stb_ds array
} Stretch;

// What a page may hold in all, counted in lines run by single threads.
enum { PAGE_BUDGET = 90000 };

// All of the block's lines if they cost at most `*budget`, and otherwise its first, its last and
// those around its anchors. Takes their cost off the budget. Spoils any Scene.
Stretch *select_lines(Recording *recording, const SelectedBlock *block, uint64_t *budget);
void stretches_free(Stretch *stretches);

#endif
