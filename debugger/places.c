// Goes to places written as text, for `--at` and the `g` key: "kernel=scan,block=1,barrier=3".
#include "debugger/destination.h"
#include "debugger/labels.h"
#include "debugger/stops.h"
#include "sim/files.h"

// With a kernel's name, launches are counted among that kernel's.
static char *find_launch(const Recording *recording, const Destination *to, size_t *launch) {
    uint64_t wanted = to->launch.count ? to->launch.at[0] : 1, seen = 0;
    const char *kernel = to->kernel.text;
    bool counts_all = !*kernel || to->is_launch_of_run;
    for (*launch = 0; *launch < arrlenu(recording->launches); ++*launch) {
        const RecordedLaunch *recorded = &recording->launches[*launch];
        const char *name = recorded->config.kernel->name;
        if (counts_all && recorded->number + 1 == wanted) return NULL;
        const char *rest = !counts_all && starts_with(name, kernel) ? name + strlen(kernel) : NULL;
        if (rest && (!*rest || *rest == '<') && ++seen == wanted) return NULL;
    }
    if (counts_all) seen = arrlenu(recording->launches);
    if (seen == 0) return format_text("no kernel called %s was launched", kernel);
    return format_text("launches go from 1 to %" PRIu64, seen);
}

// One number is an index with x fastest. False if the extent has no such member.
static bool find_index(Coordinates coordinates, Extent extent, uint64_t *index) {
    const uint64_t *at = coordinates.at;
    *index = at[0] + extent.x * (at[1] + extent.y * at[2]);
    if (coordinates.count == 1) return *index < extent_volume(extent);
    return at[0] < extent.x && at[1] < extent.y && at[2] < extent.z;
}

static char *explain_range(const char *noun, Coordinates coordinates, Extent extent) {
    uint64_t last = extent_volume(extent) - 1;
    if (coordinates.count == 1) return format_text("%ss go from 0 to %" PRIu64, noun, last);
    return format_text("%ss go from %s to %s", noun, position_label(extent, 0).text,
                       position_label(extent, last).text);
}

static char *find_block(const Recording *recording, const Destination *to, Position *position) {
    const RecordedLaunch *launch = &recording->launches[position->launch];
    uint64_t block;
    if (!find_index(to->block, launch->config.grid, &block))
        return explain_range("block", to->block, launch->config.grid);
    if (!recorded_block(launch, block))
        return format_text(
            "block %s %s", position_label(launch->config.grid, block).text,
            recording->sampler && launch->state == LAUNCH_FINISHED
                ? "lies outside this big run's sample; --check-all records every block"
                : "did not run");
    *position = block_start_position(recording, position->launch, block);
    return NULL;
}

// The first barrier of that round of a loop; or the barrier before it, if a line or a variable is
// still to be sought within the round.
static char *find_iteration(const Recording *recording, const Destination *to, Position *position) {
    uint64_t wanted = to->number;
    RecordedBarrier *barriers =
        recorded_barriers(&recording->launches[position->launch], position->block);
    size_t count = arrlenu(barriers), found = 0, rounds;
    while (found < count && (barrier_round(barriers, found, &rounds) != wanted || rounds == 1))
        found++;
    arrfree(barriers);
    if (found == count)
        return format_text("no loop with a barrier has an iteration %" PRIu64, wanted);
    barrier_position(recording, position->launch, position->block,
                     found + !(to->line || to->condition), position);
    return NULL;
}

static char *find_position(Recording *recording, const Destination *to, Position *position) {
    char *error = NULL;
    if (to->kernel.text[0] || to->launch.count) {
        size_t launch;
        error = find_launch(recording, to, &launch);
        if (!error) *position = launch_start_position(recording, launch);
    }
    if (!error && to->block.count) error = find_block(recording, to, position);
    if (error) return error;
    size_t launch = position->launch;
    if (to->moment == AT_END) *position = block_end_position(recording, launch, position->block);
    if (to->moment == AT_DONE) *position = launch_end_position(recording, launch);
    if (to->moment == AT_ITERATION) return find_iteration(recording, to, position);
    if (to->moment == AT_BARRIER &&
        !barrier_position(recording, launch, position->block, to->number, position))
        return format_text("block %" PRIu64 " meets at %s", position->block,
                           amount(barriers_reached(recording, *position), "barrier").text);
    return NULL;
}

// ---- Lines and loop variables

// With no file named, the kernel's own comes first.
static Place find_line(Debugger *debugger, const Destination *to) {
    const Scene *scene = &debugger->scene;
    Place line = {.file = machine_place(scene->machine, scene->kernel->declared).file,
                  .line = (int)to->line};
    if (!kernel_has_line(scene->machine, scene->kernel, line)) line.file = NULL;
    for (const Source *each = debugger->sources; each < END_OF(debugger->sources); each++)
        if (strcmp(path_name(each->path), path_name(to->file.text)) == 0) line.file = each->path;
    return line;
}

// It looks from here on; then from the block's start; then, unless a block is named, anywhere.
static Stop seek_widely(Debugger *debugger, const Destination *to, Goal goal) {
    Recording *recording = debugger->recording;
    Position here = debugger->scene.position;
    Stop stop = seek_goal(debugger, here, FORWARDS, goal, (Stop){0});
    if (stop.kind != STOP_NOTHING || to->moment != AT_HERE) return stop;
    stop = seek_goal(debugger, block_start_position(recording, here.launch, here.block), FORWARDS,
                     goal, stop);
    if (stop.kind != STOP_NOTHING || to->block.count) return stop;
    bool names_launch = to->kernel.text[0] || to->launch.count;
    goal.in_any_block = true;
    stop = seek_goal(debugger, launch_start_position(recording, names_launch ? here.launch : 0),
                     FORWARDS, goal, stop);
    return names_launch && stop.position.launch != here.launch ? (Stop){0} : stop;
}

static Position before_move(Recording *recording, Position after) {
    Position start = block_start_position(recording, after.launch, after.block);
    if (after.moves == start.moves + 1) return start;
    return (Position){.launch = after.launch, .block = after.block, .moves = after.moves - 1};
}

static char *go_to_goal(Debugger *debugger, const Destination *to, unsigned thread) {
    Goal goal = {.thread = thread, .condition = to->condition};
    if (to->line) goal.line = find_line(debugger, to);
    if (!to->line && debugger->scene.block &&
        expression_value(viewpoint_of(debugger, chosen_thread(debugger)), to->condition).is_true)
        return NULL;
    Stop stop = seek_widely(debugger, to, goal);
    if (stop.kind == STOP_INTERRUPTED) return format_text("stopped searching");
    if (stop.kind == STOP_NOTHING && !to->line)
        return format_text("no thread has %s", to->condition);
    if (stop.kind == STOP_NOTHING)
        return format_text("%s a step on line %" PRIu64 "%s%s%s",
                           thread == ANY_THREAD ? "no thread starts" : "that thread never starts",
                           to->line, to->condition ? " with " : "",
                           to->condition ? to->condition : "",
                           to->moment == AT_HERE ? "" : " after that");
    stop.position.held_back = 0;
    debugger_go(debugger,
                to->line ? before_move(debugger->recording, stop.position) : stop.position);
    if (debugger->hold == THREAD_IS_FREE) {
        debugger->hold = THREAD_IS_SUGGESTED;
        debugger->thread = stop.thread;
    }
    return NULL;
}

// ---- Cells

// "#2" is the host's third allocation, whatever the kernel calls it.
static bool find_array(const Scene *scene, const char *name, Array *array) {
    if (name[0] != '#') return scene_find_array(scene, name, array);
    char *end;
    uint64_t id = strtoull(name + 1, &end, 10);
    if (*end || end == name + 1 || id > UINT32_MAX) return false;
    Object **objects = scene->machine->memory.objects;
    for (size_t i = 0; i < arrlenu(objects); i++) {
        if (objects[i]->declaration || objects[i]->number != id || objects[i]->is_freed) continue;
        *array = array_at(scene->machine, scene->launch, objects[i], 0);
        array->first_index = 0;
        return true;
    }
    return false;
}

// "out[16]", or "tile[2][3]".
static bool find_cell(const Scene *scene, const char *text, Array *array, uint64_t *index) {
    int name_length = (int)strcspn(text, "[");
    if (!find_array(scene, label_format("%.*s", name_length, text).text, array)) return false;
    const Type *element = array->element;
    int64_t first = array->first_index;
    uint64_t count = array->count;
    *index = 0;
    for (text += name_length; *text == '[' && element; first = 0) {
        char *end;
        uint64_t place = (uint64_t)strtoll(text + 1, &end, 10) - (uint64_t)first;
        if (end == text + 1 || *end != ']' || place >= count) return false;
        *index += place * type_cell_count(element);
        text = end + 1;
        count = element->count;
        element = element->kind == TYPE_ARRAY ? element->element : NULL;
    }
    return !*text && *index < array_cell_count(array);
}

// With nothing said about when, a writer is sought from the last launch that knows the cell.
static char *go_to_cell(Debugger *debugger, const Destination *to) {
    Recording *recording = debugger->recording;
    bool from_end = to->wants_writer && to->moment == AT_HERE && !to->block.count && !to->line;
    bool any_launch = from_end && !to->kernel.text[0] && !to->launch.count;
    size_t launch = any_launch ? arrlenu(recording->launches) - 1 : debugger->scene.position.launch;
    do {
        if (from_end) debugger_go(debugger, launch_end_position(recording, launch));
        Array array;
        uint64_t index;
        if (!find_cell(&debugger->scene, to->cell.text, &array, &index)) continue;
        debugger->topic = TOPIC_CELL;
        choose_cell(debugger, &array, index);
        if (to->wants_writer) go_to_writer(debugger, debugger->scene.position, &array, index);
        return NULL;
    } while (any_launch && launch-- > 0);
    return format_text("there is no cell %s here", to->cell.text);
}

// ---- The whole place

static char *go_to_event(Debugger *debugger, const Destination *to) {
    size_t findings = arrlenu(debugger->recording->findings.list);
    if (to->moment == AT_NAN)
        return go_to_first_nan(debugger) ? NULL : format_text("no kernel makes or stores a NaN");
    if (to->number < 1 || to->number > findings)
        return findings ? format_text("findings go from 1 to %zu", findings)
                        : format_text("the run has no finding");
    go_to_finding(debugger, to->number - 1);
    return NULL;
}

static bool is_same_run(MachineOptions a, MachineOptions b) {
    return a.schedule == b.schedule && a.warp_size == b.warp_size;
}

static char *go_to_destination(Debugger *debugger, const Destination *to) {
    if (!is_same_run(to->machine, debugger->options.record.machine))
        debugger_rerun(debugger, to->machine);
    Position position = debugger->scene.position;
    char *error = to->moment >= AT_FINDING ? go_to_event(debugger, to)
                                           : find_position(debugger->recording, to, &position);
    if (error) return error;
    if (to->moment < AT_FINDING) debugger_go(debugger, position);

    Extent block = debugger->scene.recorded->config.block;
    uint64_t thread = ANY_THREAD;
    if (to->thread.count && !find_index(to->thread, block, &thread))
        return explain_range("thread", to->thread, block);
    if (to->line || to->condition) error = go_to_goal(debugger, to, (unsigned)thread);
    if (!error && to->thread.count) {
        choose_cursor(debugger, (Cursor){.kind = CURSOR_THREAD, .index = thread});
        debugger->hold = LARGER(debugger->hold, THREAD_IS_HELD);
    }
    return !error && to->cell.text[0] ? go_to_cell(debugger, to) : error;
}

char *debugger_go_to(Debugger *debugger, const char *place) {
    Position before = debugger->scene.position;
    MachineOptions machine = debugger->options.record.machine;
    Destination to;
    char *error = read_destination(debugger, place, &to);
    if (error) return error;
    error = go_to_destination(debugger, &to);
    // In another run, the old position means nothing.
    if (error)
        debugger_go(debugger, is_same_run(to.machine, machine) ? before : debugger->scene.position);
    arrfree(to.condition);
    return error;
}
