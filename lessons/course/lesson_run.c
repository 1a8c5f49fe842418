#include "lessons/course/lesson_run.h"

#include "lessons/course/harness.h"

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
    return true;
}
