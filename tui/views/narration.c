// One sentence on what has just happened, made from what the threads did.
#include "tui/views/views.h"

enum { MAX_CLAUSES = 4 };

typedef struct {
    Label items[MAX_CLAUSES];
    size_t count, left_out;
} Clauses;

static void add_clause(Clauses *clauses, Label clause) {
    if (clauses->count < MAX_CLAUSES)
        clauses->items[clauses->count++] = clause;
    else
        clauses->left_out++;
}

static void append_clauses(char **text, const Clauses *clauses) {
    for (size_t i = 0; i < clauses->count; i++) {
        bool is_last = i + 1 == clauses->count && !clauses->left_out;
        append_text(text, "%s%s", i == 0 ? " " : is_last ? " and " : ", ", clauses->items[i].text);
    }
    append_text(text, "%s.", clauses->left_out ? ", and more" : "");
}

static size_t first_touch_of_step(const Scene *scene) {
    size_t first = arrlenu(scene->touches);
    while (first > 0 && scene->touches[first - 1].move > scene->line_start) first--;
    return first;
}

static const SeenExchange *exchange_of_step(const Scene *scene) {
    bool is_recent = scene->exchanges && arrlast(scene->exchanges).move == scene->move.number;
    return is_recent ? &arrlast(scene->exchanges) : NULL;
}

// ---- One thread

static Label touch_with_value(const Scene *scene, const Touch *touch) {
    return label_format("%s (%s)", touch_name(scene, touch).text,
                        short_value(scene, touch_value(scene, touch, false)).text);
}

static const Touch *find_load(const Touch **touches, const Kernel *kernel, Row row, uint32_t pc) {
    const Instruction *load = producer_of(kernel, row, pc);
    for (ptrdiff_t i = 0; load && i < arrlen(touches); i++)
        if (&kernel->code[touches[i]->pc] == load) return touches[i];
    return NULL;
}

// `a[i] += x`, where x is a variable or another cell, as "adds x (3) to a[4] (7), making 10".
static bool describe_sum(const Scene *scene, const Touch **touches, Clauses *clauses) {
    if (arrlen(touches) < 2 || arrlen(touches) > 3) return false;
    const Kernel *kernel = scene->kernel;
    const Touch *store = arrlast(touches);
    if (kernel->code[store->pc].opcode != OP_STORE) return false;
    const Instruction *sum = producer_of(kernel, kernel->code[store->pc].c, store->pc);
    if (!sum || (sum->opcode != OP_ADD && sum->opcode != OP_ADD_64 && sum->opcode != OP_ADD_F32 &&
                 sum->opcode != OP_ADD_F64))
        return false;
    uint32_t pc = (uint32_t)(sum - kernel->code);
    const Touch *old = find_load(touches, kernel, sum->a, pc),
                *other = find_load(touches, kernel, sum->b, pc);
    const Variable *variable = variable_in_row(kernel, sum->b, pc);
    if (!old || old->object != store->object || old->offset != store->offset ||
        (!other && !variable))
        return false;
    Label addend =
        other ? touch_with_value(scene, other)
              : label_format(
                    "%s (%s)", variable->name,
                    short_value(scene, variable_value(scene->block, store->thread, variable)).text);
    add_clause(clauses, label_format("adds %s to %s, making %s", addend.text,
                                     touch_with_value(scene, old).text,
                                     short_value(scene, touch_value(scene, store, true)).text));
    return true;
}

static Label describe_touch(const Scene *scene, const Touch *touch) {
    Label name = touch_name(scene, touch),
          after = short_value(scene, touch_value(scene, touch, true));
    if (touch->kind == ACCESS_ATOMIC_UPDATE)
        return label_format("takes %s from %s to %s with %s", name.text,
                            short_value(scene, touch_value(scene, touch, false)).text, after.text,
                            atomic_name(&scene->kernel->code[touch->pc]));
    if (touch_writes(touch)) return label_format("writes %s to %s", after.text, name.text);
    return label_format("reads %s", touch_with_value(scene, touch).text);
}

static void add_assignments(const Stepper *stepper, unsigned thread, Clauses *clauses) {
    const Scene *scene = &stepper->scene;
    const Variable *variables = scene->kernel->variables;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++) {
        const Variable *variable = &variables[i];
        if (!variable->type || !variable_in_scope(variable, thread_pc(scene->block, thread)) ||
            !step_assigned(stepper, thread, variable))
            continue;
        add_clause(
            clauses,
            label_format("sets %s to %s", variable->name,
                         short_value(scene, variable_value(scene->block, thread, variable)).text));
    }
}

static void tell_of_thread(const Stepper *stepper, unsigned thread, const Deed *deeds,
                           char **text) {
    const Scene *scene = &stepper->scene;
    const Touch **touches = NULL;
    for (size_t i = first_touch_of_step(scene); i < arrlenu(scene->touches); i++)
        if (scene->touches[i].thread == thread && step_has_touch(stepper, &scene->touches[i]))
            arrput(touches, &scene->touches[i]);
    Clauses clauses = {0};
    if (!describe_sum(scene, touches, &clauses))
        for (ptrdiff_t i = 0; i < arrlen(touches); i++)
            add_clause(&clauses, describe_touch(scene, touches[i]));
    arrfree(touches);
    add_assignments(stepper, thread, &clauses);

    int line = scene_place(scene, thread_pc(scene->block, thread)).line;
    switch (thread_state(scene->block, thread)) {
    case THREAD_EXITED: add_clause(&clauses, (Label){"returns"}); break;
    case THREAD_AT_BARRIER: add_clause(&clauses, (Label){"waits at the barrier"}); break;
    case THREAD_AT_COLLECTIVE:
        add_clause(&clauses, (Label){"waits for other lanes of its warp"});
        break;
    case THREAD_POLLING: add_clause(&clauses, (Label){"lets others run while it polls"}); break;
    default:
        if (clauses.count > 0) break;
        add_clause(&clauses, deeds[thread].tested
                                 ? label_format("tests the condition and goes to line %d", line)
                                 : label_format("runs line %d", current_place(stepper).line));
    }
    append_text(text, "Thread %s", thread_label(scene, thread).text);
    append_clauses(text, &clauses);
}

// ---- Many threads

// "threads 2-7" if they are all in a row, else "6 threads".
static Label name_threads(const Scene *scene, const bool *members, bool capital, unsigned *count) {
    unsigned first = 0, last = 0;
    *count = 0;
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++) {
        if (!members[thread]) continue;
        if ((*count)++ == 0) first = thread;
        last = thread;
    }
    char initial = capital ? 'T' : 't';
    if (*count == 1) return label_format("%chread %s", initial, thread_label(scene, first).text);
    if (*count == scene->block->thread_count)
        return label_format("%s %u threads", capital ? "All" : "all", *count);
    if (last - first + 1 != *count || scene->recorded->config.block.x < scene->block->thread_count)
        return label_format("%u threads", *count);
    return label_format("%chreads %u-%u", initial, first, last);
}

static void add_ranges(const Stepper *stepper, const Array *arrays, bool writes, Clauses *clauses) {
    const Scene *scene = &stepper->scene;
    size_t first = first_touch_of_step(scene);
    for (const Array *array = arrays; array < arrays + arrlen(arrays); array++) {
        uint64_t lowest = UINT64_MAX, highest = 0;
        const Touch *example = NULL;
        for (size_t i = first; i < arrlenu(scene->touches); i++) {
            const Touch *touch = &scene->touches[i];
            if (touch_writes(touch) != writes ||
                !array_contains(array, touch->object, touch->offset))
                continue;
            lowest = SMALLER(lowest, touch->offset);
            highest = LARGER(highest, touch->offset);
            example = touch;
        }
        if (!example) continue;
        Label range = array_range_name(array, array_cell_at(array, lowest),
                                       array_cell_at(array, highest) + 1);
        if (example->kind == ACCESS_ATOMIC_UPDATE)
            add_clause(clauses, label_format("update %s with %s", range.text,
                                             atomic_name(&scene->kernel->code[example->pc])));
        else
            add_clause(clauses, label_format("%s %s", writes ? "write" : "read", range.text));
    }
}

static void tell_of_group(const Stepper *stepper, Label who, unsigned example, char **text) {
    const Scene *scene = &stepper->scene;
    Clauses clauses = {0};
    for (int writes = 0; writes < 2; writes++) {
        add_ranges(stepper, scene->shared, writes, &clauses);
        add_ranges(stepper, scene->buffers, writes, &clauses);
    }
    const SeenExchange *exchange = exchange_of_step(scene);
    if (exchange)
        add_clause(&clauses,
                   label_format("meet in %s (3 shows the lanes)", collective_name(exchange->kind)));
    const Variable *variables = scene->kernel->variables;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++)
        if (variable_in_scope(&variables[i], thread_pc(scene->block, example)) &&
            step_assigned(stepper, ANY_THREAD, &variables[i]))
            add_clause(&clauses, label_format("set %s", variables[i].name));
    ThreadState state = thread_state(scene->block, example);
    if (state == THREAD_EXITED) add_clause(&clauses, (Label){"return"});
    if (state == THREAD_AT_BARRIER) add_clause(&clauses, (Label){"wait at the barrier"});
    if (clauses.count == 0)
        add_clause(&clauses, label_format("run line %d", current_place(stepper).line));
    append_text(text, "%s", who.text);
    append_clauses(text, &clauses);
}

static void tell_of_step(const Stepper *stepper, char **text) {
    const Scene *scene = &stepper->scene;
    Deed *deeds = step_deeds(stepper);
    bool acted[MAX_BLOCK_THREADS], skipped[MAX_BLOCK_THREADS];
    unsigned example = scene_actor(scene), count;
    for (unsigned thread = MAX_BLOCK_THREADS; thread-- > 0;) {
        skipped[thread] = deeds[thread].skipped;
        acted[thread] = deeds[thread].ran && !skipped[thread];
        if (acted[thread]) example = thread;
    }
    Label who = name_threads(scene, acted, true, &count);
    if (count > 1)
        tell_of_group(stepper, who, example, text);
    else
        tell_of_thread(stepper, example, deeds, text);
    if (count > 0) {
        who = name_threads(scene, skipped, true, &count);
        if (count > 0) append_text(text, " %s skip%s it.", who.text, count == 1 ? "s" : "");
    }
    if (scene->printed && !stepper->by_thread)
        append_text(text, " Printed: %.*s", (int)strcspn(scene->printed, "\n"), scene->printed);
    free(deeds);
}

// ---- The block

static void tell_of_waiting(const Scene *scene, char **text) {
    bool waits[MAX_BLOCK_THREADS];
    unsigned example = 0, count;
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++) {
        waits[thread] = thread_state(scene_block_of(scene, thread), thread) == THREAD_AT_BARRIER;
        if (waits[thread]) example = thread;
    }
    Label who = name_threads(scene, waits, true, &count);
    if (count > (unsigned)waits[scene_actor(scene)])
        append_text(text, " %s wait%s at line %d.", who.text, count == 1 ? "s" : "",
                    scene_place(scene, thread_pc(scene->block, example)).line);
}

static void tell_of_phase(const Scene *scene, char **text) {
    Clauses clauses = {0};
    for (int writes = 0; writes < 2; writes++) {
        for (int is_global = 0; is_global < 2; is_global++) {
            const Array *arrays = is_global ? scene->buffers : scene->shared;
            for (const Array *array = arrays; array < arrays + arrlen(arrays); array++) {
                bool was_used = false;
                for (ptrdiff_t i = arrlen(scene->touches) - 1; i >= 0 && !was_used; i--) {
                    const Touch *touch = &scene->touches[i];
                    if (touch->move <= scene->phase_start) break;
                    was_used = touch_writes(touch) == writes &&
                               touch->block == scene->position.block &&
                               array_contains(array, touch->object, touch->offset);
                }
                if (was_used)
                    add_clause(&clauses,
                               label_format("%s %s", writes ? "wrote" : "read", array->name.text));
            }
        }
    }
    if (clauses.count == 0) return;
    append_text(text, " %s they",
                scene->barriers_reached > scene->at_barrier ? "Since the last barrier" : "So far");
    append_clauses(text, &clauses);
}

static void tell_of_start(const Stepper *stepper, char **text) {
    const Scene *scene = &stepper->scene;
    append_text(text, "Block %s of %s is about to start: %s in %s.",
                position_label(scene->recorded->config.grid, scene->position.block).text,
                scene->kernel->name, amount(scene->block->thread_count, "thread").text,
                amount(scene->block->warp_count, "warp").text);
    if (scene->position.launch > 0 || scene->position.moves > 0) return;
    size_t findings = arrlenu(stepper->recording->findings.list);
    if (findings)
        append_text(text, " The run has %s: c goes there, and 8 explains.",
                    amount(findings, "finding").text);
    else
        append_text(text, " Press n to run a line%s.",
                    scene->barriers ? ", or ] to run to the barrier" : "");
}

static void tell_of_end(const Scene *scene, char **text) {
    Label block = position_label(scene->recorded->config.grid, scene->position.block);
    if (!recorded_block(scene->recorded, scene->position.block)->finished)
        append_text(text, "Block %s got no further: %s.", block.text,
                    scene->recorded->state == LAUNCH_FAILED ? "an error ended the launch"
                                                            : "the run ends here");
    else if (scene->position.moves < scene->recorded->moves)
        append_text(text, "Block %s has finished.", block.text);
    else
        append_text(text, "Block %s has finished, and with it %s.", block.text,
                    scene->kernel->name);
}

static void tell_of_cursor(const Stepper *stepper, char **text) {
    const Scene *scene = &stepper->scene;
    const Cursor *cursor = &stepper->cursor;
    if (cursor->kind == CURSOR_CELL) {
        append_text(
            text, "[%s = %s] ", array_cell_name(&cursor->array, cursor->index).text,
            value_label_in(scene->launch, scene_cell(scene, &cursor->array, cursor->index)).text);
    } else if (cursor->kind == CURSOR_THREAD) {
        unsigned thread = (unsigned)cursor->index, warp_size = scene->machine->options.warp_size;
        const Block *block = scene_block_of(scene, thread);
        append_text(text, "[thread %s: ", thread_label(scene, thread).text);
        if (cursor->variable && variable_in_scope(cursor->variable, thread_pc(block, thread)))
            append_text(text, "%s] ",
                        value_label_in(scene->launch,
                                       variable_cell(block, thread, cursor->variable, cursor->part))
                            .text);
        else
            append_text(text, "warp %u, lane %u, line %d] ", thread / warp_size, thread % warp_size,
                        scene_place(scene, thread_pc(block, thread)).line);
    }
}

static void tell(const Stepper *stepper, char **text) {
    const Scene *scene = &stepper->scene;
    tell_of_cursor(stepper, text);
    if (scene->position.at_start) {
        tell_of_start(stepper, text);
    } else if (scene->has_move && (stepper->by_thread || !(scene->at_barrier || scene->at_end))) {
        const Recording *recording = stepper->recording;
        const Turn *turn =
            &recording
                 ->turns[recorded_turn(recording, scene->position.launch, scene->position.moves)];
        if (turn->started > 0 && turn->started >= scene->line_start)
            append_text(text, "Others have had a turn (5 shows what the host wrote). ");
        tell_of_step(stepper, text);
        if (scene->at_barrier)
            append_text(text, " It is the last to arrive, so all go on.");
        else if (stepper->by_thread)
            tell_of_waiting(scene, text);
    } else if (scene->at_barrier) {
        append_text(text, "The threads have met at line %d: barrier %zu of %zu.",
                    current_place(stepper).line, scene->barriers_reached, arrlenu(scene->barriers));
        tell_of_phase(scene, text);
    } else {
        tell_of_end(scene, text);
        tell_of_phase(scene, text);
    }
}

void draw_narration(Stepper *stepper, Area area) {
    area = area_part(area, 1, 0, area.width - 2, area.height);
    const Finding *finding = current_finding(stepper);
    char *text = NULL;
    Style style = STYLE_PLAIN;
    if (stepper->notice) {
        append_text(&text, "%s", stepper->notice);
        style = STYLE_STRONG;
    } else if (finding) {
        append_finding_headline(&text, finding);
        append_text(&text, " (8 explains)");
        style = finding->severity == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING;
    } else if (stepper->scene.block) {
        tell(stepper, &text);
    }
    if (text && area_wrap(area, 0, 0, style, text) > area.height)
        area_put(area, area.width - 1, area.height - 1, style, "…");
    arrfree(text);
}
