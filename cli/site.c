// warpstep site: lessons as static web pages.
#include "lessons/course/site.h"
#include "cli/course.h"
#include "tui/canvas.h"

#include <stdio.h>

static const Option SITE_OPTIONS[] = {
    {.name = "output", .letter = 'o', .value = "DIR", .help = "where to write (default: site)"},
    {"jobs", 'j', "N", "replays at a time (default: one for each processor)", 1, 1024},
    {0},
};

static int write_site(const Invocation *invocation, const CourseEntry *entries) {
    const char *folder =
        option_given(invocation, "output") ? option_text(invocation, "output") : "site";
    if (!*folder) return complain("--output needs the name of a folder");
    canvas_set_locale();
    char *problems =
        site_write(entries, folder, option_number(invocation, "jobs", 0), catch_interrupts());
    int status = problems ? complain_printably(problems) : 0;
    if (!problems) printf("Open %s/index.html, or put the folder on any web server.\n", folder);
    arrfree(problems);
    return status;
}

static int site(const Invocation *invocation) {
    const char *operand = invocation->operands ? invocation->operands[0] : NULL;
    Syllabus syllabus = syllabus_of(operand);
    if (operand && !syllabus.entries && !syllabus.error)
        syllabus.entries = entries_named(operand, "lesson");
    int status = EXIT_USAGE;
    if (syllabus.error)
        complain_printably(syllabus.error);
    else if (syllabus.entries)
        status = write_site(invocation, syllabus.entries);
    else if (!operand)
        complain("no lessons were found; see WARPSTEP_LESSONS in the manual");
    syllabus_free(&syllabus);
    return status;
}

const Command SITE_COMMAND = {
    .name = "site",
    .operands = "[LESSON|TRACK]",
    .most_operands = 1,
    .summary = "write lessons as web pages, with replays and predictions",
    .details = "LESSON is a name, or a folder of one or several; TRACK is a name or a file. With\n"
               "neither, the whole course is written. The pages need no server and no network.\n",
    .example = "warpstep site halo -o halo-pages",
    .options = {SITE_OPTIONS},
    .main = site,
};
