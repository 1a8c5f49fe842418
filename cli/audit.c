// warpstep audit: holds lessons and exercises to what real runs give.
#include "lessons/course/audit.h"
#include "cli/course.h"

#include <errno.h>

static const Option AUDIT_OPTIONS[] = {
    {"jobs", 'j', "N", "programs at a time (default: one for each processor)", 1, 1024},
    {.name = "export",
     .value = "DIR",
     .help = "instead, write a folder that runs the solutions on a GPU"},
    {0},
};

static void print_entry(void *context, const CourseEntry *entry, const char *problems,
                        const char *summary) {
    size_t *failures = context;
    *failures += problems != NULL;
    if (problems)
        printf("FAIL  %s\n%s", entry->name, problems);
    else
        printf("ok    %-24s %s\n", entry->name, summary);
    (void)fflush(stdout);
}

static CourseEntry *chosen_entries(const Invocation *invocation) {
    CourseEntry *entries = invocation->operands ? NULL : catalog_of_course();
    if (!invocation->operands && !entries) complain("there are no lessons to audit");
    for (ptrdiff_t i = 0; i < arrlen(invocation->operands); i++) {
        CourseEntry *more = entries_named(invocation->operands[i], "lesson");
        if (!more) {
            catalog_free(entries);
            return NULL;
        }
        for (ptrdiff_t j = 0; j < arrlen(more); j++) arrput(entries, more[j]);
        arrfree(more);
    }
    return entries;
}

static int audit(const Invocation *invocation) {
    CourseEntry *entries = chosen_entries(invocation);
    if (!entries) return EXIT_USAGE;
    size_t failures = 0;
    AuditOptions options = {option_number(invocation, "jobs", 0), catch_interrupts(),
                            option_text(invocation, "export"), print_entry, &failures};
    int status = EXIT_USAGE;
    if (options.export_folder &&
        (!*options.export_folder || !export_support(options.export_folder))) {
        complain("cannot write in '%s': %s", options.export_folder, strerror(errno));
    } else if (audit_entries(entries, &options)) {
        printf("%zu of %zu passed.\n", arrlenu(entries) - failures, arrlenu(entries));
        if (options.export_folder)
            printf("Copy %s to a machine with a GPU and run `make` in it.\n",
                   options.export_folder);
        status = failures ? EXIT_FINDINGS : 0;
    }
    catalog_free(entries);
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
               "its stated reason.\n",
    .example = "warpstep audit block-sums",
    .options = {AUDIT_OPTIONS},
    .main = audit,
};
