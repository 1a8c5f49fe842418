// warpstep audit: holds lessons and exercises to what real runs give.
#include "lessons/course/audit.h"
#include "cli/course.h"
#include "lessons/course/verdict.h"
#include "tui/canvas.h"

#include <errno.h>

static const Option AUDIT_OPTIONS[] = {
    {"jobs", 'j', "N", "programs at a time (default: one for each processor)", 1, 1024},
    {.name = "export",
     .value = "DIR",
     .help = "instead, write a folder that runs the solutions on a GPU"},
    {.name = "no-mutants", .help = "leave out the mutants, which take most of the time"},
    {0},
};

static void print_entry(void *context, const CourseEntry *entry, const char *problems,
                        const char *notes, const char *summary) {
    size_t *failures = context;
    // The folder of a lesson's exercise has no name of its own.
    bool is_unnamed = !strcmp(entry->name, "exercise") && entry->exercise_name;
    const char *name = is_unnamed ? entry->exercise_name : entry->name;
    *failures += problems != NULL;
    if (problems)
        printf("FAIL  %s\n%s", name, problems);
    else
        printf("ok    %-24s %s\n", name, summary);
    if (notes)
        printf("note  %s would fail for these, with 'format 2' in its checks.txt:\n%s", name,
               notes);
    (void)fflush(stdout);
}

// What the operands stand for. A track stands for itself alone, and a folder for its tracks too.
static bool choose(const Invocation *invocation, CourseEntry **entries, Track **tracks) {
    if (!invocation->operands) {
        *entries = catalog_of_course();
        *tracks = tracks_of_course();
        if (!*entries) complain("there are no lessons to audit");
        return *entries;
    }
    for (ptrdiff_t i = 0; i < arrlen(invocation->operands); i++) {
        const char *operand = invocation->operands[i];
        Track *listed = tracks_of(operand);
        CourseEntry *more = listed ? catalog_of(operand) : entries_named(operand, "lesson");
        if (!more && !listed) return false;
        for (ptrdiff_t j = 0; j < arrlen(more); j++) arrput(*entries, more[j]);
        for (ptrdiff_t j = 0; j < arrlen(listed); j++) arrput(*tracks, listed[j]);
        arrfree(more);
        arrfree(listed);
    }
    return true;
}

// Returns how many fail.
static size_t audit_tracks(const Track *tracks) {
    size_t failures = 0;
    for (const Track *track = tracks; track < END_OF(tracks); track++) {
        char *problems = audit_track(track, tracks), *printable = NULL;
        if (problems) append_printable(&printable, problems, arrlenu(problems));
        print_entry(&failures, &(CourseEntry){.name = (char *)track->name}, printable, NULL,
                    "a track, which teaches each term before it uses it");
        arrfree(printable);
        arrfree(problems);
    }
    return failures;
}

static int audit_chosen(const Invocation *invocation, const CourseEntry *entries,
                        const Track *tracks) {
    size_t failures = 0;
    AuditOptions options = {option_number(invocation, "jobs", 0),
                            catch_interrupts(),
                            option_text(invocation, "export"),
                            print_entry,
                            &failures,
                            option_given(invocation, "no-mutants")};
    char *obstacle = options.export_folder ? export_obstacle(options.export_folder) : NULL;
    if (obstacle) {
        complain("%s would be replaced; choose a new folder", obstacle);
        free(obstacle);
        return EXIT_USAGE;
    }
    if (options.export_folder &&
        (!*options.export_folder || !export_support(options.export_folder)))
        return complain("cannot write in '%s': %s", options.export_folder, strerror(errno));
    if (!audit_entries(entries, &options)) return EXIT_USAGE;
    size_t failed_tracks = options.export_folder ? 0 : audit_tracks(tracks);
    if (entries) printf("%zu of %zu passed.\n", arrlenu(entries) - failures, arrlenu(entries));
    if (failed_tracks) printf("%zu of %zu tracks failed.\n", failed_tracks, arrlenu(tracks));
    if (options.export_folder)
        printf("Copy %s to a machine with a GPU and run `make` in it.\n", options.export_folder);
    return failures || failed_tracks ? EXIT_FINDINGS : 0;
}

static int audit(const Invocation *invocation) {
    CourseEntry *entries = NULL;
    Track *tracks = NULL;
    canvas_set_locale(); // figures are measured in columns
    int status = choose(invocation, &entries, &tracks) ? audit_chosen(invocation, entries, tracks)
                                                       : EXIT_USAGE;
    catalog_free(entries);
    tracks_free(tracks);
    return status;
}

const Command AUDIT_COMMAND = {
    .name = "audit",
    .operands = "[LESSON...]",
    .most_operands = ANY_NUMBER,
    .summary = "check lessons and exercises against real runs",
    .details = "A LESSON is a name, or a folder: a lesson, an exercise, or several of them.\n"
               "With none, the whole course is audited. Every quoted value must match a run,\n"
               "every solution must pass, and every starter and wrong answer must fail for\n"
               "its stated reason. So must each mutant: the solution with one small mistake,\n"
               "such as a dropped barrier. A track, given as its file or with its folder, must\n"
               "teach each term of the glossary before it uses it.\n",
    .example = "warpstep audit block-sums",
    .options = {AUDIT_OPTIONS},
    .main = audit,
};
