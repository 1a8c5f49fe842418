// warpstep grade: judges a class's submissions, each in a sandbox.
#include "cli/course.h"
#include "cli/findings.h"
#include "lessons/course/grades.h"
#include "lessons/course/judge.h"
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
    {"points", 0, "N", "the score for a pass (default: 1, or what all parts are worth)", 1,
     1000000},
    {.name = "partial", .help = "give a share of the points for each case and each budget"},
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
    {"size-limit", 0, "MIB", "that each submission may unpack to (default: 64)", 1, 1 << 20},
    {.name = "unconfined", .help = "use no sandbox: submissions can do whatever you can"},
    {0},
};

typedef struct {
    const Invocation *invocation;
    Exercise exercise;
    Class class;
    const char *folder;
    unsigned points;
    size_t graded, passed;
} Grader;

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

static bool find_seed(Grader *grader, uint64_t *seed) {
    *seed = option_number(grader->invocation, "seed", 0);
    if (option_given(grader->invocation, "seed")) return true;
    Loader *loader = &grader->exercise.loader;
    const char *path = option_text(grader->invocation, "seed-file");
    if (!path) path = loader_keep(loader, format_text("%s/seed", grader->folder));
    if (access(path, F_OK) && !make_seed_file(path)) return !complain("cannot write %s", path);
    char *text = loader_read(loader, path);
    return (text && loader_number(loader, strsep(&text, " \n"), 0, UINT64_MAX, seed)) ||
           !complain_printably(loader->error);
}

static bool find_submissions(Grader *grader) {
    const Invocation *invocation = grader->invocation;
    uint64_t parts = option_number(invocation, "parts", 1),
             part = option_number(invocation, "part", 0);
    if (part >= parts) return !complain("--part must be less than --parts");
    Exercise *exercise = &grader->exercise;
    SourceText starter = exercise_starter(exercise);
    if (!starter.text || !exercise_handouts(exercise) || !exercise_read_models(exercise))
        return !complain_printably(exercise->loader.error);
    Class *class = &grader->class;
    *class = (Class){exercise,
                     .size_limit = option_number(invocation, "size-limit", DEFAULT_UPLOAD_MEBIBYTES)
                                   << 20};
    if (!class_read(class, invocation->operands + 1, arrlenu(invocation->operands) - 1))
        return !complain_printably(class->loader.error);
    if (!class->submissions)
        return !complain("there are no submissions in %s", invocation->operands[1]);
    class_find_identical(class, &starter);
    class_keep_part(class, part, parts);
    return true;
}

static void draw_bar(const Grader *grader) {
    if (!isatty(STDERR_FILENO)) return;
    size_t count = LARGER(arrlenu(grader->class.submissions), 1);
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < grader->graded * BAR_WIDTH / count ? '#' : '.';
    (void)fprintf(stderr, "\r[%s] %zu/%td, %zu passed", bar, grader->graded,
                  arrlen(grader->class.submissions), grader->passed);
}

static void note_graded(void *context, const Submission *submission) {
    Grader *grader = context;
    grader->graded++;
    grader->passed += !submission->verdict.reason;
    draw_bar(grader);
}

static void print_submission(const Grader *grader, const Submission *submission) {
    const Verdict *verdict = &submission->verdict;
    printf("%s  %s", verdict->reason ? "fail" : "pass", submission->name);
    if (verdict->reason) printf(": %s", verdict->reason);
    if (verdict->reason && verdict->earned)
        printf(", %g of %u points", score_of(verdict, grader->points), grader->points);
    printf("\n");
}

static int write_results(const Grader *grader) {
    const Class *class = &grader->class;
    size_t identical = 0;
    for (const Submission *each = class->submissions; each < END_OF(class->submissions); each++) {
        print_submission(grader, each);
        identical += each->same_as && strcmp(each->same_as, SAME_AS_STARTER) != 0;
    }
    for (ptrdiff_t i = 0; i < arrlen(class->skipped); i++)
        printf("skip  %s: not a submission\n", class->skipped[i]);
    if (!write_grades(grader->folder, grader->exercise.name, class->submissions, grader->points))
        return complain("cannot write in %s: %s", grader->folder, strerror(errno));
    if (identical)
        printf("%zu answers are identical to another: see the column same_as.\n", identical);
    printf("%zu of %zu passed. See %s/grades.csv and %s/feedback.\n", grader->passed,
           grader->graded, grader->folder, grader->folder);
    return 0;
}

static int grade_in(Grader *grader, const Sandbox *sandbox,
                    const volatile sig_atomic_t *interrupt) {
    Grading grading = {sandbox,
                       grader->class.submissions,
                       option_number(grader->invocation, "jobs", 0),
                       interrupt,
                       note_graded,
                       grader};
    SourceText starter = exercise_starter(&grader->exercise);
    if (!starter.text) return complain_printably(grader->exercise.loader.error);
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
    draw_bar(grader);
    bool finished = grading_run(&grading);
    if (isatty(STDERR_FILENO)) (void)fputc('\n', stderr);
    return finished ? write_results(grader) : EXIT_USAGE;
}

static int grade_class(Grader *grader) {
    const Invocation *invocation = grader->invocation;
    uint64_t seed;
    if (!*grader->folder || !make_folders(grader->folder) || access(grader->folder, W_OK | X_OK))
        return complain("cannot write in '%s': %s", grader->folder, strerror(errno));
    if (!find_seed(grader, &seed)) return EXIT_USAGE;
    SandboxLimits limits = {option_number(invocation, "time-limit", DEFAULT_SECONDS),
                            option_number(invocation, "memory-limit", DEFAULT_MEBIBYTES),
                            option_number(invocation, "process-limit", DEFAULT_PROCESSES),
                            option_given(invocation, "unconfined")};
    const volatile sig_atomic_t *interrupt = catch_interrupts();
    Sandbox sandbox;
    char *error = sandbox_open(&sandbox, &grader->exercise, limits, seed);
    char *orders = exercise_orders(&grader->exercise);
    sandbox.orders = orders;
    sandbox_hide(&sandbox, grader->folder);
    for (ptrdiff_t i = 1; i < arrlen(invocation->operands); i++)
        sandbox_hide(&sandbox, invocation->operands[i]);
    int status = error ? complain_printably(error) : grade_in(grader, &sandbox, interrupt);
    free(error);
    sandbox_close(&sandbox);
    arrfree(orders);
    return status;
}

static int grade(const Invocation *invocation) {
    const char *folder = option_text(invocation, "output");
    Grader grader = {invocation, .folder = folder ? folder : "grades"};
    int status = EXIT_USAGE;
    if (open_exercise(&grader.exercise, invocation->operands[0]) && find_submissions(&grader)) {
        grader.exercise.has_parts |= option_given(invocation, "partial");
        grader.points = option_number(invocation, "points", exercise_worth(&grader.exercise));
        status = grade_class(&grader);
    }
    class_free(&grader.class);
    exercise_free(&grader.exercise);
    return status;
}

const Command GRADE_COMMAND = {
    .name = "grade",
    .operands = "EXERCISE PATH...",
    .fewest_operands = 2,
    .most_operands = ANY_NUMBER,
    .summary = "check a class's submissions in a sandbox",
    .details = "A PATH is a class or one student: a folder, a zip or a file. Downloads from\n"
               "Canvas, Moodle and Gradescope are read as they come. The results are\n"
               "DIR/grades.csv, DIR/results.json for Gradescope, and DIR/feedback. The exit\n"
               "status is 0 once all are graded, whatever their marks.\n",
    .example = "warpstep grade scan-any-size submissions -o grades",
    .options = {GRADE_OPTIONS},
    .main = grade,
};
