// warpstep check: judges one answer, once or on every save.
#include "cli/course.h"
#include "cli/findings.h"
#include "cli/outputs.h"
#include "lessons/course/judge.h"
#include "lessons/course/progress.h"
#include "lessons/course/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 150 };

static const Option CHECK_OPTIONS[] = {
    {.name = "watch", .letter = 'w', .help = "check again on every save, and on Enter"},
    {.name = "task", .help = "print the task instead"},
    {"hint", 0, "N", "print the task with its first N hints instead", 1, 100},
    {.name = "model", .help = "after a pass, also print the model answer"},
    {"seed", 0, "N", "choose other inputs (default: 1)", 0, UINT64_MAX},
    {.name = "json", .value = "FILE", .help = "also write the verdict as JSON"},
    {"time-limit", 0, "SECONDS", "for each case (default: 30)", 1, 86400},
    {.name = "for-grader", .help = "read the seed from standard input and print only JSON"},
    {0},
};

typedef struct {
    const Invocation *invocation;
    Exercise exercise;
    char *path;
    JudgeOptions options;
} Check;

static int print_task(Exercise *exercise, size_t hints) {
    Task task;
    Layout layout = {.width = TEXT_WIDTH};
    bool loaded = task_load(&task, exercise);
    if (loaded) layout_task(&layout, &task, hints);
    print_layout(&layout);
    layout_free(&layout);
    task_free(&task);
    return loaded ? 0 : complain_printably(exercise->loader.error);
}

// Someone who has never had a work folder does not get one by checking a file.
static void remember_pass(const Exercise *exercise) {
    char *folder = work_folder();
    char *error = access(folder, F_OK)
                      ? NULL
                      : progress_set((ProgressKey){"exercises", exercise->name, "passed"}, 1);
    if (error) complain_printably(error);
    free(error);
    free(folder);
}

static void offer_model(const Check *check) {
    Loader loader = {0};
    const char *model = model_answer(&check->exercise, &loader).text;
    char *text = NULL;
    if (model && option_given(check->invocation, "model")) {
        append_printable(&text, model, strlen(model));
        printf("\nThe model answer:\n\n%s", text);
    } else if (model) {
        printf("\nAdd --model to read the model answer.\n");
    }
    arrfree(text);
    loader_free(&loader);
}

static int report_verdict(const Check *check, const Verdict *verdict) {
    int status = verdict->reason ? EXIT_FINDINGS : 0;
    json_t *json = verdict_to_json(verdict);
    char *data = json_dumps(json, JSON_INDENT(2)),
         *text = verdict_text(verdict, check->exercise.name);
    const char *json_path = option_text(check->invocation, "json");
    if (option_given(check->invocation, "for-grader")) {
        printf("%s\n", data);
    } else {
        int headline = (int)strcspn(text, "\n");
        if (stream_wants_colour(stdout))
            printf("\033[1;%dm%.*s\033[0m%s", verdict->reason ? 31 : 32, headline, text,
                   text + headline);
        else
            printf("%s", text);
        if (!verdict->reason) remember_pass(&check->exercise);
        if (!verdict->reason) offer_model(check);
    }
    if (json_path && !write_file(json_path, data, strlen(data)))
        status = complain("cannot write %s: %s", json_path, strerror(errno));
    arrfree(text);
    free(data);
    json_decref(json);
    return status;
}

static int check_once(Check *check) {
    Loader loader = {0};
    SourceText answer = {.path = check->path, .text = loader_read(&loader, check->path)};
    Verdict verdict = {0};
    int status = EXIT_USAGE;
    bool is_graded = option_given(check->invocation, "for-grader");
    if (!answer.text)
        complain_printably(loader.error);
    else if ((is_graded ? judge_answer : judge_beside_model)(&verdict, &check->exercise, &answer,
                                                             &check->options))
        status = report_verdict(check, &verdict);
    else if (check->exercise.loader.error)
        complain_printably(check->exercise.loader.error);
    verdict_free(&verdict);
    loader_free(&loader);
    return status;
}

// Returns false when the learner has had enough.
static bool await_change(const Check *check, SavedFile *file, struct pollfd *keyboard) {
    while (!*check->options.interrupt) {
        char typed[256];
        if (poll(keyboard, 1, WATCH_MILLISECONDS) > 0) {
            if (read(keyboard->fd, typed, sizeof typed) > 0) return *typed != 'q';
            keyboard->fd = -1;
        }
        if (file_was_saved(file, check->path)) return true;
    }
    return false;
}

static int watch(Check *check) {
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    SavedFile file = saved_file_now(check->path);
    int status;
    do {
        if (stream_wants_colour(stdout)) printf("\033[H\033[2J");
        status = check_once(check);
        printf("\nWatching %s. Enter checks again; q and Enter quits.\n", check->path);
        (void)fflush(stdout);
    } while (!check->exercise.loader.error && await_change(check, &file, &keyboard));
    return status;
}

static int check_file(Check *check) {
    const Invocation *invocation = check->invocation;
    bool is_new = false;
    const char *path = arrlen(invocation->operands) > 1 ? invocation->operands[1]
                                                        : work_file(&check->exercise, &is_new);
    if (!path) return complain_printably(check->exercise.loader.error);
    check->path = loader_keep(&check->exercise.loader, format_text("%s", path));
    if (is_new && !print_task(&check->exercise, 0))
        printf("\nThe starter is now in %s. Edit it and check again.\n\n", path);
    if (option_given(invocation, "for-grader")) {
        char line[32];
        sandbox_seal();
        if (!fgets(line, sizeof line, stdin)) return complain("no seed came from the grader");
        check->options.seed = strtoull(line, NULL, 10);
    }
    return option_given(invocation, "watch") ? watch(check) : check_once(check);
}

static int check_main(const Invocation *invocation) {
    Check check = {invocation, .options = {.seed = option_number(invocation, "seed", DEFAULT_SEED),
                                           .seconds = option_number(invocation, "time-limit",
                                                                    DEFAULT_CASE_SECONDS),
                                           .interrupt = catch_interrupts(),
                                           .print_finding = print_finding}};
    int status = EXIT_USAGE;
    if (outputs_are_safe(invocation, (const char *[]){"json", NULL}) &&
        open_exercise(&check.exercise, invocation->operands[0]))
        status = option_given(invocation, "task") || option_given(invocation, "hint")
                     ? print_task(&check.exercise, option_number(invocation, "hint", 0))
                     : check_file(&check);
    exercise_free(&check.exercise);
    return status;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .operands = "EXERCISE [FILE]",
    .fewest_operands = 1,
    .most_operands = 2,
    .summary = "check an answer to an exercise",
    .details = "EXERCISE is a name or a folder. Without a FILE, your own in ~/warpstep-work (or\n"
               "$WARPSTEP_WORK) is checked; it begins as a copy of the starter. The exit status\n"
               "is 0 for a pass, 1 for a fail, and 2 if there is no verdict.\n",
    .example = "warpstep check scan-any-size --task",
    .options = {CHECK_OPTIONS},
    .main = check_main,
};
