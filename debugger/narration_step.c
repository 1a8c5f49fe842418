// The narration of a step within a phase: one thread's line, or that of many.
#include "debugger/labels.h"
#include "debugger/narration.h"
#include "debugger/sentence.h"

static size_t first_touch_of_step(const Scene *scene) {
    size_t first = arrlenu(scene->touches);
    while (first > 0 && scene->touches[first - 1].move > scene->line_start) first--;
    return first;
}

static const SeenExchange *exchange_of_step(const Scene *scene) {
    bool is_recent = scene->exchanges && arrlast(scene->exchanges).move == scene->move.number;
    return is_recent ? &arrlast(scene->exchanges) : NULL;
}

static bool step_multiplies(const Scene *scene) {
    const SeenMatrices *seen = scene->matrices ? &scene->matrices[scene->move.warp] : NULL;
    return seen && seen->move > scene->line_start && scene->kernel->code[seen->pc].opcode == OP_MMA;
}

static bool starts_copy(const Scene *scene, const Touch *touch) {
    return scene->kernel->code[touch->pc].opcode == OP_COPY_ASYNC && touch_writes(touch) &&
           !touch->lands;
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
static bool describe_sum(const Scene *scene, const Touch **touches, Sentence *sentence) {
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
    sentence_add(sentence, "adds", "%s to %s, making %s", addend.text,
                 touch_with_value(scene, old).text,
                 short_value(scene, touch_value(scene, store, true)).text);
    return true;
}

static void describe_touch(const Scene *scene, const Touch *touch, Sentence *sentence) {
    Label name = touch_name(scene, touch);
    Label before = short_value(scene, touch_value(scene, touch, false));
    Label after = short_value(scene, touch_value(scene, touch, true));
    if (scene->kernel->code[touch->pc].opcode == OP_MBARRIER)
        sentence_add(sentence, "uses", "the barrier %s", name.text);
    else if (starts_copy(scene, touch))
        sentence_add(sentence, "starts", "a copy to %s", name.text);
    else if (touch->lands)
        sentence_add(sentence, "receives", "%s in %s", after.text, name.text);
    else if (touch->kind == ACCESS_ATOMIC_UPDATE)
        sentence_add(sentence, "takes", "%s from %s to %s with %s", name.text, before.text,
                     after.text, atomic_name(&scene->kernel->code[touch->pc]));
    else if (touch_writes(touch))
        sentence_add(sentence, "writes", "%s to %s", after.text, name.text);
    else
        sentence_add(sentence, "reads", "%s (%s)", name.text, before.text);
}

static void add_assignments(const Debugger *debugger, unsigned thread, Sentence *sentence) {
    const Scene *scene = &debugger->scene;
    const Variable *variables = scene->kernel->variables;
    for (const Variable *variable = variables; variable < END_OF(variables); variable++)
        if (variable_is_shown(scene, thread, variable) && step_assigned(debugger, thread, variable))
            sentence_add(sentence, "sets", "%s to %s", variable->name,
                         short_value(scene, variable_value(scene->block, thread, variable)).text);
}

static bool is_entering(const Scene *scene) { return scene->move.pc == scene->kernel->entry; }

// Where the thread has got to, if that is news. The verbs are for one thread and for many.
static void add_outcome(const Debugger *debugger, unsigned thread, Activity activity, bool many,
                        Sentence *sentence) {
    const Scene *scene = &debugger->scene;
    int line = scene_place(scene, thread_pc(scene->block, thread)).line;
    const char *waits = many ? "wait" : "waits";
    switch (thread_state(scene->block, thread)) {
    case THREAD_EXITED: sentence_add(sentence, many ? "leave" : "leaves", "the kernel"); return;
    case THREAD_AT_BARRIER: sentence_add(sentence, waits, "at the barrier"); return;
    case THREAD_AT_COLLECTIVE: sentence_add(sentence, waits, "for other lanes of the warp"); return;
    case THREAD_POLLING: sentence_add(sentence, waits, "for memory to change"); return;
    default: break;
    }
    if (sentence->count > 0) return;
    if (activity.tested)
        sentence_add(sentence, many ? "test" : "tests", "the condition");
    else if (is_entering(scene))
        sentence_add(sentence, many ? "enter" : "enters", "the kernel");
    else
        sentence_add(sentence, many ? "run" : "runs", "line %d", current_place(debugger).line);
    if (activity.tested && !many) sentence_add(sentence, "goes", "to line %d", line);
}

void tell_of_thread(const Debugger *debugger, unsigned thread, const Activity *activities,
                    char **text) {
    const Scene *scene = &debugger->scene;
    const Touch **touches = NULL;
    for (size_t i = first_touch_of_step(scene); i < arrlenu(scene->touches); i++)
        if (scene->touches[i].thread == thread && step_has_touch(debugger, &scene->touches[i]))
            arrput(touches, &scene->touches[i]);
    Sentence sentence = {0};
    if (!describe_sum(scene, touches, &sentence))
        for (ptrdiff_t i = 0; i < arrlen(touches); i++)
            describe_touch(scene, touches[i], &sentence);
    arrfree(touches);
    add_assignments(debugger, thread, &sentence);
    add_outcome(debugger, thread, activities[thread], false, &sentence);
    append_text(text, "Thread %s", thread_label(scene, thread).text);
    append_sentence(text, &sentence);
}

// ---- Many threads

typedef struct {
    unsigned count, first, last;
} Group;

// In rising order.
static void group_add(Group *group, unsigned thread) {
    if (group->count++ == 0) group->first = thread;
    group->last = thread;
}

// "Threads 2-7" if they are all in a row, else "6 threads".
static Label group_name(const Scene *scene, Group group) {
    unsigned all = scene->block->thread_count;
    if (group.count == 1) return label_format("Thread %s", thread_label(scene, group.first).text);
    if (group.count == all) return label_format("All %u threads", all);
    if (group.last - group.first >= group.count || scene->recorded->config.block.x < all)
        return label_format("%u threads", group.count);
    return label_format("Threads %u-%u", group.first, group.last);
}

// The cells that the step read or wrote, "" if none; and one of those touches.
static Label find_range(const Scene *scene, const Array *array, bool writes,
                        const Touch **example) {
    uint64_t lowest = UINT64_MAX, highest = 0, left = UINT64_MAX, right = 0;
    bool is_folded = array->width > 0 && type_is_scalar(array->element);
    uint64_t row_length = LARGER(is_folded ? array->width : array_row_length(array), 1);
    for (size_t i = first_touch_of_step(scene); i < arrlenu(scene->touches); i++) {
        const Touch *touch = &scene->touches[i];
        if (touch_writes(touch) != writes || !array_contains(array, touch->object, touch->offset))
            continue;
        uint64_t index = array_cell_at(array, touch->offset);
        lowest = SMALLER(lowest, index);
        highest = LARGER(highest, index);
        left = SMALLER(left, index % row_length);
        right = LARGER(right, index % row_length);
        *example = touch;
    }
    if (lowest > highest) return (Label){""};
    Label rows = array_range_name(array, lowest, highest + 1);
    if (is_folded && lowest / row_length == highest / row_length) return rows;
    if (is_folded)
        return label_format("%s (rows %" PRIu64 "..%" PRIu64 ", %s)", array->name.text,
                            lowest / row_length, highest / row_length,
                            (left == right
                                 ? label_format("column %" PRIu64, left)
                                 : label_format("columns %" PRIu64 "..%" PRIu64, left, right))
                                .text);
    if (lowest == highest || row_length == 1 || !type_is_scalar(array->element->element))
        return rows;
    if (left == right) return label_format("%s[%" PRIu64 "]", rows.text, left);
    return label_format("%s[%" PRIu64 "..%" PRIu64 "]", rows.text, left, right);
}

static void add_ranges(const Scene *scene, const Array *arrays, bool writes, Sentence *sentence) {
    for (const Array *array = arrays; array < END_OF(arrays); array++) {
        const Touch *example = NULL;
        Label read = find_range(scene, array, false, &example);
        Label written = find_range(scene, array, true, &example);
        bool updates = strcmp(read.text, written.text) == 0;
        if (!example || !(writes ? written : read).text[0] || (updates && !writes)) continue;
        if (scene->kernel->code[example->pc].opcode == OP_MBARRIER)
            sentence_add(sentence, "use", "the barrier %s", (writes ? written : read).text);
        else if (writes && (example->lands || starts_copy(scene, example)))
            sentence_add(sentence, example->lands ? "receive" : "start copying to", "%s",
                         written.text);
        else if (writes && example->kind == ACCESS_ATOMIC_UPDATE)
            sentence_add(sentence, "update", "%s with %s", written.text,
                         atomic_name(&scene->kernel->code[example->pc]));
        else
            sentence_add(sentence,
                         updates  ? "update"
                         : writes ? "write"
                                  : "read",
                         "%s", (writes ? written : read).text);
    }
}

static void tell_of_group(const Debugger *debugger, Group group, const Activity *activities,
                          char **text) {
    const Scene *scene = &debugger->scene;
    Sentence sentence = {0};
    const SeenExchange *exchange = exchange_of_step(scene);
    for (int writes = 0; writes < 2; writes++) {
        add_ranges(scene, scene->shared, writes, &sentence);
        add_ranges(scene, scene->buffers, writes, &sentence);
        if (exchange && !writes)
            sentence_add(&sentence, "meet", "in %s (see view 3)", collective_name(exchange->kind));
    }
    if (step_multiplies(scene))
        sentence_add(&sentence, "multiply", "on the tensor core (see view 3)");
    const Variable *variables = scene->kernel->variables;
    for (const Variable *variable = variables; variable < END_OF(variables); variable++)
        if (variable_is_shown(scene, group.first, variable) &&
            step_assigned(debugger, ANY_THREAD, variable))
            sentence_add(&sentence, "set", "%s", variable->name);
    add_outcome(debugger, group.first, activities[group.first], true, &sentence);
    append_text(text, "%s", group_name(scene, group).text);
    append_sentence(text, &sentence);
}

// ---- What the others do meanwhile

// Threads that ran the same test may have gone two ways.
static void tell_of_paths(const Scene *scene, const Activity *activities, char **text) {
    Group groups[2] = {0};
    int lines[2] = {0};
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++) {
        if (!activities[thread].ran) continue;
        int line = scene_place(scene, thread_pc(scene->block, thread)).line;
        size_t way = groups[0].count > 0 && line != lines[0];
        if (groups[way].count > 0 && line != lines[way]) return;
        lines[way] = line;
        group_add(&groups[way], thread);
    }
    for (size_t way = 0; way < 2 && groups[1].count > 0; way++)
        append_text(text, " %s go%s to line %d.", group_name(scene, groups[way]).text,
                    groups[way].count == 1 ? "es" : "", lines[way]);
}

static void tell_of_waiting(const Scene *scene, char **text) {
    Group waiting = {0};
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++)
        if (thread_state(scene_block_of(scene, thread), thread) == THREAD_AT_BARRIER)
            group_add(&waiting, thread);
    if (scene->at_barrier)
        append_text(text, " It is the last to arrive, so all may go on.");
    else if (waiting.count > 1 || (waiting.count == 1 && waiting.first != scene_actor(scene)))
        append_text(text, " %s wait%s at line %d.", group_name(scene, waiting).text,
                    waiting.count == 1 ? "s" : "",
                    scene_place(scene, thread_pc(scene->block, waiting.first)).line);
}

void tell_of_step(const Debugger *debugger, char **text) {
    const Scene *scene = &debugger->scene;
    Activity *activities = step_activities(debugger);
    Group acted = {.first = scene_actor(scene)}, skipped = {0};
    for (unsigned thread = 0; thread < scene->block->thread_count; thread++)
        if (activities[thread].ran)
            group_add(activities[thread].skipped ? &skipped : &acted, thread);
    if (acted.count > 1)
        tell_of_group(debugger, acted, activities, text);
    else
        tell_of_thread(debugger, acted.first, activities, text);
    if (acted.count > 0 && skipped.count > 0)
        append_text(text, " %s skip%s it.", group_name(scene, skipped).text,
                    skipped.count == 1 ? "s" : "");
    else
        tell_of_paths(scene, activities, text);
    if (debugger->by_thread)
        tell_of_waiting(scene, text);
    else if (scene->printed)
        append_text(text, " Printed: %.*s", (int)strcspn(scene->printed, "\n"), scene->printed);
    free(activities);
}
