// warpstep check: judges one answer, once or on every save.
#include "cli/course.h"
#include "cli/findings.h"
#include "cli/outputs.h"
#include "lessons/course/judge.h"
#include "lessons/course/progress.h"
#include "lessons/course/sandbox.h"
#include "lessons/course/submissions.h"
#include "sim/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 150 };

static const Option CHECK_OPTIONS[] = {
    {.name = "watch", .letter = 'w', .help = "check again on every save, and on Enter"},
    {.name = "task", .help = "print the task instead"},
    {"hint", 0, "N", "print the task with its first N hints instead", 1, 100},
    {.name = "model", .help = "after a pass, also print the model answer"},
    {"seed", 0, "N", "choose other inputs (default: 1)", 0, UINT64_MAX},
    {.name = "json", .value = "FILE", .help = "also write the verdict as JSON"},
    {"time-limit", 0, "SECONDS", "for each case (default: 60 for all together)", 1, 86400},
    {.name = "partial", .help = "go on after a failing case, and count as `grade --partial` does"},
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

// False if there is no verdict.
static bool judge_file(Check *check, Verdict *verdict, const char *path) {
    Loader loader = {0};
    SourceText answer = {.path = path, .text = loader_read(&loader, path)};
    bool is_graded = option_given(check->invocation, "for-grader");
    bool is_judged = answer.text && (is_graded ? judge_answer : judge_beside_model)(
                                        verdict, &check->exercise, &answer, &check->options);
    const char *error = answer.text ? check->exercise.loader.error : loader.error;
    if (!is_judged && error) complain_printably(error);
    loader_free(&loader);
    return is_judged;
}

// As under `grade`, the answer's files are judged in a folder that has nothing else.
static bool judge_copy(Check *check, Verdict *verdict, const SourceText *files) {
    char *folder = make_temporary_folder(NULL);
    int home = open(".", O_RDONLY | O_CLOEXEC);
    bool is_judged = false;
    check->options.is_copy = true;
    if (folder && home >= 0 && source_texts_write(files, folder) && !chdir(folder))
        is_judged = judge_file(check, verdict, files->path);
    else
        complain("cannot copy the answer to a temporary folder: %s", strerror(errno));
    if (home >= 0) is_judged &= !fchdir(home) && !close(home);
    if (folder) remove_tree(folder);
    free(folder);
    append_printable(&verdict->file, files->path, strlen(files->path));
    return is_judged;
}

static bool judge_submission(Check *check, Verdict *verdict) {
    Exercise *exercise = &check->exercise;
    Class class = {exercise, .size_limit = (uint64_t)DEFAULT_UPLOAD_MEBIBYTES << 20};
    bool is_judged = exercise_handouts(exercise) && class_read_student(&class, check->path);
    if (!is_judged) {
        complain_printably(class.loader.error ? class.loader.error : exercise->loader.error);
    } else if (class.submissions->problem) {
        verdict_fail(verdict, "unreadable", "%s", class.submissions->problem);
        verdict_frame(verdict, exercise);
    } else {
        is_judged = judge_copy(check, verdict, class.submissions->answer.files);
    }
    class_free(&class);
    return is_judged;
}

static bool is_submission(const char *path) {
    struct stat status;
    return is_archive_name(path) || (!stat(path, &status) && S_ISDIR(status.st_mode));
}

static int check_once(Check *check) {
    Verdict verdict = {0};
    bool is_judged = is_submission(check->path) ? judge_submission(check, &verdict)
                                                : judge_file(check, &verdict, check->path);
    int status = is_judged ? report_verdict(check, &verdict) : EXIT_USAGE;
    verdict_free(&verdict);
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

static bool take_secrets(Check *check) {
    char line[32];
    sandbox_seal();
    if (!fgets(line, sizeof line, stdin) || !exercise_take_orders(&check->exercise, stdin))
        return false;
    check->options.seed = strtoull(line, NULL, 10);
    check->options.seed_is_secret = check->options.is_copy = check->options.measures = true;
    return freopen("/dev/null", "r", stdin) != NULL;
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
    // The checker will work in another folder.
    char *whole = is_submission(path) ? realpath(check->exercise.folder, NULL) : NULL;
    if (whole) check->exercise.folder = loader_keep(&check->exercise.loader, whole);
    check->exercise.has_parts |= option_given(invocation, "partial");
    if (option_given(invocation, "for-grader") && !take_secrets(check))
        return complain("no seed came from the grader");
    return option_given(invocation, "watch") ? watch(check) : check_once(check);
}

static int check_main(const Invocation *invocation) {
    Check check = {invocation,
                   .options = {.seed = option_number(invocation, "seed", DEFAULT_SEED),
                               .seconds = option_number(invocation, "time-limit", ANSWER_SECONDS),
                               .limits_each_case = option_given(invocation, "time-limit") &&
                                                   !option_given(invocation, "for-grader"),
                               .interrupt = catch_interrupts(),
                               .print_finding = print_finding,
                               .measures = option_given(invocation, "json")}};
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
               "$WARPSTEP_WORK) is checked; it begins as a copy of the starter. FILE may also be\n"
               "a folder or a zip, which is read as `grade` would read it. The exit status is 0\n"
               "for a pass, 1 for a fail, and 2 if there is no verdict.\n",
    .example = "warpstep check scan-any-size --task",
    .options = {CHECK_OPTIONS},
    .main = check_main,
};
