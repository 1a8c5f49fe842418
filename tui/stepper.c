// The stepper's life: compiling, recording, doing both again, and moving the cursor.
#include "tui/state.h"

#include "gpu/trace/diff.h"
#include "sim/replay/tracer.h"

void set_notice(Stepper *stepper, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *notice = format_text_list(format, arguments);
    va_end(arguments);
    free(stepper->notice);
    stepper->notice = notice;
}

Recording *stepper_recording(Stepper *stepper) { return stepper->recording; }
const Scene *stepper_scene(const Stepper *stepper) { return &stepper->scene; }
bool stepper_is_prompting(const Stepper *stepper) { return stepper->is_prompting; }

// A chosen cell stays chosen in the next kernel, under the name that it has there.
static void carry_cursor(Stepper *stepper, const Kernel *previous_kernel) {
    Cursor *cursor = &stepper->cursor;
    const Scene *scene = &stepper->scene;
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
            choose_cell(stepper, &arrays[i], array_cell_at(&arrays[i], offset));
}

void stepper_go(Stepper *stepper, Position position) {
    const Kernel *previous_kernel = stepper->scene.kernel;
    scene_free(&stepper->scene);
    survey_update(&stepper->survey, stepper->recording, position);
    scene_capture(&stepper->scene, stepper->recording, position);
    stepper->by_thread = position.held_back > 0;
    stepper->line_cursor = (Place){0};
    carry_cursor(stepper, previous_kernel);
}

void choose_cell(Stepper *stepper, const Array *array, uint64_t index) {
    stepper->cursor = (Cursor){.kind = CURSOR_CELL, .array = *array, .index = index};
}

const Finding *current_finding(const Stepper *stepper) {
    const Finding *findings = stepper->recording->findings.list;
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        if (finding_is_at(stepper->recording, &findings[i], stepper->scene.position))
            return &findings[i];
    return NULL;
}

void append_finding_headline(char **text, const Finding *finding) {
    append_text(text, "%s[%s]: %s", SEVERITY_NAMES[finding->severity],
                FINDING_KIND_NAMES[finding->kind], finding->message);
}

Place current_place(const Stepper *stepper) {
    const Scene *scene = &stepper->scene;
    Place place = {0};
    if (scene->at_barrier)
        place = scene_place(scene, scene->barriers[scene->barriers_reached - 1].pc);
    else if (scene->has_move)
        place = scene_place(scene, scene->move.pc);
    return place.file ? place : machine_place(scene->machine, scene->kernel->declared);
}

// ---- Recording

static Program *compile(Stepper *stepper, char **error) {
    CompileOptions options = stepper->options.compile;
    const Progress *progress = &stepper->options.record.progress;
    options.warp_size = stepper->options.record.machine.warp_size;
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

static Recording *record(Stepper *stepper, const Program *program, char **error) {
    RecordOptions options = stepper->options.record;
    options.session.program = program;
    options.session.capture_output = true;
    Recording *recording = recording_make(&options);
    if (recording && recording->launches) return recording;
    *error = recording ? explain_empty(recording)
                       : format_text("warpstep: the __device__ variables do not fit in memory\n");
    recording_free(recording);
    return NULL;
}

static void read_sources(Stepper *stepper) {
    sources_free(stepper->sources);
    stepper->sources = NULL;
    for (size_t i = 0; i < stepper->options.compile.source_count; i++)
        sources_get(&stepper->sources, stepper->options.compile.sources[i]);
    const Place *sites = stepper->program->module->sites;
    for (ptrdiff_t i = 0; i < arrlen(sites); i++)
        if (sites[i].file) sources_get(&stepper->sources, sites[i].file);
}

// A place in terms that still mean something in another run.
typedef struct {
    size_t launch;
    uint64_t block, barriers, moves_past;
} Bookmark;

static Bookmark bookmark_here(const Stepper *stepper) {
    const Scene *scene = &stepper->scene;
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

static void forget_run(Stepper *stepper) {
    scene_free(&stepper->scene);
    survey_free(&stepper->survey);
    recording_free(stepper->recording);
    arrfree(stepper->hotspots);
}

static bool run_again(Stepper *stepper, bool compiles, Bookmark bookmark) {
    char *error = NULL;
    Program *program = compiles ? compile(stepper, &error) : stepper->program;
    Recording *recording = program ? record(stepper, program, &error) : NULL;
    if (compiles || !recording) {
        free(stepper->reload_error);
        stepper->reload_error = error;
    }
    if (!recording) {
        if (compiles) program_free(program);
        set_notice(stepper, "Still showing the last good run. %s", error);
        return false;
    }
    const char *before = stepper->recording->outcome->output, *now = recording->outcome->output;
    stepper->output_changed = strcmp(before ? before : "", now ? now : "") != 0;
    forget_run(stepper);
    stepper->recording = recording;
    if (compiles) {
        program_free(stepper->program);
        stepper->program = program;
        stepper->cursor.kind = CURSOR_NONE;
        arrfree(stepper->triggers.watches);
        read_sources(stepper);
    }
    stepper_go(stepper, find_bookmark(recording, bookmark));
    return true;
}

static Label sum_up(const Stepper *stepper) {
    size_t count = arrlenu(stepper->recording->findings.list);
    return label_format("%s, and %s.",
                        stepper->output_changed ? "The output has CHANGED (view 7)"
                                                : "The output is the same",
                        count ? label_format("view 8 has %s", amount(count, "finding").text).text
                              : "there are no findings");
}

void reload(Stepper *stepper) {
    if (run_again(stepper, true, bookmark_here(stepper)))
        set_notice(stepper, "Compiled and ran again. %s", sum_up(stepper).text);
}

void stepper_rerun(Stepper *stepper, MachineOptions machine) {
    static const char *const MEANINGS[SCHEDULE_COUNT] = {
        [SCHEDULE_LOCKSTEP] = "warps take turns, a line each",
        [SCHEDULE_WARP] = "each warp runs until it must wait",
        [SCHEDULE_THREAD] = "each thread runs until it must wait",
        [SCHEDULE_RANDOM] = "some lanes of some warp run one line",
    };
    MachineOptions before = stepper->options.record.machine;
    stepper->options.record.machine = machine;
    Bookmark bookmark = bookmark_here(stepper);
    bookmark.moves_past = 0;
    if (run_again(stepper, machine.warp_size != before.warp_size, bookmark))
        set_notice(stepper, "Ran with %u lanes and schedule %s: %s. %s", machine.warp_size,
                   SCHEDULE_NAMES[machine.schedule], MEANINGS[machine.schedule],
                   sum_up(stepper).text);
    else
        stepper->options.record.machine = before;
}

static char *load_hardware(Stepper *stepper) {
    const char *path = stepper->options.hardware_trace;
    struct trace_error error;
    if (!trace_load(path, &stepper->hardware, &error))
        return format_text("warpstep: %s\n", error.message);
    stepper->has_hardware = true;

    struct trace own = trace_start(stepper->options.record.machine.warp_size, TRACE_DEFAULT_LIMITS);
    for (size_t i = 0; i < stepper->options.compile.source_count; i++)
        trace_add_source(&own, stepper->options.compile.sources[i]);
    trace_add_config(&own, &stepper->recording->launches[0].config);
    bool is_same = trace_check_same_program(&own, &stepper->hardware, path, &error);
    trace_free(&own);
    return is_same ? NULL : format_text("warpstep: %s\n", error.message);
}

Stepper *stepper_open(const StepperOptions *options, char **error) {
    Stepper *stepper = allocate(1, sizeof *stepper);
    *stepper = (Stepper){.options = *options, .stride = BY_LINE, .speed = DEFAULT_SPEED};
    *error = NULL;
    stepper->program = compile(stepper, error);
    if (stepper->program) stepper->recording = record(stepper, stepper->program, error);
    if (stepper->recording && options->hardware_trace) *error = load_hardware(stepper);
    if (!stepper->recording || *error) {
        stepper_close(stepper);
        return NULL;
    }
    read_sources(stepper);
    stepper_go(stepper, launch_start_position(stepper->recording, 0));
    return stepper;
}

void clear_breakpoints(Stepper *stepper) {
    for (ptrdiff_t i = 0; i < arrlen(stepper->triggers.breakpoints); i++)
        free((char *)stepper->triggers.breakpoints[i].file);
    arrfree(stepper->triggers.breakpoints);
    arrfree(stepper->triggers.watches);
}

void stepper_close(Stepper *stepper) {
    if (!stepper) return;
    forget_run(stepper);
    program_free(stepper->program);
    sources_free(stepper->sources);
    if (stepper->has_hardware) trace_free(&stepper->hardware);
    clear_breakpoints(stepper);
    free(stepper->reload_error);
    free(stepper->notice);
    arrfree(stepper->prompt);
    free(stepper);
}
