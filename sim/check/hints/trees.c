// A reduction in shared memory that leaves out some of its values. In a tree, each value is read
// exactly once, by the thread that combines it with another. If all of an array is used like that,
// a value that nobody has read by the block's end is missing from the result.
#include "sim/check/hints/hints.h"
#include "sim/vm/cluster.h"

// Only a launch's first block is watched: the last may be short of data, and the rest are alike.
enum { WORD = 4, MOST_BLOCKS = 16 };

typedef struct {
    const Object *array; // NULL until it is written
    Site written;
    uint32_t offset;
    uint16_t reader;
    uint8_t reads;
} TreeWord;

typedef struct {
    const Object *array;
    Site combines; // a line where a thread combines a cell with another, or 0
    bool is_no_tree;
    uint8_t reads[MAX_BLOCK_THREADS]; // by each thread, since its last write
} Tree;

struct Trees {
    Reporter *reporter;
    const Block *block; // that is watched; may be NULL
    TreeWord *words;    // stb_ds array: its shared memory
    Tree *arrays;       // stb_ds array
    unsigned blocks, accesses;
};

static Tree *find_tree(Trees *trees, const Object *array) {
    for (size_t i = 0; i < arrlenu(trees->arrays); i++)
        if (trees->arrays[i].array == array) return &trees->arrays[i];
    arrput(trees->arrays, (Tree){.array = array});
    return &arrlast(trees->arrays);
}

static void stop_watching(Trees *trees) {
    trees->block = NULL;
    listen_to_accesses(trees->reporter->machine, trees, NULL);
}

static void on_access(void *context, const Access *access) {
    Trees *trees = context;
    if (++trees->accesses > ACCESS_BUDGET / 4) stop_watching(trees);
    if (!trees->block || access->actor.warp->block != trees->block ||
        access->object->space != SPACE_SHARED)
        return;
    Tree *tree = find_tree(trees, access->object);
    tree->is_no_tree |= access->size < WORD || access->kind > ACCESS_WRITE;
    size_t start = access->bytes - trees->block->shared;
    FOR_EACH_LANE (lane, tree->is_no_tree ? 0 : access->actor.lanes) {
        size_t index = (start + access->offsets[lane]) / WORD;
        while (arrlenu(trees->words) <= index) arrput(trees->words, (TreeWord){0});
        TreeWord *word = &trees->words[index];
        unsigned thread = access->actor.warp->first_thread + lane;
        if (access->kind == ACCESS_READ) {
            word->reads = SMALLER(word->reads + 1, 2);
            word->reader = (uint16_t)thread;
            tree->reads[thread] = SMALLER(tree->reads[thread] + 1, 3);
            continue;
        }
        Site site = access->actor.instruction->site;
        tree->is_no_tree |= word->reads > 1;
        if (word->reads == 1 && word->reader == thread && tree->reads[thread] == 2)
            tree->combines = site;
        tree->reads[thread] = 0;
        *word = (TreeWord){access->object, site, access->offsets[lane], 0, 0};
        // Padding with the operation's identity is meant to be left out.
        uint32_t value = access->written[0][lane], high = access->written[1][lane];
        if ((!value && !high) || (high & INT32_MAX) >= 0x7f7fffff || high == 0x80000000)
            word->array = NULL;
    }
}

static void hint_at_tree(Trees *trees, const Tree *tree) {
    const TreeWord *first = NULL;
    size_t unread = 0, read_again = 0;
    for (const TreeWord *word = trees->words; word != END_OF(trees->words); word++) {
        if (word->array != tree->array) continue;
        read_again += word->reads > 1;
        if (!word->reads && !unread++) first = word;
    }
    // Everyone may read the total.
    if (!first || read_again > 1) return;
    Reporter *reporter = trees->reporter;
    Finding *hint = add_hint(reporter, FINDING_UNREAD, tree->combines);
    if (!hint) return;
    const Launch *launch = trees->block->launch;
    hint->message = format_text("this reduction never reads %s, so its result leaves that out",
                                cell_name(reporter, launch, tree->array, first->offset, WORD).text);
    LOCATE(reporter, hint, tree->combines, "the cells are combined here");
    if (first->written != tree->combines) LOCATE(reporter, hint, first->written, "written here");
    hint->count = unread;
    hint->counted = "cells";
    hint->help = format_text("go on halving until every cell has been added to one that is read; "
                             "if the size is not a power of two, pad it to one with zeros");
}

static void on_block_begin(void *context, const Block *block) {
    Trees *trees = context;
    // In a cluster, the reads that are missing here may be another block's.
    if (block->index || !block->launch->config.kernel->shared_objects ||
        cluster_size(&block->launch->config) > 1 || trees->blocks++ >= MOST_BLOCKS)
        return;
    trees->block = block;
    arrfree(trees->words);
    arrfree(trees->arrays);
    listen_to_accesses(trees->reporter->machine, trees, on_access);
}

static void on_block_end(void *context, const Block *block) {
    Trees *trees = context;
    if (block != trees->block) return;
    for (const Tree *tree = trees->arrays; tree != END_OF(trees->arrays); tree++)
        if (tree->combines && !tree->is_no_tree) hint_at_tree(trees, tree);
    stop_watching(trees);
}

static void on_launch_end(void *context, const Launch *launch) {
    (void)launch;
    stop_watching(context);
}

Trees *watch_trees(Machine *machine, Reporter *reporter) {
    Trees *trees = allocate(1, sizeof *trees);
    trees->reporter = reporter;
    machine_observe(machine, (Observer){.context = trees,
                                        .block_begin = on_block_begin,
                                        .block_end = on_block_end,
                                        .launch_end = on_launch_end});
    return trees;
}

void trees_free(Trees *trees) {
    arrfree(trees->words);
    arrfree(trees->arrays);
    free(trees);
}
