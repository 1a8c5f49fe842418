// What each key does. The table of them is in keys.h.
#include "debugger/commands.h"

#include "debugger/labels.h"
#include "debugger/stops.h"

// ---- Moving

void go_to_stop(Debugger *debugger, Stop stop) {
    debugger_go(debugger, stop.position);
    if (stop.kind != STOP_PROBE) return;
    debugger->by_thread = true;
    debugger->hold = LARGER(debugger->hold, THREAD_IS_SUGGESTED);
    if (debugger->cursor.kind == CURSOR_THREAD) debugger->cursor.index = stop.thread;
    debugger->thread = stop.thread;
}

// To the chosen thread's next line, or its next one within fewer than `depth_limit` calls.
static bool step_one_thread(Debugger *debugger, Direction direction, unsigned depth_limit) {
    Position from = debugger->scene.position;
    Goal goal = {.thread = chosen_thread(debugger), .depth_limit = depth_limit};
    Stop stop = seek_goal(debugger, from, direction, goal, (Stop){0});
    if (stop.kind == STOP_PROBE) {
        go_to_stop(debugger, stop);
        return true;
    }
    debugger_refresh(debugger);
    set_notice(debugger, "Thread %s runs no %s line in this block.",
               thread_label(&debugger->scene, goal.thread).text,
               direction == FORWARDS ? "later" : "earlier");
    return false;
}

// Of the line that the chosen thread has just run, or else of the one where it stands.
static unsigned present_nesting(const Debugger *debugger) {
    if (!debugger->scene.block) return 0;
    Viewpoint view = viewpoint_before_line(debugger, chosen_thread(debugger));
    return thread_nesting(view.block, view.thread, view.earlier_pc);
}

static void step_over(Debugger *debugger, Direction direction) {
    step_one_thread(debugger, direction, present_nesting(debugger) + 1);
}

static void step_out(Debugger *debugger, Direction direction) {
    unsigned nesting = present_nesting(debugger);
    if (nesting > 0)
        step_one_thread(debugger, direction, nesting);
    else
        set_notice(debugger, "The thread is in the kernel itself, not in a call.");
}

static void toggle_following(Debugger *debugger, Direction direction) {
    (void)direction;
    debugger->thread = chosen_thread(debugger);
    debugger->hold = debugger->hold == THREAD_IS_FOLLOWED ? THREAD_IS_FREE : THREAD_IS_FOLLOWED;
    set_notice(debugger,
               debugger->hold == THREAD_IS_FREE
                   ? "No longer following thread %s."
                   : "Following thread %s: s and n go to its next line.",
               thread_label(&debugger->scene, debugger->thread).text);
}

bool go_to_first_nan(Debugger *debugger) {
    Label holder;
    Stop stop = seek_first_nan(debugger, &holder);
    if (stop.kind != STOP_PROBE) {
        debugger_refresh(debugger);
        set_notice(debugger, stop.kind == STOP_INTERRUPTED ? "Stopped searching."
                                                           : "No kernel makes or stores a NaN.");
        return false;
    }
    go_to_stop(debugger, stop);
    set_notice(debugger, "The first NaN: thread %s has just put it in %s, on line %d.",
               thread_label(&debugger->scene, stop.thread).text, holder.text,
               scene_place(&debugger->scene, debugger->scene.move.pc).line);
    return true;
}

static void find_nan(Debugger *debugger, Direction direction) {
    (void)direction;
    go_to_first_nan(debugger);
}

bool debugger_step(Debugger *debugger, Stride stride, Direction direction) {
    debugger->stride = stride;
    if (debugger->hold == THREAD_IS_FOLLOWED && stride <= BY_LINE)
        return step_one_thread(debugger, direction, 0);
    Position from = debugger->scene.position;
    Position to = position_step(debugger->recording, from, stride, direction);
    debugger_go(debugger, to);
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

bool has_cell(Debugger *debugger) {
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

// ---- Choosing

Place chosen_line(const Debugger *debugger) {
    return debugger->line_cursor.file ? debugger->line_cursor : current_place(debugger);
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
    debugger->hold = THREAD_IS_FREE;
    debugger->light = LIGHT_NOTHING;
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

// ---- Commands that take a line of text

static void ask_place(Debugger *debugger, const char *place) {
    char *error = debugger_go_to(debugger, place);
    if (error) set_notice(debugger, "Cannot go there: %s.", error);
    free(error);
}

const Question *question_of(Action action) {
    static const Question QUESTIONS[] = {
        {ACTION_GO_TO, "Go to", "block=1,1  thread=5  line=19  k=3  out[40]  finding", ask_place},
        {ACTION_PRINT, "Value of", "tile[t - offset], row * n + col, p.x < 0", ask_expression},
        {ACTION_CONDITION, "Stop at this line if", "threadIdx.x == 5 && sum > 100", ask_condition},
        {ACTION_WIDTH, "Cells in a row", "a number or an expression; 1 for one strip", ask_width},
    };
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++)
        if (QUESTIONS[i].action == action) return &QUESTIONS[i];
    return NULL;
}
