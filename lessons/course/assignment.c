// Builds a teacher's own project around an answer, and runs its program. The findings come from our
// own simulation of that program, so nothing that it prints can hide them.
#include "lessons/course/judge.h"
#include "sim/files.h"
#include "sim/process.h"
#include "sim/resources.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUT = 64 << 20, MAX_MESSAGES = 8000, MAX_ERRORS = 2000, EXIT_NOT_FOUND = 127 };

// ---- The project

static bool copy_handout(const char *project, const Handout *handout) {
    size_t size;
    char *bytes = read_file(handout->from, &size),
         *path = format_text("%s/%s", project, handout->name);
    bool copied = bytes && make_folders_above(path) && write_file(path, bytes, size) &&
                  (access(handout->from, X_OK) || !chmod(path, 0755));
    free(path);
    free(bytes);
    return copied;
}

// Where a file of the answer goes, which the caller frees; NULL if the teacher's own stays.
static char *place_of(const Judge *judge, const SourceText *file) {
    const Exercise *exercise = judge->exercise;
    const char *first = exercise->submitted[0];
    if (file == judge->parts.files) return format_text("%s", first);
    for (ptrdiff_t i = 1; i < arrlen(exercise->submitted); i++)
        if (!strcmp(path_name(exercise->submitted[i]), path_name(file->path)))
            return format_text("%s", exercise->submitted[i]);
    // A header of the student's own keeps its place beside the main file.
    char *main = plain_path(judge->answer->path), *place = NULL;
    size_t length = path_name(main) - main;
    if (!strncmp(file->path, main, length) && !leaves_its_folder(file->path + length))
        place = format_text("%.*s%s", (int)(path_name(first) - first), first, file->path + length);
    free(main);
    // Any #include can name a file, but a makefile must never come from the student.
    bool is_refused = !place || !*path_extension(place) || !strcmp(path_extension(place), ".mk");
    for (const Handout *each = exercise->handouts; each < END_OF(exercise->handouts); each++)
        is_refused = is_refused || !strcmp(path_name(each->name), path_name(place));
    if (!is_refused) return place;
    free(place);
    return NULL;
}

static bool fill_project(const Judge *judge) {
    const Handout *handouts = judge->exercise->handouts;
    for (const Handout *each = handouts; each < END_OF(handouts); each++)
        if (!copy_handout(judge->project, each)) return false;
    SourceText *placed = NULL;
    for (const SourceText *file = judge->parts.files; file < END_OF(judge->parts.files); file++) {
        char *place = loader_keep(&judge->exercise->loader, place_of(judge, file));
        if (place) arrput(placed, ((SourceText){place, file->text, false}));
    }
    bool written = source_texts_write(placed, judge->project);
    arrfree(placed);
    return written;
}

char *assignment_build(Judge *judge) {
    Exercise *exercise = judge->exercise;
    const char *made = loader_keep(&exercise->loader, make_temporary_folder(NULL));
    const char *self = loader_keep(&exercise->loader, own_executable());
    judge->project = made ? realpath(made, NULL) : NULL;
    if (!judge->project || !self || !fill_project(judge))
        return format_text("warpstep: error: cannot copy the project: %s", strerror(errno));
    // A make that has started warpstep must not pass its own flags and variables on.
    const char *const command[] = {"env",
                                   "-C",
                                   judge->project,
                                   "-u",
                                   "MAKEFLAGS",
                                   "-u",
                                   "MAKELEVEL",
                                   self,
                                   "with",
                                   "--warp-size",
                                   judge->run->machine.warp_size == 64 ? "64" : "32",
                                   "sh",
                                   "-c",
                                   exercise->build,
                                   NULL};
    char *messages = NULL, *error = NULL;
    int status = process_capture(command, &messages);
    if (status == EXIT_NOT_FOUND)
        error = format_text("warpstep: error: the build cannot start: %s", messages);
    else if (status)
        error = format_text("%.*s", MAX_MESSAGES, *messages ? messages : "It gave no message.\n");
    free(messages);
    return error;
}

// ---- One run

static const char *path_in_project(const Judge *judge, const char *name) {
    return loader_keep(&judge->exercise->loader, format_text("%s/%s", judge->project, name));
}

// The program may have left anything under this name, such as a pipe that never ends.
static char *read_written(const char *path, size_t *size) {
    struct stat status;
    if (lstat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > MAX_OUTPUT)
        return NULL;
    return read_file(path, size);
}

static void check_expectations(Trial *trial, const Judge *judge, const Case *run,
                               const char *output) {
    for (const Expectation *each = run->expectations;
         each < END_OF(run->expectations) && !trial->mismatch; each++) {
        size_t size = arrlenu(output);
        char *written =
            each->written ? read_written(path_in_project(judge, each->written), &size) : NULL;
        if (each->written && !written)
            append_text(&trial->mismatch, "The program did not write %s.", each->written);
        else
            match_output(trial, judge->exercise, each, written ? written : output, size);
        free(written);
    }
}

static void append_errors(Trial *trial, const char *path) {
    size_t size;
    char *errors = read_written(path, &size);
    if (errors) append_printable(&trial->printed, errors, SMALLER(size, MAX_ERRORS));
    free(errors);
}

static void run_program(Trial *trial, const Judge *judge, const TrialPlan *plan) {
    const Case *run = plan->data->sizes.test;
    Machine *machine = trial_begin(trial, plan);
    if (!machine) return;
    for (const Expectation *each = run->expectations; each < END_OF(run->expectations); each++)
        if (each->written) unlink(path_in_project(judge, each->written));
    const char **words = NULL, *errors = path_in_project(judge, ".errors");
    for (ptrdiff_t i = 0; i < arrlen(run->words); i++) arrput(words, run->words[i]);
    arrput(words, NULL);
    char *output = trial_simulate(trial, plan, machine,
                                  (SessionOptions){.arguments = words,
                                                   .folder = judge->project,
                                                   .no_input = true,
                                                   .input_file = run->input,
                                                   .errors_file = errors,
                                                   .max_output = MAX_OUTPUT});
    trial->returned = trial->end == SESSION_EXITED && !trial->status;
    if (trial->returned) check_expectations(trial, judge, run, output);
    if (trial->difference) arrfree(trial->printed);
    append_errors(trial, errors);
    arrfree(output);
    arrfree(words);
}

void assignment_run(Trial *trial, const Judge *judge, const TrialPlan *plan) {
    const char *name = plan->data->sizes.test->words[0], *path = path_in_project(judge, name);
    char *error =
        access(path, X_OK) ? format_text("The build made no program called %s.\n", name) : NULL;
    Program *program =
        error ? NULL
              : program_compile(&(CompileOptions){&path, 1, .interrupt = plan->interrupt}, &error);
    if (!program) {
        *trial = (Trial){.end = SESSION_REFUSED, .refusal = error};
        return;
    }
    // A whole program has the limit that `run` gives it, unless the teacher has set another.
    TrialPlan own = *plan;
    own.program = program;
    own.machine.spares_long_loops = !strstr(judge->run->text, "--max-steps");
    if (own.machine.spares_long_loops) own.machine.max_steps = DEFAULT_MAX_STEPS;
    run_program(trial, judge, &own);
    trial->program = program;
}
