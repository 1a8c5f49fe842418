// Every block of the launch: which have run, and what each reads and writes.
#include "tui/views/views.h"

enum { MAP_ROWS = 4, LISTED_BLOCKS = 64 };

typedef enum { BLOCK_DONE, BLOCK_RUNNING, BLOCK_TO_COME } BlockState;

static BlockState block_state(const Scene *scene, const RecordedBlock *block) {
    Position at = scene->position;
    if (block->index == at.block)
        return scene->at_end && block->finished ? BLOCK_DONE : BLOCK_RUNNING;
    if (block->finished && block->ended <= at.moves) return BLOCK_DONE;
    return block->started < at.moves ? BLOCK_RUNNING : BLOCK_TO_COME;
}

static void draw_map(Stepper *stepper, Page *page, size_t viewed) {
    static const char *const SYMBOLS[] = {"█", "▒", "·"};
    const Scene *scene = &stepper->debugger->scene;
    const RecordedBlock *blocks = scene->recorded->blocks;
    size_t count = arrlenu(blocks), width = (size_t)LARGER(page->area.width, 1);
    // A grid of two dimensions keeps its shape if it can.
    Extent grid = scene->recorded->config.grid;
    if (grid.y > 1 && grid.x <= width && count <= (size_t)grid.x * 2 * MAP_ROWS) width = grid.x;
    size_t each = width == grid.x ? 1 : (count + width * MAP_ROWS - 1) / (width * MAP_ROWS);
    if (count > width * 2 * MAP_ROWS && each == 1)
        each = (count + width * MAP_ROWS - 1) / (width * MAP_ROWS);
    for (size_t first = 0; first < count; page->y++) {
        for (int x = 0; x < (int)width && first < count; x++, first += each) {
            bool is_viewed = viewed - first < each;
            area_put(page->area, x, page->y, is_viewed ? STYLE_ACCENT : STYLE_PLAIN,
                     is_viewed ? "◆" : SYMBOLS[block_state(scene, &blocks[first])]);
            add_hotspot(stepper, area_part(page_row(page), x, 0, 1, 1), SPOT_BLOCK,
                        blocks[first].index);
        }
    }
    page_write(page, STYLE_FAINT, "◆ in view  █ done  ▒ running  · to come%s",
               each > 1 ? label_format("  (%zu blocks each)", each).text : "");
}

static void append_claims(char **text, const Stepper *stepper, uint64_t block, bool writes) {
    const MemoryClaim *claims = stepper->debugger->survey.claims;
    const Array *arrays = stepper->debugger->scene.buffers;
    const char *verb = writes ? "  writes" : "  reads";
    for (const Array *array = arrays; array < END_OF(arrays); array++) {
        int listed = 0;
        for (const MemoryClaim *claim = claims; claim < END_OF(claims); claim++) {
            if (claim->block != block || claim->is_write != writes ||
                !array_contains(array, claim->object, claim->first) ||
                !array_contains(array, claim->object, claim->end - 1) || listed++ > 2)
                continue;
            Label range = array_range_name(array, array_cell_at(array, claim->first),
                                           array_cell_at(array, claim->end - 1) + 1);
            append_text(text, "%s %s", verb, listed > 2 ? "…" : range.text);
            verb = "";
        }
    }
}

static void list_block(Stepper *stepper, Page *page, const RecordedBlock *block) {
    static const char *const WORDS[] = {"done", "running", "to come"};
    const Scene *scene = &stepper->debugger->scene;
    bool is_viewed = block->index == scene->position.block;
    char *text = NULL;
    append_text(&text, "%s block %-7s %-7s", is_viewed ? "◆" : " ",
                position_label(scene->recorded->config.grid, block->index).text,
                WORDS[block_state(scene, block)]);
    append_claims(&text, stepper, block->index, false);
    append_claims(&text, stepper, block->index, true);
    area_put_cut(page->area, 0, page->y, is_viewed ? STYLE_STRONG : STYLE_PLAIN, text,
                 page->area.width);
    add_hotspot(stepper, page_row(page), SPOT_BLOCK, block->index);
    page->y++;
    arrfree(text);
}

int draw_blocks(Stepper *stepper, Area area) {
    const RecordedLaunch *launch = stepper->debugger->scene.recorded;
    Page page = page_open(stepper, area);
    size_t count = arrlenu(launch->blocks), done = 0;
    for (size_t i = 0; i < count; i++)
        done += block_state(&stepper->debugger->scene, &launch->blocks[i]) == BLOCK_DONE;
    page_write(&page, STYLE_STRONG, "%s of %s, %zu done. A GPU may run them in any order.",
               amount(extent_volume(launch->config.grid), "block").text,
               amount(extent_volume(launch->config.block), "thread").text, done);
    size_t viewed =
        (size_t)(recorded_block(launch, stepper->debugger->scene.position.block) - launch->blocks);
    draw_map(stepper, &page, viewed);
    size_t first = viewed - SMALLER(viewed, 2);
    for (size_t i = first; i < SMALLER(count, first + LISTED_BLOCKS); i++)
        list_block(stepper, &page, &launch->blocks[i]);
    return page_rows(&page);
}
