// Breakpoints and watches: setting them, and running to the next.
#include "debugger/commands.h"
#include "debugger/labels.h"
#include "debugger/stops.h"

// ---- Breakpoints

ptrdiff_t find_conditional(const Debugger *debugger, Place line) {
    for (ptrdiff_t i = 0; i < arrlen(debugger->conditionals); i++)
        if (on_same_line(debugger->conditionals[i].line, line)) return i;
    return -1;
}

// Of either kind. False if the line has none.
static bool remove_breakpoint(Debugger *debugger, Place line) {
    ptrdiff_t plain = find_breakpoint(&debugger->triggers, line),
              conditional = find_conditional(debugger, line);
    if (plain >= 0) {
        free((char *)debugger->triggers.breakpoints[plain].file);
        arrdel(debugger->triggers.breakpoints, plain);
    } else if (conditional >= 0) {
        free((char *)debugger->conditionals[conditional].line.file);
        free(debugger->conditionals[conditional].condition);
        arrdel(debugger->conditionals, conditional);
    }
    return plain >= 0 || conditional >= 0;
}

void clear_breakpoints(Debugger *debugger) {
    while (arrlen(debugger->triggers.breakpoints) > 0)
        remove_breakpoint(debugger, debugger->triggers.breakpoints[0]);
    while (arrlen(debugger->conditionals) > 0)
        remove_breakpoint(debugger, debugger->conditionals[0].line);
    arrfree(debugger->triggers.breakpoints);
    arrfree(debugger->conditionals);
    arrfree(debugger->triggers.watches);
    arrfree(debugger->local_watches);
}

// NULL, with a notice, if no kernel that ran starts a step there.
static const Kernel *kernel_with_line(Debugger *debugger, Place line) {
    const RecordedLaunch *launches = debugger->recording->launches;
    for (const RecordedLaunch *each = launches; each < END_OF(launches); each++)
        if (kernel_has_line(debugger->recording->stage, each->config.kernel, line))
            return each->config.kernel;
    set_notice(debugger, "No thread starts a step on line %d. j and k choose a line.", line.line);
    return NULL;
}

static Place own_copy(Place line) {
    return (Place){.file = format_text("%s", line.file), .line = line.line};
}

void toggle_breakpoint(Debugger *debugger, Direction direction) {
    Place line = chosen_line(debugger);
    if (direction == BACKWARDS) {
        clear_breakpoints(debugger);
        set_notice(debugger, "Cleared all breakpoints and watches.");
    } else if (remove_breakpoint(debugger, line)) {
        set_notice(debugger, "Removed the breakpoint on line %d.", line.line);
    } else if (kernel_with_line(debugger, line)) {
        arrput(debugger->triggers.breakpoints, own_copy(line));
        set_notice(debugger, "Breakpoint on line %d: c and C stop once it has run.", line.line);
    }
}

// A misspelt name would only make a breakpoint that never stops, so the condition is tried on the
// first thread that comes to the line.
static Label try_condition(Debugger *debugger, Place line, const char *condition) {
    Recording *recording = debugger->recording;
    Goal goal = {.line = line, .thread = ANY_THREAD, .in_any_block = true};
    Stop stop = seek_goal(debugger, launch_start_position(recording, 0), FORWARDS, goal, (Stop){0});
    Label error = {""};
    if (stop.kind == STOP_PROBE) {
        Player player = player_start(recording, stop.position.launch, stop.position.moves - 1);
        PlayedMove move;
        player_next(&player, &move);
        Answer answer = expression_value((Viewpoint){player_block(&player, move.block), stop.thread,
                                                     move.pc, debugger->definitions},
                                         condition);
        if (!answer.is_accident) error = answer.error;
        player_stop(&player);
    }
    debugger_refresh(debugger);
    return error;
}

void ask_condition(Debugger *debugger, const char *condition) {
    Place line = chosen_line(debugger);
    if (!kernel_with_line(debugger, line)) return;
    Label error = try_condition(debugger, line, condition);
    if (error.text[0]) {
        set_notice(debugger, "No breakpoint: before line %d runs, %s.", line.line, error.text);
        return;
    }
    Conditional conditional = {own_copy(line), format_text("%s", condition)};
    remove_breakpoint(debugger, line);
    arrput(debugger->conditionals, conditional);
    set_notice(debugger, "Breakpoint on line %d: c and C stop once a thread has run it with %s.",
               line.line, condition);
}

// ---- Watches

ptrdiff_t find_local_watch(const Debugger *debugger, const Variable *variable, uint64_t part,
                           unsigned thread) {
    Position at = debugger->scene.position;
    for (ptrdiff_t i = 0; i < arrlen(debugger->local_watches); i++) {
        const LocalWatch *watch = &debugger->local_watches[i];
        if (watch->variable == variable && watch->part == part && watch->thread == thread &&
            watch->launch == at.launch && watch->block == at.block)
            return i;
    }
    return -1;
}

static void toggle_local_watch(Debugger *debugger) {
    const Cursor *cursor = &debugger->cursor;
    Position at = debugger->scene.position;
    LocalWatch watch = {cursor->variable, cursor->part, at.launch, at.block,
                        (unsigned)cursor->index};
    ptrdiff_t found = find_local_watch(debugger, watch.variable, watch.part, watch.thread);
    if (found >= 0)
        arrdel(debugger->local_watches, found);
    else
        arrput(debugger->local_watches, watch);
    set_notice(debugger,
               found >= 0 ? "No longer watching %s in thread %s."
                          : "Watching %s in thread %s: c and C stop where it changes.",
               variable_part_name(watch.variable, watch.part).text,
               thread_label(&debugger->scene, watch.thread).text);
}

void toggle_watch(Debugger *debugger, Direction direction) {
    (void)direction;
    const Cursor *cursor = &debugger->cursor;
    if (cursor->kind == CURSOR_THREAD && cursor->variable) {
        toggle_local_watch(debugger);
        return;
    }
    if (!has_cell(debugger)) return;
    Watch cell = watch_cell(&cursor->array, cursor->index, debugger->scene.position);
    ptrdiff_t found = find_watch(&debugger->triggers, cell);
    if (found >= 0)
        arrdel(debugger->triggers.watches, found);
    else
        arrput(debugger->triggers.watches, cell);
    set_notice(debugger,
               found >= 0 ? "No longer watching %s."
                          : "Watching %s: c and C stop where a thread writes it.",
               array_cell_name(&cursor->array, cursor->index).text);
}

void choose_watched_cell(Debugger *debugger, Watch watch) {
    const Scene *scene = &debugger->scene;
    const Array *arrays = watch.is_shared ? scene->shared : scene->buffers;
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++)
        if (array_contains(&arrays[i], watch.object, watch.offset))
            choose_cell(debugger, &arrays[i], array_cell_at(&arrays[i], watch.offset));
}

// ---- Running to the next

static Stop nearest_stop(Debugger *debugger, Direction direction) {
    Position from = debugger->scene.position;
    Stop stop = search_stop(debugger->recording, from, direction, &debugger->triggers,
                            debugger->options.record.progress);
    for (ptrdiff_t i = 0; i < arrlen(debugger->local_watches); i++)
        stop = seek_change(debugger, from, direction, debugger->local_watches[i], stop);
    for (ptrdiff_t i = 0; i < arrlen(debugger->conditionals); i++) {
        const Conditional *each = &debugger->conditionals[i];
        Goal goal = {each->line, ANY_THREAD, each->condition, .in_any_block = true};
        stop = seek_goal(debugger, from, direction, goal, stop);
    }
    return stop;
}

void run_to_stop(Debugger *debugger, Direction direction) {
    Stop stop = nearest_stop(debugger, direction);
    go_to_stop(debugger, stop);
    if (stop.kind == STOP_INTERRUPTED) set_notice(debugger, "Stopped searching.");
    if (stop.kind == STOP_WRITE) {
        debugger->by_thread = true;
        choose_watched_cell(debugger, debugger->triggers.watches[stop.index]);
    }
    if (stop.kind != STOP_NOTHING) return;
    size_t findings = arrlenu(debugger->recording->findings.list);
    // Those in host code have no step to stop at.
    for (size_t i = 0; direction == FORWARDS && i < findings; i++)
        if (debugger->recording->findings.list[i].operation == 0) debugger->topic = TOPIC_FINDINGS;
    set_notice(debugger, "Ran %s. %s",
               direction == FORWARDS ? "to the end of the last launch" : "back to the start",
               findings
                   ? label_format("View 8 lists its %s.", amount(findings, "finding").text).text
                   : "There are no findings.");
}
