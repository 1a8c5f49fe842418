// What the user asks of the present moment: values, rows, widths and lights. Nothing here moves.
#include "debugger/activity.h"
#include "debugger/commands.h"
#include "debugger/labels.h"

unsigned chosen_thread(const Debugger *debugger) {
    const Scene *scene = &debugger->scene;
    if (!scene->block) return 0;
    unsigned last = scene->block->thread_count - 1;
    const Finding *finding = current_finding(debugger);
    if (debugger->cursor.kind == CURSOR_THREAD) return (unsigned)debugger->cursor.index;
    if (debugger->hold != THREAD_IS_FREE) return SMALLER(debugger->thread, last);
    if (finding && finding->thread_count > 0) return SMALLER(finding->threads[0].thread, last);
    if (!scene->has_move) return 0;
    if (debugger->by_thread && !scene->move.is_collective) return scene_actor(scene);
    if (scene->at_barrier || scene->at_end) return 0;
    Activity *activities = step_activities(debugger);
    unsigned thread = 0;
    while (thread <= last && (!activities[thread].ran || activities[thread].skipped)) thread++;
    free(activities);
    return thread <= last ? thread : 0;
}

void choose_cursor(Debugger *debugger, Cursor cursor) {
    debugger->cursor = cursor;
    if (cursor.kind == CURSOR_THREAD) debugger->thread = (unsigned)cursor.index;
}

Viewpoint viewpoint_of(const Debugger *debugger, unsigned thread) {
    const Scene *scene = &debugger->scene;
    const Block *block = scene_block_of(scene, thread);
    uint32_t earlier = thread_ran_line(scene, thread) ? scene->move.pc : thread_pc(block, thread);
    return (Viewpoint){block, thread, earlier, debugger->definitions};
}

Viewpoint viewpoint_before_line(const Debugger *debugger, unsigned thread) {
    const Scene *scene = &debugger->scene;
    Viewpoint view = viewpoint_of(debugger, thread);
    if (!thread_ran_line(scene, thread)) return view;
    // Only the last warp's earlier state is kept. Another's calls are known only as they are now.
    if (thread / scene->machine->options.warp_size == scene->move.warp)
        view.block = scene->before_move;
    else if (scene->kernel->functions)
        view.earlier_pc = thread_pc(view.block, thread);
    return view;
}

// ---- Expressions

char *debugger_print(const Debugger *debugger, const char *expression, char **value) {
    if (!debugger->scene.block) return format_text("no block of this launch could start");
    Answer answer =
        expression_in_full(viewpoint_of(debugger, chosen_thread(debugger)), expression, value);
    return answer.error.text[0] ? format_text("%s", answer.error.text) : NULL;
}

static ptrdiff_t find_expression(const Debugger *debugger, const char *expression) {
    for (ptrdiff_t i = 0; i < arrlen(debugger->expressions); i++)
        if (strcmp(debugger->expressions[i].text, expression) == 0) return i;
    return -1;
}

// One thread's read may be out of bounds, and the others' still make a row.
static bool has_number_somewhere(const Debugger *debugger, const char *expression) {
    const Block *block = debugger->scene.block;
    for (unsigned thread = 0; block && thread < block->thread_count; thread++) {
        Answer answer = expression_value(viewpoint_of(debugger, thread), expression);
        if (answer.is_mistake) return false;
        if (!answer.error.text[0]) return answer.is_scalar;
    }
    return false;
}

void ask_expression(Debugger *debugger, const char *expression) {
    char *value = NULL, *error = debugger_print(debugger, expression, &value);
    Label thread = thread_label(&debugger->scene, chosen_thread(debugger));
    if (error)
        set_notice(debugger, "Thread %s: %s.", thread.text, error);
    else
        set_notice(debugger, "Thread %s: %s = %s", thread.text, expression, value);
    arrfree(value);
    free(error);
    if (strlen(expression) >= sizeof(Label) || !has_number_somewhere(debugger, expression)) return;
    debugger->topic = TOPIC_ROW;
    if (find_expression(debugger, expression) < 0)
        arrput(debugger->expressions, label_format("%s", expression));
}

// ---- Rows

RowChoice row_choice(const Debugger *debugger, const char *name) {
    for (const RowChoice *each = debugger->choices; each < END_OF(debugger->choices); each++)
        if (strcmp(each->name.text, name) == 0) return *each;
    return (RowChoice){.name = label_format("%s", name)};
}

static void keep_choice(Debugger *debugger, RowChoice choice) {
    for (RowChoice *each = debugger->choices; each < END_OF(debugger->choices); each++) {
        if (strcmp(each->name.text, choice.name.text) != 0) continue;
        *each = choice;
        return;
    }
    arrput(debugger->choices, choice);
}

static bool find_chosen_row(Debugger *debugger, RowChoice *choice) {
    const Cursor *cursor = &debugger->cursor;
    const char *name = cursor->kind == CURSOR_CELL                         ? cursor->array.name.text
                       : cursor->kind == CURSOR_THREAD && cursor->variable ? cursor->variable->name
                                                                           : NULL;
    if (name)
        *choice = row_choice(debugger, name);
    else
        set_notice(debugger,
                   "Choose a variable or an array first, with the arrow keys or the mouse.");
    return name;
}

void pin_row(Debugger *debugger, Direction direction) {
    (void)direction;
    RowChoice choice;
    if (!find_chosen_row(debugger, &choice)) return;
    choice.is_pinned = !choice.is_pinned;
    keep_choice(debugger, choice);
    set_notice(debugger, choice.is_pinned ? "%s now stays in view." : "%s is no longer pinned.",
               choice.name.text);
}

void hide_row(Debugger *debugger, Direction direction) {
    Cursor *cursor = &debugger->cursor;
    RowChoice choice;
    if (direction == BACKWARDS) {
        for (ptrdiff_t i = 0; i < arrlen(debugger->choices); i++)
            debugger->choices[i].is_hidden = false;
        set_notice(debugger, "No row is hidden now.");
    } else if (cursor->kind == CURSOR_THREAD && cursor->expression) {
        arrdel(debugger->expressions, cursor->expression - 1);
        cursor->expression = 0;
    } else if (find_chosen_row(debugger, &choice)) {
        choice.is_hidden = true;
        keep_choice(debugger, choice);
        *cursor = (Cursor){.kind = CURSOR_THREAD, .index = chosen_thread(debugger)};
        set_notice(debugger, "%s is hidden. D brings it back.", choice.name.text);
    }
}

void ask_width(Debugger *debugger, const char *expression) {
    const Cursor *cursor = &debugger->cursor;
    if (!has_cell(debugger)) return;
    Answer answer = expression_value(viewpoint_of(debugger, chosen_thread(debugger)), expression);
    double width = answer.value.defined ? value_number(answer.value) : -1;
    RowChoice choice = row_choice(debugger, cursor->array.name.text);
    if (answer.error.text[0]) {
        set_notice(debugger, "That is no width: %s.", answer.error.text);
    } else if (cursor->array.element->kind == TYPE_ARRAY) {
        set_notice(debugger, "%s has the rows that its declaration gives it.", choice.name.text);
    } else if (!(width >= 0 && width <= (double)cursor->array.count)) {
        set_notice(debugger, "A width of %s goes up to %" PRIu64 ".", choice.name.text,
                   cursor->array.count);
    } else {
        choice.width = width < 2 ? cursor->array.count : (uint64_t)width;
        keep_choice(debugger, choice);
        debugger_refresh(debugger);
    }
}

// ---- Lights

void change_light(Debugger *debugger, Direction direction) {
    debugger->light = (debugger->light + LIGHT_COUNT + direction) % LIGHT_COUNT;
    debugger->thread = chosen_thread(debugger);
    debugger->hold = LARGER(debugger->hold, THREAD_IS_HELD);
    if (debugger->light == LIGHT_NOTHING)
        set_notice(debugger, "No cells are lit.");
    else
        set_notice(debugger, "Lit: the cells that %s has read (r), written (w) or both (u).",
                   light_label(debugger, debugger->light).text);
}

Label light_label(const Debugger *debugger, Light light) {
    const Scene *scene = &debugger->scene;
    unsigned thread = chosen_thread(debugger);
    if (light == LIGHT_THREAD) return label_format("thread %s", thread_label(scene, thread).text);
    if (light == LIGHT_WARP)
        return label_format("warp %u", thread / scene->machine->options.warp_size);
    return label_format("block %s",
                        position_label(scene->recorded->config.grid, scene->position.block).text);
}

const Footprint *debugger_footprint(Debugger *debugger, Light light) {
    if (light == LIGHT_NOTHING || !debugger->scene.block) return NULL;
    unsigned count = light == LIGHT_THREAD ? 1
                     : light == LIGHT_WARP ? debugger->scene.machine->options.warp_size
                                           : MAX_BLOCK_THREADS;
    unsigned first = chosen_thread(debugger) / count * count;
    if (footprint_update(&debugger->footprint, &debugger->scene, first, first + count))
        debugger_refresh(debugger);
    return &debugger->footprint;
}
