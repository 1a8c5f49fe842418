// warpstep grade: judges a class's submissions, each in a sandbox.
#include "cli/course.h"
#include "cli/findings.h"
#include "lessons/course/grades.h"
#include "sim/files.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BAR_WIDTH = 40 };

static const Option GRADE_OPTIONS[] = {
    {.name = "output",
     .letter = 'o',
     .value = "DIR",
     .help = "the folder for the results (default: grades)"},
    {"points", 0, "N", "the score for a pass (default: 1)", 1, 1000000},
    {"seed", 0, "N", "the seed of the inputs, in place of a secret one", 0, UINT64_MAX},
    {.name = "seed-file",
     .value = "FILE",
     .help = "holds the secret seed; made if missing (default: DIR/seed)"},
    {"jobs", 'j', "N", "submissions at a time (default: one for each processor)", 1, 1024},
    {"parts", 0, "N", "split the class into N parts", 1, 1000000},
    {"part", 0, "I", "and grade only this one, from 0", 0, 999999},
    {"time-limit", 0, "SECONDS", "for each submission (default: 60)", 1, 86400},
    {"memory-limit", 0, "MIB", "for each of its processes (default: 2048)", 1, 1 << 24},
    {"process-limit", 0, "N", "for each submission (default: 32)", 1, 65536},
    {.name = "unconfined", .help = "use no sandbox: submissions can do whatever you can"},
    {0},
};

typedef struct {
    const Invocation *invocation;
    Exercise exercise;
    Submission *submissions;
    const char *folder;
    unsigned points;
    size_t graded, passed;
    int write_error;
} Class;

static bool make_seed_file(const char *path) {
    uint64_t seed;
    FILE *random = fopen("/dev/urandom", "rb");
    bool drawn = random && fread(&seed, sizeof seed, 1, random) == 1;
    if (random) (void)fclose(random);
    if (!drawn) return false;
    // Parts of one class may start together, and a link lets only the first of them choose.
    char *text = format_text("%" PRIu64 "\n", seed),
         *draft = format_text("%s.%" PRIx32, path, (uint32_t)seed);
    mode_t mask = umask(077);
    bool made = write_file(draft, text, strlen(text)) &&
                (!link(draft, path) || errno == EEXIST || !rename(draft, path));
    umask(mask);
    unlink(draft);
    free(draft);
    free(text);
    return made;
}

static bool find_seed(Class *class, uint64_t *seed) {
    *seed = option_number(class->invocation, "seed", 0);
    if (option_given(class->invocation, "seed")) return true;
    Loader *loader = &class->exercise.loader;
    const char *path = option_text(class->invocation, "seed-file");
    if (!path) path = loader_keep(loader, format_text("%s/seed", class->folder));
    if (access(path, F_OK) && !make_seed_file(path)) return !complain("cannot write %s", path);
    char *text = loader_read(loader, path);
    return (text && loader_number(loader, strsep(&text, " \n"), 0, UINT64_MAX, seed)) ||
           !complain_printably(loader->error);
}

static bool find_submissions(Class *class) {
    const Invocation *invocation = class->invocation;
    uint64_t parts = option_number(invocation, "parts", 1),
             part = option_number(invocation, "part", 0);
    if (part >= parts) return !complain("--part must be less than --parts");
    for (ptrdiff_t i = 1; i < arrlen(invocation->operands); i++) {
        const char *path = invocation->operands[i];
        if (access(path, R_OK)) return !complain("%s: %s", path, strerror(errno));
        submissions_add(&class->submissions, path, class->exercise.name);
    }
    if (!class->submissions)
        return !complain("there are no submissions in %s", invocation->operands[1]);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(class->submissions); i++) {
        if (i % parts == part)
            class->submissions[kept++] = class->submissions[i];
        else
            submission_free(&class->submissions[i]);
    }
    arrsetlen(class->submissions, kept);
    return true;
}

static void draw_bar(const Class *class) {
    if (!isatty(STDERR_FILENO)) return;
    size_t count = LARGER(arrlenu(class->submissions), 1);
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < class->graded * BAR_WIDTH / count ? '#' : '.';
    (void)fprintf(stderr, "\r[%s] %zu/%td, %zu passed", bar, class->graded,
                  arrlen(class->submissions), class->passed);
}

static void note_graded(void *context, const Submission *submission) {
    Class *class = context;
    class->graded++;
    class->passed += !submission->verdict.reason;
    if (!write_feedback(class->folder, class->exercise.name, submission, class->points))
        class->write_error = errno;
    draw_bar(class);
}

static int write_results(const Class *class) {
    for (ptrdiff_t i = 0; i < arrlen(class->submissions); i++) {
        const Submission *submission = &class->submissions[i];
        const char *reason = submission->verdict.reason;
        printf("%s  %s%s%s\n", reason ? "fail" : "pass", submission->name, reason ? ": " : "",
               reason ? reason : "");
    }
    if (!write_grades(class->folder, class->exercise.name, class->submissions, class->points) ||
        class->write_error)
        return complain("cannot write in %s: %s", class->folder,
                        strerror(class->write_error ? class->write_error : errno));
    printf("%zu of %zu passed. See %s/grades.csv and %s/feedback.\n", class->passed, class->graded,
           class->folder, class->folder);
    return 0;
}

static int grade_in(Class *class, const Sandbox *sandbox, const volatile sig_atomic_t *interrupt) {
    Grading grading = {sandbox,   class->submissions, option_number(class->invocation, "jobs", 0),
                       interrupt, note_graded,        class};
    SourceText starter = exercise_starter(&class->exercise);
    if (!starter.text) return complain_printably(class->exercise.loader.error);
    char *error = grading_rehearse(&grading, &starter);
    if (error && !*interrupt) {
        complain_printably(error);
        char *cure = sandbox_cure(error);
        (void)fputs(cure ? cure : "Perhaps the limits are too low.\n", stderr);
        free(cure);
        complain("nothing is graded, because the starter could not be checked%s",
                 sandbox->limits.unconfined ? ""
                                            : " in the sandbox.\n--unconfined grades without it.");
    }
    bool rehearsed = !error;
    free(error);
    if (!rehearsed) return EXIT_USAGE;
    draw_bar(class);
    bool finished = grading_run(&grading);
    if (isatty(STDERR_FILENO)) (void)fputc('\n', stderr);
    return finished ? write_results(class) : EXIT_USAGE;
}

static int grade_class(Class *class) {
    const Invocation *invocation = class->invocation;
    uint64_t seed;
    if (!*class->folder || !make_folders(class->folder) || access(class->folder, W_OK | X_OK))
        return complain("cannot write in '%s': %s", class->folder, strerror(errno));
    if (!find_seed(class, &seed)) return EXIT_USAGE;
    SandboxLimits limits = {option_number(invocation, "time-limit", DEFAULT_SECONDS),
                            option_number(invocation, "memory-limit", DEFAULT_MEBIBYTES),
                            option_number(invocation, "process-limit", DEFAULT_PROCESSES),
                            option_given(invocation, "unconfined")};
    const volatile sig_atomic_t *interrupt = catch_interrupts();
    Sandbox sandbox;
    char *error = sandbox_open(&sandbox, &class->exercise, limits, seed);
    sandbox_hide(&sandbox, class->folder);
    for (ptrdiff_t i = 1; i < arrlen(invocation->operands); i++)
        sandbox_hide(&sandbox, invocation->operands[i]);
    int status = error ? complain_printably(error) : grade_in(class, &sandbox, interrupt);
    free(error);
    sandbox_close(&sandbox);
    return status;
}

static int grade(const Invocation *invocation) {
    const char *folder = option_text(invocation, "output");
    Class class = {invocation, .folder = folder ? folder : "grades",
                   .points = option_number(invocation, "points", 1)};
    bool is_ready =
        open_exercise(&class.exercise, invocation->operands[0]) && find_submissions(&class);
    int status = is_ready ? grade_class(&class) : EXIT_USAGE;
    for (ptrdiff_t i = 0; i < arrlen(class.submissions); i++)
        submission_free(&class.submissions[i]);
    arrfree(class.submissions);
    exercise_free(&class.exercise);
    return status;
}

const Command GRADE_COMMAND = {
    .name = "grade",
    .operands = "EXERCISE PATH...",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .summary = "check a class's submissions in a sandbox",
    .details = "A PATH is a submission, or a folder that has a file or a folder for each\n"
               "student. The results are DIR/grades.csv, DIR/results.json for Gradescope, and\n"
               "DIR/feedback. The exit status is 0 once all are graded, whatever their marks.\n",
    .example = "warpstep grade scan-any-size submissions -o grades",
    .options = {GRADE_OPTIONS},
    .main = grade,
};
