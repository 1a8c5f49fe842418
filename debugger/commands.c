// What each key does. The table of them is in keys.h.
#include "debugger/keys.h"

// ---- Moving

bool debugger_step(Debugger *debugger, Stride stride, Direction direction) {
    Position from = debugger->scene.position;
    Position to = position_step(debugger->recording, from, stride, direction);
    debugger_go(debugger, to);
    debugger->stride = stride;
    debugger->by_thread = stride == BY_THREAD;
    if (position_compare(from, to) != 0) return true;
    if (stride == BY_BLOCK)
        set_notice(debugger, "This launch has no other block.");
    else if (direction == BACKWARDS)
        set_notice(debugger, "This is the start of the first launch.");
    else if (debugger->recording->out_of_history)
        set_notice(debugger, "The recording ends here, at its limit: raise --max-history.");
    else
        set_notice(debugger,
                   "This is the end of the last launch. View 7 has the program's output.");
    return false;
}

static void step_thread(Debugger *debugger, Direction direction) {
    debugger_step(debugger, BY_THREAD, direction);
}
static void step_line(Debugger *debugger, Direction direction) {
    debugger_step(debugger, BY_LINE, direction);
}
static void step_barrier(Debugger *debugger, Direction direction) {
    debugger_step(debugger, BY_BARRIER, direction);
}
static void step_block(Debugger *debugger, Direction direction) {
    debugger_step(debugger, BY_BLOCK, direction);
}
static void step_launch(Debugger *debugger, Direction direction) {
    debugger_step(debugger, BY_LAUNCH, direction);
}

static void finish_launch(Debugger *debugger, Direction direction) {
    (void)direction;
    debugger_go(debugger,
                launch_end_position(debugger->recording, debugger->scene.position.launch));
}

// To the first move that a running kernel makes after the host has changed memory.
static void step_host(Debugger *debugger, Direction direction) {
    Recording *recording = debugger->recording;
    Position from = debugger->scene.position;
    size_t turn = recorded_turn(recording, from.launch, from.moves);
    if (direction == FORWARDS || from.moves <= recording->turns[turn].started + 1)
        turn += (size_t)(ptrdiff_t)direction;
    while (turn < arrlenu(recording->turns) && !turn_follows_others(recording, turn))
        turn += (size_t)(ptrdiff_t)direction;
    if (turn >= arrlenu(recording->turns)) {
        set_notice(debugger, "The host has no %s turn.",
                   direction == FORWARDS ? "later" : "earlier");
        return;
    }
    const Turn *to = &recording->turns[turn];
    uint64_t moves = to->started ? SMALLER(to->started + 1, to->ended) : 0;
    debugger_go(debugger, position_after(recording, to->launch, moves));
}

static void choose_watched_cell(Debugger *debugger, Watch watch) {
    const Scene *scene = &debugger->scene;
    const Array *arrays = watch.is_shared ? scene->shared : scene->buffers;
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++)
        if (array_contains(&arrays[i], watch.object, watch.offset))
            choose_cell(debugger, &arrays[i], array_cell_at(&arrays[i], watch.offset));
}

static void resume(Debugger *debugger, Direction direction) {
    Stop stop = search_stop(debugger->recording, debugger->scene.position, direction,
                            &debugger->triggers, debugger->options.record.progress);
    debugger_go(debugger, stop.position);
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

// Runs to the nearest line that does such a thing, and opens the view of it.
static void find_event(Debugger *debugger, Direction direction, Triggers event, Topic topic,
                       const char *what) {
    Position from = debugger->scene.position;
    Stop stop = search_stop(debugger->recording, from, direction, &event,
                            debugger->options.record.progress);
    debugger_go(debugger, stop.kind == STOP_NOTHING ? from : stop.position);
    if (stop.kind == STOP_BREAKPOINT) debugger->topic = topic;
    if (stop.kind == STOP_NOTHING)
        set_notice(debugger, "There is no %s %s.", direction == FORWARDS ? "later" : "earlier",
                   what);
}

static void find_exchange(Debugger *debugger, Direction direction) {
    find_event(debugger, direction, (Triggers){.on_exchanges = true}, TOPIC_EXCHANGE,
               "shuffle or vote");
}

static void find_atomic(Debugger *debugger, Direction direction) {
    find_event(debugger, direction, (Triggers){.on_atomics = true}, TOPIC_ATOMIC, "atomic");
}

void go_to_finding(Debugger *debugger, size_t index) {
    Position position = debugger->scene.position;
    if (!finding_position(debugger->recording, &debugger->recording->findings.list[index],
                          &position)) {
        debugger->topic = TOPIC_FINDINGS;
        set_notice(debugger, "This finding is in host code, which has no steps.");
    }
    debugger_go(debugger, position);
}

void go_to_writer(Debugger *debugger, Position from, const Array *array, uint64_t index) {
    Recording *recording = debugger->recording;
    Label name = array_cell_name(array, index);
    Watch cell = watch_cell(array, index, from);
    bool has_value = scene_cell(&debugger->scene, array, index).defined;
    Stop stop = search_writer(recording, from, cell, debugger->options.record.progress);
    debugger_go(debugger, stop.kind == STOP_WRITE ? stop.position : debugger->scene.position);
    choose_watched_cell(debugger, cell);
    Place place = machine_place(recording->stage, stop.site);
    if (stop.kind == STOP_WRITE) {
        debugger->by_thread = true;
    } else if (stop.kind == STOP_HOST_WRITE) {
        const char *call = recording->host_writes[stop.index].call;
        set_notice(debugger, "The host wrote %s%s%s at %s.", name.text, call ? " with " : "",
                   call ? call : "", place_label(place).text);
        debugger->line_cursor = place;
    } else if (stop.kind == STOP_INTERRUPTED) {
        set_notice(debugger, "Stopped searching.");
    } else {
        set_notice(debugger,
                   has_value
                       ? "No thread has written %s: the host, or an initialiser, gave it its value."
                       : "Nobody has written %s yet.",
                   name.text);
    }
}

static bool has_cell(Debugger *debugger) {
    if (debugger->cursor.kind != CURSOR_CELL)
        set_notice(debugger, "Choose a cell of an array first, with the arrow keys or the mouse.");
    return debugger->cursor.kind == CURSOR_CELL;
}

static bool has_just_written(const Debugger *debugger, Watch cell) {
    const Scene *scene = &debugger->scene;
    for (ptrdiff_t i = arrlen(scene->touches) - 1; debugger->by_thread && i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (touch->move != scene->move.number) break;
        if (touch_writes(touch) && touch->thread == scene_actor(scene) &&
            touch->object == cell.object && cell.offset - touch->offset < touch->size)
            return true;
    }
    return false;
}

// At the write already, it goes on to the one before.
static void find_writer(Debugger *debugger, Direction direction) {
    (void)direction;
    if (!has_cell(debugger)) return;
    Cursor cursor = debugger->cursor;
    Position from = debugger->scene.position;
    if (has_just_written(debugger, watch_cell(&cursor.array, cursor.index, from))) from.held_back++;
    go_to_writer(debugger, from, &cursor.array, cursor.index);
}

// ---- Breakpoints and watches

static void toggle_watch(Debugger *debugger, Direction direction) {
    (void)direction;
    if (!has_cell(debugger)) return;
    const Cursor *cursor = &debugger->cursor;
    Watch cell = watch_cell(&cursor->array, cursor->index, debugger->scene.position);
    Label name = array_cell_name(&cursor->array, cursor->index);
    ptrdiff_t found = find_watch(&debugger->triggers, cell);
    if (found >= 0)
        arrdel(debugger->triggers.watches, found);
    else
        arrput(debugger->triggers.watches, cell);
    set_notice(debugger,
               found >= 0 ? "No longer watching %s."
                          : "Watching %s: c and C stop where a thread writes it.",
               name.text);
}

static Place chosen_line(const Debugger *debugger) {
    return debugger->line_cursor.file ? debugger->line_cursor : current_place(debugger);
}

static bool is_device_line(const Debugger *debugger, Place line) {
    const Kernel *kernels = debugger->program->module->kernels;
    for (ptrdiff_t i = 0; i < arrlen(kernels); i++)
        if (kernel_has_line(debugger->recording->stage, &kernels[i], line)) return true;
    return false;
}

static void toggle_breakpoint(Debugger *debugger, Direction direction) {
    Place line = chosen_line(debugger);
    ptrdiff_t found = find_breakpoint(&debugger->triggers, line);
    if (direction == BACKWARDS) {
        clear_breakpoints(debugger);
        set_notice(debugger, "Cleared all breakpoints and watches.");
    } else if (found >= 0) {
        free((char *)debugger->triggers.breakpoints[found].file);
        arrdel(debugger->triggers.breakpoints, found);
        set_notice(debugger, "Removed the breakpoint on line %d.", line.line);
    } else if (is_device_line(debugger, line)) {
        arrput(debugger->triggers.breakpoints,
               ((Place){.file = format_text("%s", line.file), .line = line.line}));
        set_notice(debugger, "Breakpoint on line %d: c and C stop once it has run.", line.line);
    } else {
        set_notice(debugger, "No thread starts a step on line %d. j and k choose a line.",
                   line.line);
    }
}

static void choose_line(Debugger *debugger, Direction direction) {
    Place line = chosen_line(debugger);
    if (!line.file) return;
    int last = (int)arrlen(sources_get(&debugger->sources, line.file)->lines);
    line.line = LARGER(1, SMALLER(last, line.line + direction));
    debugger->line_cursor = line;
}

static void choose_nothing(Debugger *debugger, Direction direction) {
    (void)direction;
    debugger->cursor.kind = CURSOR_NONE;
    debugger->line_cursor = (Place){0};
}

// ---- The run

static void change_schedule(Debugger *debugger, Direction direction) {
    MachineOptions machine = debugger->options.record.machine;
    machine.schedule = (machine.schedule + SCHEDULE_COUNT + direction) % SCHEDULE_COUNT;
    debugger_rerun(debugger, machine);
}

static void change_warp_size(Debugger *debugger, Direction direction) {
    (void)direction;
    MachineOptions machine = debugger->options.record.machine;
    machine.warp_size = machine.warp_size == 32 ? 64 : 32;
    debugger_rerun(debugger, machine);
}

static void reload(Debugger *debugger, Direction direction) {
    (void)direction;
    debugger_reload(debugger);
}

#define face NULL

bool debugger_act(Debugger *debugger, Action action, Direction direction) {
    static void (*const COMMANDS[])(Debugger *, Direction) = {
#define X(name, forwards, backwards, run, ...) [ACTION_##name] = run,
        KEYS(X, NO_HEADING)
#undef X
    };
    if (COMMANDS[action]) COMMANDS[action](debugger, direction);
    return COMMANDS[action] != NULL;
}
