#include "lessons/course/lesson_run.h"

#include "lessons/course/harness.h"
#include "sim/replay/search.h"

#include <inttypes.h>

enum { PROGRAM_SECONDS = 120 };

bool lesson_run_options(Lesson *lesson, size_t program, CompileOptions *compile,
                        RecordOptions *record) {
    const LessonProgram *chosen = &lesson->programs[program];
    const char *file = source_text_file(&lesson->loader, &chosen->source);
    if (!file) return false;
    *compile = compile_options_for(&lesson->loader, file, &chosen->source, &chosen->options);
    compile->keep_all_variables = true;
    *record = (RecordOptions){.machine = chosen->options.machine,
                              .session = {.arguments = (const char *const *)chosen->arguments,
                                          .no_input = true,
                                          .capture_output = true,
                                          .max_seconds = PROGRAM_SECONDS}};
    return true;
}

char *lesson_stop_place(LessonStop stop) {
    static const char *const MOMENTS[] = {
        [AT_START] = "start", [AT_END] = "end", [AT_DONE] = "done"};
    char *place = NULL;
    if (stop.kind == AT_FINDING) {
        append_text(&place, "finding");
        return place;
    }
    if (stop.kernel) append_text(&place, "kernel=%s,", stop.kernel);
    append_text(&place, "launch=%" PRIu64 ",block=%" PRIu64 ",", stop.launch, stop.block);
    if (stop.kind == AT_BARRIER)
        append_text(&place, "barrier=%" PRIu64, stop.barrier);
    else
        append_text(&place, "%s", MOMENTS[stop.kind]);
    if (stop.line) append_text(&place, ",line=%" PRIu64, stop.line);
    return place;
}

// "scan" names scan<int, 8> and space::scan.
static bool kernel_is_called(const Kernel *kernel, const char *name) {
    size_t end = strcspn(kernel->name, "<"), length = strlen(name);
    return !strcmp(kernel->name, name) ||
           (length <= end && !strncmp(kernel->name + end - length, name, length) &&
            (length == end || kernel->name[end - length - 1] == ':'));
}

static bool find_launch(const Recording *recording, LessonStop stop, size_t *index, Label *reason) {
    const char *name = stop.kernel ? stop.kernel : recording->launches[0].config.kernel->name;
    uint64_t seen = 0;
    for (*index = 0; *index < arrlenu(recording->launches); ++*index)
        if (kernel_is_called(recording->launches[*index].config.kernel, name) &&
            ++seen == stop.launch)
            return true;
    *reason = label_format("%s is launched %" PRIu64 " times", name, seen);
    return false;
}

static LaneMask lanes_on_line(void *context, const Block *block, const PlayedMove *move) {
    const Place *line = context;
    const Launch *launch = block->launch;
    return on_same_line(*line, move_place(launch->machine, launch->config.kernel, move))
               ? move->lanes
               : 0;
}

static LaneMask same_lanes(void *context, const Block *block, const PlayedMove *move,
                           LaneMask lanes) {
    (void)context, (void)block, (void)move;
    return lanes;
}

// Moves on to just before the block next runs this line of the kernel's file.
static bool seek_line(Recording *recording, uint64_t number, Position *position) {
    Place line = machine_place(recording->stage,
                               recording->launches[position->launch].config.kernel->declared);
    line.line = (int)number;
    Probe probe = {&line, position->launch, position->block, .before = lanes_on_line,
                   .after = same_lanes};
    Stop found = search_probe(recording, *position, FORWARDS, &probe, (Stop){0}, (Progress){0});
    if (found.kind != STOP_PROBE) return false;
    if (found.position.moves > position->moves + 1)
        *position =
            (Position){position->launch, position->block, .moves = found.position.moves - 1};
    return true;
}

bool lesson_stop_position(Recording *recording, LessonStop stop, Position *position,
                          Label *reason) {
    *reason = label_format("the program launches no kernel");
    if (!recording->launches) return false;
    if (stop.kind == AT_FINDING) {
        *reason = label_format("the program has no finding");
        if (!recording->findings.list) return false;
        // The host's own mistakes come to light after the kernels have run.
        if (!finding_position(recording, recording->findings.list, position))
            *position = launch_end_position(recording, arrlenu(recording->launches) - 1);
        return true;
    }
    size_t launch;
    if (!find_launch(recording, stop, &launch, reason)) return false;
    *reason = label_format("the launch has no block %" PRIu64, stop.block);
    if (!recorded_block(&recording->launches[launch], stop.block)) return false;
    if (stop.kind == AT_DONE)
        *position = launch_end_position(recording, launch);
    else if (stop.kind == AT_END)
        *position = block_end_position(recording, launch, stop.block);
    else if (stop.kind == AT_START)
        *position = block_start_position(recording, launch, stop.block);
    else if (!barrier_position(recording, launch, stop.block, stop.barrier, position)) {
        *reason = label_format("the block meets at only %" PRIu64 " barriers",
                               barriers_reached(recording, *position));
        return false;
    }
    *reason = label_format("the block does not run line %" PRIu64 " from there on", stop.line);
    return !stop.line || seek_line(recording, stop.line, position);
}
