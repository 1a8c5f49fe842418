// What each key does.
#include "tui/state.h"

enum { WATCH_FILES_MS = 250 };

static const int PAUSES_MS[] = {4000, 2000, 1000, 500, 250, 100, 30};

const KeyHelp KEY_HELP[] = {
    {"Forwards and backwards", "s  S", "one thread runs one line"},
    {NULL, "n  N", "the block runs one line"},
    {NULL, "]  [", "barrier, end, next block"},
    {NULL, "c  C", "breakpoint, watch or finding"},
    {NULL, "b  B", "same barrier, another block"},
    {NULL, "l  L", "launch"},
    {NULL, "v  V", "shuffle or vote"},
    {NULL, "a  A", "atomic"},
    {NULL, "h  H", "the host changes memory"},
    {NULL, "e", "the end of this launch"},
    {NULL, "g", "go to: 12, out[40], barrier=3"},
    {NULL, "p  + -", "play the last step; speed"},
    {"Cells and lines", "arrows", "choose a cell or thread"},
    {NULL, "Home End", "its row's ends; PgUp, PgDn"},
    {NULL, "w", "go to whoever wrote the cell"},
    {NULL, "m", "watch the cell"},
    {NULL, "j  k", "choose a line"},
    {NULL, "x  X", "breakpoint; clear all"},
    {NULL, "Esc", "choose nothing"},
    {NULL, "mouse", "click anything; wheel scrolls"},
    {"The run", "o  O", "another order of threads"},
    {NULL, "z", "32 or 64 lanes"},
    {NULL, "r", "reload (saving does it too)"},
    {"Views", "1-8 Tab", "choose a view"},
    {NULL, "?", "this help"},
    {NULL, "q", "quit"},
    {0},
};

// ---- Moving

static bool step(Stepper *stepper, Stride stride, Direction direction) {
    Position from = stepper->scene.position;
    Position to = position_step(stepper->recording, from, stride, direction);
    stepper_go(stepper, to);
    stepper->stride = stride;
    stepper->by_thread = stride == BY_THREAD;
    if (position_compare(from, to) != 0) return true;
    if (stride == BY_BLOCK)
        set_notice(stepper, "This launch has no other block.");
    else if (direction == BACKWARDS)
        set_notice(stepper, "This is the start of the first launch.");
    else if (stepper->recording->out_of_history)
        set_notice(stepper, "The recording ends here, at its limit: raise --max-history.");
    else
        set_notice(stepper, "This is the end of the last launch. View 7 has the program's output.");
    return false;
}

static void step_thread(Stepper *stepper, Direction direction) {
    step(stepper, BY_THREAD, direction);
}
static void step_line(Stepper *stepper, Direction direction) { step(stepper, BY_LINE, direction); }
static void step_barrier(Stepper *stepper, Direction direction) {
    step(stepper, BY_BARRIER, direction);
}
static void step_block(Stepper *stepper, Direction direction) {
    step(stepper, BY_BLOCK, direction);
}
static void step_launch(Stepper *stepper, Direction direction) {
    step(stepper, BY_LAUNCH, direction);
}

static void finish_launch(Stepper *stepper, Direction direction) {
    (void)direction;
    stepper_go(stepper, launch_end_position(stepper->recording, stepper->scene.position.launch));
}

// To the first move that a running kernel makes after the host has changed memory.
static void step_host(Stepper *stepper, Direction direction) {
    Recording *recording = stepper->recording;
    Position from = stepper->scene.position;
    size_t turn = recorded_turn(recording, from.launch, from.moves);
    if (direction == FORWARDS || from.moves <= recording->turns[turn].started + 1)
        turn += (size_t)(ptrdiff_t)direction;
    while (turn < arrlenu(recording->turns) && !turn_follows_others(recording, turn))
        turn += (size_t)(ptrdiff_t)direction;
    if (turn >= arrlenu(recording->turns)) {
        set_notice(stepper, "The host has no %s turn.",
                   direction == FORWARDS ? "later" : "earlier");
        return;
    }
    const Turn *to = &recording->turns[turn];
    uint64_t moves = to->started ? SMALLER(to->started + 1, to->ended) : 0;
    stepper_go(stepper, position_after(recording, to->launch, moves));
}

static void choose_watched_cell(Stepper *stepper, Watch watch) {
    const Scene *scene = &stepper->scene;
    const Array *arrays = watch.is_shared ? scene->shared : scene->buffers;
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++)
        if (array_contains(&arrays[i], watch.object, watch.offset))
            choose_cell(stepper, &arrays[i], array_cell_at(&arrays[i], watch.offset));
}

static void resume(Stepper *stepper, Direction direction) {
    Stop stop = search_stop(stepper->recording, stepper->scene.position, direction,
                            &stepper->triggers, stepper->options.record.progress);
    stepper_go(stepper, stop.position);
    if (stop.kind == STOP_INTERRUPTED) set_notice(stepper, "Stopped searching.");
    if (stop.kind == STOP_WRITE) {
        stepper->by_thread = true;
        choose_watched_cell(stepper, stepper->triggers.watches[stop.index]);
    }
    if (stop.kind != STOP_NOTHING) return;
    size_t findings = arrlenu(stepper->recording->findings.list);
    // Those in host code have no step to stop at.
    for (size_t i = 0; direction == FORWARDS && i < findings; i++)
        if (stepper->recording->findings.list[i].operation == 0) show_view(stepper, VIEW_FINDINGS);
    set_notice(stepper, "Ran %s. %s",
               direction == FORWARDS ? "to the end of the last launch" : "back to the start",
               findings
                   ? label_format("View 8 lists its %s.", amount(findings, "finding").text).text
                   : "There are no findings.");
}

// Runs to the nearest line that does such a thing, and opens the view of it.
static void find_event(Stepper *stepper, Direction direction, Triggers event, View view,
                       const char *what) {
    Position from = stepper->scene.position;
    Stop stop =
        search_stop(stepper->recording, from, direction, &event, stepper->options.record.progress);
    stepper_go(stepper, stop.kind == STOP_NOTHING ? from : stop.position);
    if (stop.kind == STOP_BREAKPOINT) show_view(stepper, view);
    if (stop.kind == STOP_NOTHING)
        set_notice(stepper, "There is no %s %s.", direction == FORWARDS ? "later" : "earlier",
                   what);
}

static void find_exchange(Stepper *stepper, Direction direction) {
    find_event(stepper, direction, (Triggers){.on_exchanges = true}, VIEW_LANES, "shuffle or vote");
}

static void find_atomic(Stepper *stepper, Direction direction) {
    find_event(stepper, direction, (Triggers){.on_atomics = true}, VIEW_ATOMICS, "atomic");
}

void go_to_finding(Stepper *stepper, size_t index) {
    Position position = stepper->scene.position;
    if (!finding_position(stepper->recording, &stepper->recording->findings.list[index],
                          &position)) {
        stepper->view = VIEW_FINDINGS;
        set_notice(stepper, "This finding is in host code, which has no steps.");
    }
    stepper_go(stepper, position);
}

void go_to_writer(Stepper *stepper, Position from, const Array *array, uint64_t index) {
    Recording *recording = stepper->recording;
    Label name = array_cell_name(array, index);
    Watch cell = watch_cell(array, index, from);
    bool has_value = scene_cell(&stepper->scene, array, index).defined;
    Stop stop = search_writer(recording, from, cell, stepper->options.record.progress);
    stepper_go(stepper, stop.kind == STOP_WRITE ? stop.position : stepper->scene.position);
    choose_watched_cell(stepper, cell);
    Place place = machine_place(recording->stage, stop.site);
    if (stop.kind == STOP_WRITE) {
        stepper->by_thread = true;
    } else if (stop.kind == STOP_HOST_WRITE) {
        const char *call = recording->host_writes[stop.index].call;
        set_notice(stepper, "The host wrote %s%s%s at %s.", name.text, call ? " with " : "",
                   call ? call : "", place_label(place).text);
        stepper->line_cursor = place;
    } else if (stop.kind == STOP_INTERRUPTED) {
        set_notice(stepper, "Stopped searching.");
    } else {
        set_notice(stepper,
                   has_value
                       ? "No thread has written %s: the host, or an initialiser, gave it its value."
                       : "Nobody has written %s yet.",
                   name.text);
    }
}

static bool has_cell(Stepper *stepper) {
    if (stepper->cursor.kind != CURSOR_CELL)
        set_notice(stepper, "Choose a cell of an array first, with the arrow keys or the mouse.");
    return stepper->cursor.kind == CURSOR_CELL;
}

static bool has_just_written(const Stepper *stepper, Watch cell) {
    const Scene *scene = &stepper->scene;
    for (ptrdiff_t i = arrlen(scene->touches) - 1; stepper->by_thread && i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (touch->move != scene->move.number) break;
        if (touch_writes(touch) && touch->thread == scene_actor(scene) &&
            touch->object == cell.object && cell.offset - touch->offset < touch->size)
            return true;
    }
    return false;
}

// At the write already, it goes on to the one before.
static void find_writer(Stepper *stepper, Direction direction) {
    (void)direction;
    if (!has_cell(stepper)) return;
    Cursor cursor = stepper->cursor;
    Position from = stepper->scene.position;
    if (has_just_written(stepper, watch_cell(&cursor.array, cursor.index, from))) from.held_back++;
    go_to_writer(stepper, from, &cursor.array, cursor.index);
}

// ---- Breakpoints and watches

static void toggle_watch(Stepper *stepper, Direction direction) {
    (void)direction;
    if (!has_cell(stepper)) return;
    const Cursor *cursor = &stepper->cursor;
    Watch cell = watch_cell(&cursor->array, cursor->index, stepper->scene.position);
    Label name = array_cell_name(&cursor->array, cursor->index);
    ptrdiff_t found = find_watch(&stepper->triggers, cell);
    if (found >= 0)
        arrdel(stepper->triggers.watches, found);
    else
        arrput(stepper->triggers.watches, cell);
    set_notice(stepper,
               found >= 0 ? "No longer watching %s."
                          : "Watching %s: c and C stop where a thread writes it.",
               name.text);
}

static Place chosen_line(const Stepper *stepper) {
    return stepper->line_cursor.file ? stepper->line_cursor : current_place(stepper);
}

static bool is_device_line(const Stepper *stepper, Place line) {
    const Kernel *kernels = stepper->program->module->kernels;
    for (ptrdiff_t i = 0; i < arrlen(kernels); i++)
        if (kernel_has_line(stepper->recording->stage, &kernels[i], line)) return true;
    return false;
}

static void toggle_breakpoint(Stepper *stepper, Direction direction) {
    Place line = chosen_line(stepper);
    ptrdiff_t found = find_breakpoint(&stepper->triggers, line);
    if (direction == BACKWARDS) {
        clear_breakpoints(stepper);
        set_notice(stepper, "Cleared all breakpoints and watches.");
    } else if (found >= 0) {
        free((char *)stepper->triggers.breakpoints[found].file);
        arrdel(stepper->triggers.breakpoints, found);
        set_notice(stepper, "Removed the breakpoint on line %d.", line.line);
    } else if (is_device_line(stepper, line)) {
        arrput(stepper->triggers.breakpoints,
               ((Place){.file = format_text("%s", line.file), .line = line.line}));
        set_notice(stepper, "Breakpoint on line %d: c and C stop once it has run.", line.line);
    } else {
        set_notice(stepper, "No thread starts a step on line %d. j and k choose a line.",
                   line.line);
    }
}

static void choose_line(Stepper *stepper, Direction direction) {
    Place line = chosen_line(stepper);
    if (!line.file) return;
    int last = (int)arrlen(sources_get(&stepper->sources, line.file)->lines);
    line.line = LARGER(1, SMALLER(last, line.line + direction));
    stepper->line_cursor = line;
}

// ---- The run and the views

static void change_schedule(Stepper *stepper, Direction direction) {
    MachineOptions machine = stepper->options.record.machine;
    machine.schedule = (machine.schedule + SCHEDULE_COUNT + direction) % SCHEDULE_COUNT;
    stepper_rerun(stepper, machine);
}

static void change_warp_size(Stepper *stepper, Direction direction) {
    (void)direction;
    MachineOptions machine = stepper->options.record.machine;
    machine.warp_size = machine.warp_size == 32 ? 64 : 32;
    stepper_rerun(stepper, machine);
}

static void reload_now(Stepper *stepper, Direction direction) {
    (void)direction;
    reload(stepper);
}

static void change_speed(Stepper *stepper, Direction direction) {
    if (stepper->speed + direction < COUNT_OF(PAUSES_MS)) stepper->speed += direction;
    set_notice(stepper, "Playing takes a step every %g s.", PAUSES_MS[stepper->speed] / 1000.0);
}

void show_view(Stepper *stepper, View view) {
    stepper->view = view;
    stepper->scroll = 0;
}

static void next_view(Stepper *stepper, Direction direction) {
    show_view(stepper, (stepper->view + VIEW_COUNT + direction) % VIEW_COUNT);
}

static void start_prompt(Stepper *stepper, Direction direction) {
    (void)direction;
    stepper->is_prompting = true;
    arrfree(stepper->prompt);
    append_text(&stepper->prompt, "%s", "");
}

static const struct {
    int forwards, backwards;
    void (*run)(Stepper *stepper, Direction direction);
} COMMANDS[] = {
    {'s', 'S', step_thread},    {'n', 'N', step_line},
    {']', '[', step_barrier},   {'b', 'B', step_block},
    {'l', 'L', step_launch},    {'h', 'H', step_host},
    {'c', 'C', resume},         {'e', 0, finish_launch},
    {'v', 'V', find_exchange},  {'a', 'A', find_atomic},
    {'g', 0, start_prompt},     {'w', 0, find_writer},
    {'m', 0, toggle_watch},     {'x', 'X', toggle_breakpoint},
    {'j', 'k', choose_line},    {'o', 'O', change_schedule},
    {'z', 0, change_warp_size}, {'r', 0, reload_now},
    {'+', '-', change_speed},   {INPUT_TAB, INPUT_BACK_TAB, next_view},
};

bool run_command(Stepper *stepper, int key) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (key != COMMANDS[i].forwards && key != COMMANDS[i].backwards) continue;
        COMMANDS[i].run(stepper, key == COMMANDS[i].forwards ? FORWARDS : BACKWARDS);
        return true;
    }
    return false;
}

int stepper_patience_ms(const Stepper *stepper) {
    return stepper->is_playing ? PAUSES_MS[stepper->speed] : WATCH_FILES_MS;
}

bool stepper_idle(Stepper *stepper) {
    if (sources_were_saved(stepper->sources)) {
        reload(stepper);
        return true;
    }
    if (!stepper->is_playing) return false;
    free(stepper->notice);
    stepper->notice = NULL;
    Stride stride = SMALLER(stepper->stride, BY_BARRIER);
    stepper->is_playing = step(stepper, stride, FORWARDS) && !current_finding(stepper);
    return true;
}
