// The debugger's life: compiling, recording, doing both again, and moving the cursor.
#include "debugger/debugger.h"

#include "gpu/trace/diff.h"
#include "sim/replay/tracer.h"

void set_notice(Debugger *debugger, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *notice = format_text_list(format, arguments);
    va_end(arguments);
    free(debugger->notice);
    debugger->notice = notice;
}

void clear_notice(Debugger *debugger) {
    free(debugger->notice);
    debugger->notice = NULL;
}

// A chosen cell stays chosen in the next kernel, under the name that it has there.
static void carry_cursor(Debugger *debugger, const Kernel *previous_kernel) {
    Cursor *cursor = &debugger->cursor;
    const Scene *scene = &debugger->scene;
    if (cursor->kind == CURSOR_THREAD &&
        (scene->kernel != previous_kernel ||
         cursor->index >= extent_volume(scene->recorded->config.block)))
        cursor->kind = CURSOR_NONE;
    if (cursor->kind != CURSOR_CELL) return;
    const Array *arrays = cursor->array.space == SPACE_SHARED ? scene->shared : scene->buffers;
    uint64_t offset = array_cell(&cursor->array, cursor->index).offset;
    cursor->kind = CURSOR_NONE;
    for (ptrdiff_t i = 0; i < arrlen(arrays); i++)
        if (array_contains(&arrays[i], cursor->array.object, offset))
            choose_cell(debugger, &arrays[i], array_cell_at(&arrays[i], offset));
}

static void use_chosen_widths(const Debugger *debugger, Array *arrays) {
    for (Array *array = arrays; array < END_OF(arrays); array++) {
        uint64_t width = row_choice(debugger, array->name.text).width;
        if (width) array->width = width;
    }
}

static void shape_arrays(Debugger *debugger) {
    Scene *scene = &debugger->scene;
    geometry_update(&debugger->geometry, scene->recorded);
    geometry_apply(&debugger->geometry, scene);
    use_chosen_widths(debugger, scene->shared);
    use_chosen_widths(debugger, scene->buffers);
}

static void capture(Debugger *debugger, Position position) {
    const Kernel *previous_kernel = debugger->scene.kernel;
    scene_free(&debugger->scene);
    survey_update(&debugger->survey, debugger->recording, position);
    scene_capture(&debugger->scene, debugger->recording, position);
    shape_arrays(debugger);
    carry_cursor(debugger, previous_kernel);
}

void debugger_advance(Debugger *debugger, Position position) {
    scene_advance(&debugger->scene, position);
    shape_arrays(debugger);
}

void debugger_refresh(Debugger *debugger) { capture(debugger, debugger->scene.position); }

void debugger_go(Debugger *debugger, Position position) {
    capture(debugger, position);
    debugger->by_thread = position.held_back > 0;
    debugger->line_cursor = (Place){0};
    if (debugger->hold == THREAD_IS_SUGGESTED) debugger->hold = THREAD_IS_FREE;
}

void choose_cell(Debugger *debugger, const Array *array, uint64_t index) {
    debugger->cursor = (Cursor){.kind = CURSOR_CELL, .array = *array, .index = index};
}

const Finding *current_finding(const Debugger *debugger) {
    const Finding *findings = debugger->recording->findings.list;
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        if (finding_is_at(debugger->recording, &findings[i], debugger->scene.position))
            return &findings[i];
    return NULL;
}

void append_finding_headline(char **text, const Finding *finding) {
    append_text(text, "%s[%s]: %s", SEVERITY_NAMES[finding->severity],
                FINDING_KIND_NAMES[finding->kind], finding->message);
}

Place current_place(const Debugger *debugger) {
    const Scene *scene = &debugger->scene;
    Place place = {0};
    if (scene->at_barrier)
        place = scene_place(scene, scene->barriers[scene->barriers_reached - 1].pc);
    else if (scene->has_move)
        place = scene_place(scene, scene->move.pc);
    return place.file ? place : machine_place(scene->machine, scene->kernel->declared);
}

// ---- Recording

static Program *compile(Debugger *debugger, char **error) {
    CompileOptions options = debugger->options.compile;
    const Progress *progress = &debugger->options.record.progress;
    // Unless 64 lanes are asked for, a built program or a flag decides.
    unsigned asked = debugger->options.record.machine.warp_size;
    if (debugger->program || asked != 32) options.warp_size = asked;
    options.keep_all_variables = true;
    if (progress->report) progress->report(progress->context, "Compiling", -1);
    return program_compile(&options, error);
}

static char *explain_empty(const Recording *recording) {
    char *text = NULL;
    append_text(&text, "%s", recording->outcome->output ? recording->outcome->output : "");
    for (ptrdiff_t i = 0; i < arrlen(recording->findings.list); i++) {
        append_finding_headline(&text, &recording->findings.list[i]);
        append_text(&text, "\n");
    }
    char *ending = describe_ending(recording->original, recording->outcome);
    const char *reason = ending ? ending : "no kernel ran";
    if (recording->out_of_history) reason = "the program's memory is larger than --max-history";
    char *error = format_text("%swarpstep: nothing to step through: %s\n", text, reason);
    arrfree(text);
    free(ending);
    return error;
}

static Recording *record(Debugger *debugger, const Program *program, char **error) {
    debugger->options.record.machine.warp_size = program->warp_size;
    RecordOptions options = debugger->options.record;
    options.session.program = program;
    options.session.capture_output = true;
    options.session.wants_estimates = !options.sampling; // for the terminal's costs view
    Recording *recording = recording_make(&options);
    if (recording && recording->launches) return recording;
    *error = recording ? explain_empty(recording)
                       : format_text("warpstep: the __device__ variables do not fit in memory\n");
    recording_free(recording);
    return NULL;
}

static void read_sources(Debugger *debugger) {
    sources_free(debugger->sources);
    debugger->sources = NULL;
    for (size_t i = 0; i < arrlenu(debugger->program->sources); i++)
        sources_get(&debugger->sources, debugger->program->sources[i]);
    const Place *sites = debugger->program->module->sites;
    for (ptrdiff_t i = 0; i < arrlen(sites); i++)
        if (sites[i].file) sources_get(&debugger->sources, sites[i].file);

    definitions_free(debugger->definitions);
    debugger->definitions = NULL;
    // Of two -D options for one name, the last counts.
    for (size_t i = debugger->options.compile.define_count; i-- > 0;)
        definitions_add_given(&debugger->definitions, debugger->options.compile.defines[i]);
    for (const Source *each = debugger->sources; each < END_OF(debugger->sources); each++)
        if (each->text) definitions_add_file(&debugger->definitions, each->path);
}

// A place in terms that still mean something in another run.
typedef struct {
    size_t launch;
    uint64_t block, barriers, moves_past;
} Bookmark;

static Bookmark bookmark_here(const Debugger *debugger) {
    const Scene *scene = &debugger->scene;
    Position at = scene->position;
    return (Bookmark){at.launch, at.block, scene->at_end ? UINT64_MAX : scene->barriers_reached,
                      scene->at_barrier || scene->at_end ? 0 : at.moves - scene->phase_start};
}

static Position find_bookmark(Recording *recording, Bookmark bookmark) {
    size_t launch = SMALLER(bookmark.launch, arrlenu(recording->launches) - 1);
    if (!recorded_block(&recording->launches[launch], bookmark.block))
        return launch_start_position(recording, launch);
    Position position, next;
    if (!barrier_position(recording, launch, bookmark.block, bookmark.barriers, &position) ||
        bookmark.moves_past == 0)
        return position;
    barrier_position(recording, launch, bookmark.block, bookmark.barriers + 1, &next);
    return position_after(recording, launch,
                          SMALLER(position.moves + bookmark.moves_past, next.moves));
}

static void forget_run(Debugger *debugger) {
    scene_free(&debugger->scene);
    survey_free(&debugger->survey);
    geometry_free(&debugger->geometry);
    footprint_free(&debugger->footprint);
    recording_free(debugger->recording);
}

static bool run_again(Debugger *debugger, bool compiles, Bookmark bookmark) {
    char *error = NULL;
    Program *program = compiles ? compile(debugger, &error) : debugger->program;
    Recording *recording = program ? record(debugger, program, &error) : NULL;
    if (compiles || !recording) {
        free(debugger->reload_error);
        debugger->reload_error = error;
    }
    if (!recording) {
        if (compiles) program_free(program);
        set_notice(debugger, "Still showing the last good run. %s", error);
        return false;
    }
    const char *before = debugger->recording->outcome->output, *now = recording->outcome->output;
    debugger->output_changed = strcmp(before ? before : "", now ? now : "") != 0;
    forget_run(debugger);
    debugger->recording = recording;
    if (compiles) {
        program_free(debugger->program);
        debugger->program = program;
        debugger->cursor.kind = CURSOR_NONE;
        arrfree(debugger->triggers.watches);
        arrfree(debugger->local_watches);
        read_sources(debugger);
    }
    debugger_go(debugger, find_bookmark(recording, bookmark));
    return true;
}

static Label sum_up(const Debugger *debugger) {
    size_t count = arrlenu(debugger->recording->findings.list);
    return label_format("%s, and %s.",
                        debugger->output_changed ? "The output has CHANGED (view 7)"
                                                 : "The output is the same",
                        count ? label_format("view 8 has %s", amount(count, "finding").text).text
                              : "there are no findings");
}

void debugger_reload(Debugger *debugger) {
    if (run_again(debugger, true, bookmark_here(debugger)))
        set_notice(debugger, "Compiled and ran again. %s", sum_up(debugger).text);
}

void debugger_rerun(Debugger *debugger, MachineOptions machine) {
    static const char *const MEANINGS[SCHEDULE_COUNT] = {
        [SCHEDULE_LOCKSTEP] = "warps take turns, a line each",
        [SCHEDULE_WARP] = "each warp runs until it must wait",
        [SCHEDULE_THREAD] = "each thread runs until it must wait",
        [SCHEDULE_RANDOM] = "some lanes of some warp run one line",
    };
    MachineOptions before = debugger->options.record.machine;
    debugger->options.record.machine = machine;
    Bookmark bookmark = bookmark_here(debugger);
    bookmark.moves_past = 0;
    if (run_again(debugger, machine.warp_size != before.warp_size, bookmark))
        set_notice(debugger, "Ran with %u lanes and schedule %s: %s. %s",
                   debugger->program->warp_size, SCHEDULE_NAMES[machine.schedule],
                   MEANINGS[machine.schedule], sum_up(debugger).text);
    else
        debugger->options.record.machine = before;
}

static char *load_hardware(Debugger *debugger) {
    const char *path = debugger->options.hardware_trace;
    struct trace_error error;
    if (!trace_load(path, &debugger->hardware, &error))
        return format_text("warpstep: %s\n", error.message);
    debugger->has_hardware = true;

    struct trace own =
        trace_start(debugger->options.record.machine.warp_size, TRACE_DEFAULT_LIMITS);
    for (size_t i = 0; i < arrlenu(debugger->program->sources); i++)
        trace_add_source(&own, debugger->program->sources[i]);
    trace_add_config(&own, &debugger->recording->launches[0].config);
    bool is_same = trace_check_same_program(&own, &debugger->hardware, path, &error);
    trace_free(&own);
    return is_same ? NULL : format_text("warpstep: %s\n", error.message);
}

Debugger *debugger_open(const DebuggerOptions *options, char **error) {
    Debugger *debugger = allocate(1, sizeof *debugger);
    *debugger = (Debugger){.options = *options, .stride = BY_LINE};
    *error = NULL;
    debugger->program = compile(debugger, error);
    if (debugger->program) debugger->recording = record(debugger, debugger->program, error);
    if (debugger->recording && options->hardware_trace) *error = load_hardware(debugger);
    if (!debugger->recording || *error) {
        debugger_close(debugger);
        return NULL;
    }
    read_sources(debugger);
    debugger_go(debugger, launch_start_position(debugger->recording, 0));
    return debugger;
}

void debugger_close(Debugger *debugger) {
    if (!debugger) return;
    forget_run(debugger);
    program_free(debugger->program);
    sources_free(debugger->sources);
    if (debugger->has_hardware) trace_free(&debugger->hardware);
    clear_breakpoints(debugger);
    definitions_free(debugger->definitions);
    arrfree(debugger->expressions);
    arrfree(debugger->choices);
    free(debugger->reload_error);
    free(debugger->notice);
    free(debugger);
}
