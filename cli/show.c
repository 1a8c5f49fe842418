// Prints a run as it goes: shared arrays at each barrier, and buffers after each launch.
#include "cli/simulation.h"
#include "sim/inspect/inspect.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_ROW = 64, TAIL_CELLS = 8 };

// Memory that a running launch has written. Shared memory counts by block, until it is shown.
typedef struct {
    const Launch *launch;
    const Block *block;
    const Object *object;
} Change;

typedef struct {
    uint64_t longest_row;
    const Launch **launches; // by number; NULL once it has ended
    Change *changes;
    // Whose heading was printed last. Launches and blocks that wait for each other take turns.
    const Launch *launch;
    const Block *block;
} Show;

static void introduce(Show *show, const Launch *launch, const Block *block) {
    if (show->launch != launch) {
        ptrdiff_t number = arrlen(show->launches);
        while (show->launches[number - 1] != launch) number--;
        printf("launch %td: %s\n", number, launch_label(&launch->config).text);
        show->block = NULL;
    }
    if (block && show->block != block)
        printf("  block %s\n", position_label(launch->config.grid, block->index).text);
    show->launch = launch;
    show->block = block;
}

static void print_row(const Show *show, const Machine *machine, const Block *block,
                      const Array *array) {
    uint64_t count = array_cell_count(array), row_length = array_row_length(array);
    uint64_t tail = SMALLER(TAIL_CELLS, show->longest_row / 2), head = show->longest_row - tail;
    printf("%s:", array->name.text);
    for (uint64_t i = 0; i < count; i++) {
        if (i == head && count > show->longest_row) {
            printf(" ... (%" PRIu64 " more) ...", count - head - tail);
            i = count - tail - 1;
            continue;
        }
        bool starts_row = row_length > 1 && i > 0 && i % row_length == 0;
        printf("%s %s", starts_row ? " |" : "",
               value_label(array_read(machine, block, array, i)).text);
    }
    printf("\n");
}

// Forgets the block's change, and says if there was one.
static bool take_shared_change(Show *show, const Block *block) {
    for (ptrdiff_t i = 0; i < arrlen(show->changes); i++) {
        if (show->changes[i].block != block) continue;
        arrdel(show->changes, i);
        return true;
    }
    return false;
}

static void print_shared(Show *show, const Block *block, const char *moment) {
    introduce(show, block->launch, block);
    Array *arrays = shared_arrays(block);
    if (!arrays) printf("    %s\n", moment);
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++) {
        printf("    %-34s  ", moment);
        print_row(show, block->launch->machine, block, &arrays[i]);
    }
    arrfree(arrays);
}

static void show_barrier(void *context, const Block *block) {
    take_shared_change(context, block);
    unsigned thread = first_live_thread(block);
    Label variables = loop_variables_label(block, thread, thread_pc(block, thread));
    char *moment =
        format_text("barrier %u, line %d%s%s", block->barriers_passed + 1,
                    machine_place(block->launch->machine, thread_site(block, thread)).line,
                    variables.text[0] ? ", " : "", variables.text);
    print_shared(context, block, moment);
    free(moment);
}

static void show_block_end(void *context, const Block *block) {
    Show *show = context;
    if (take_shared_change(show, block)) print_shared(show, block, "end");
    if (show->block == block) show->block = NULL;
}

static void note_write(void *context, const Access *access) {
    Show *show = context;
    if (!access_writes(access->kind)) return;
    const Block *block = access->actor.warp->block;
    Change change = access->object->space == SPACE_SHARED
                        ? (Change){block->launch, block, NULL}
                        : (Change){block->launch, NULL, access->object};
    for (ptrdiff_t i = arrlen(show->changes) - 1; i >= 0; i--)
        if (memcmp(&show->changes[i], &change, sizeof change) == 0) return;
    arrput(show->changes, change);
}

static void show_launch_begin(void *context, const Launch *launch) {
    Show *show = context;
    arrput(show->launches, launch);
    introduce(show, launch, NULL);
}

static void print_buffer(const Show *show, const Launch *launch, const Object *object) {
    Array *parts = object_arrays(launch->machine, launch, object);
    for (ptrdiff_t i = 0; !object->is_freed && i < arrlen(parts); i++) {
        if (parts[i].first_index < 0)
            parts[i].name = array_range_name(&parts[i], 0, array_cell_count(&parts[i]));
        printf("  ");
        print_row(show, launch->machine, NULL, &parts[i]);
    }
    arrfree(parts);
}

static void show_launch_end(void *context, const Launch *launch) {
    Show *show = context;
    introduce(show, launch, NULL);
    if (launch->state == LAUNCH_FAILED) printf("  stopped by an error\n");
    for (ptrdiff_t i = 0; i < arrlen(show->changes);) {
        Change change = show->changes[i++];
        if (change.launch != launch) continue;
        if (change.object) print_buffer(show, launch, change.object);
        i--;
        arrdel(show->changes, i);
    }
    for (ptrdiff_t i = 0; i < arrlen(show->launches); i++)
        if (show->launches[i] == launch) show->launches[i] = NULL;
    show->launch = NULL;
}

// The program writes to the same standard output, whenever it has the turn.
static void flush_before_host(void *context, Launch *launch) {
    (void)context, (void)launch;
    (void)fflush(stdout);
}

static int show_program(const Invocation *invocation) {
    Simulation simulation;
    Show show = {.longest_row = option_number(invocation, "cells", LONGEST_ROW)};
    int status = EXIT_USAGE;
    if (simulation_open(&simulation, invocation, true)) {
        machine_observe(simulation.machine, (Observer){.context = &show,
                                                       .launch_begin = show_launch_begin,
                                                       .launch_end = show_launch_end,
                                                       .block_end = show_block_end,
                                                       .access = note_write,
                                                       .barrier = show_barrier});
        simulation.options.hooks.turn_end = flush_before_host;
        simulation_run(&simulation);
        status = simulation_report(&simulation);
    }
    simulation_close(&simulation);
    arrfree(show.launches);
    arrfree(show.changes);
    return status;
}

static const Option SHOW_OPTIONS[] = {
    {"cells", 0, "N", "shorten rows of more than N cells (default 64)", 2, UINT32_MAX},
    {0},
};

const Command SHOW_COMMAND = {
    .name = "show",
    .operands = "FILE... [-- ARGS]",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .passes_arguments = true,
    .summary = "print shared memory at every barrier, and buffers after every launch",
    .details = "A cell that holds no value yet is shown as ?. The program's own output is\n"
               "printed too. Findings and the exit status are those of `warpstep run`.\n",
    .example = "warpstep show scan.cu",
    .options = {SHOW_OPTIONS, SOURCE_OPTIONS, SIMULATION_OPTIONS},
    .main = show_program,
};
