// warpstep learn: the course, in the terminal or as plain text.
#include "tui/learn/learn.h"
#include "cli/course.h"
#include "cli/findings.h"
#include "cli/screen.h"
#include "lessons/course/lesson.h"
#include "lessons/course/track.h"
#include "sim/process.h"

static const Option LEARN_OPTIONS[] = {
    {.name = "list", .help = "print the lessons and your progress"},
    {.name = "print", .help = "print the lesson's text, with its answers"},
    {0},
};

static int print_lesson(const CourseEntry *entry) {
    Lesson lesson;
    Layout layout = {.width = TEXT_WIDTH};
    int status = lesson_load(&lesson, entry->folder) ? 0 : complain_printably(lesson.loader.error);
    if (!status) layout_paragraphs(&layout, lesson.paragraphs, 0, arrlenu(lesson.paragraphs));
    print_layout(&layout);
    layout_free(&layout);
    lesson_free(&lesson);
    return status;
}

static int print_list(const CourseEntry *entries) {
    Learn *learn = learn_open(&(LearnOptions){.entries = entries});
    char *text = learn_list_text(learn);
    printf("%s", text);
    arrfree(text);
    learn_close(learn);
    return 0;
}

static void run_command(void *context, const char *command) {
    Display *display = context;
    if (!display->bar.terminal) return;
    terminal_close(display->bar.terminal);
    process_wait(process_start((const char *[]){"sh", "-c", command, NULL}, (Streams){0}));
    display->bar.terminal = terminal_open();
}

static void draw(void *learn, Area area) { learn_draw(learn, area); }
static bool input(void *learn, Input key) { return learn_input(learn, key); }
static int patience_ms(void *learn) { return learn_patience_ms(learn); }
static bool idle(void *learn) { return learn_idle(learn); }

static int interact(const Invocation *invocation, const CourseEntry *entries,
                    const CourseEntry *opened) {
    Display display = {.interrupt = catch_interrupts()};
    Learn *learn = learn_open(&(LearnOptions){
        .entries = entries,
        .opened = opened,
        .judge = {DEFAULT_SEED, ANSWER_SECONDS, display.interrupt, .print_finding = print_finding},
        .progress = {report_progress, &display.bar, display.interrupt},
        .run_command = run_command,
        .context = &display});
    bool was_shown =
        display_run(&display, invocation, &(Application){learn, draw, input, patience_ms, idle});
    learn_close(learn);
    return was_shown ? 0 : EXIT_USAGE;
}

static int learn(const Invocation *invocation) {
    const char *operand = invocation->operands ? invocation->operands[0] : NULL;
    Syllabus syllabus = syllabus_of(operand);
    const CourseEntry *opened = operand && arrlen(syllabus.entries) == 1 ? syllabus.entries : NULL;
    if (operand && !syllabus.entries && !syllabus.error) {
        syllabus_free(&syllabus);
        syllabus = syllabus_of(NULL);
        opened = catalog_find(syllabus.entries, operand);
        if (!opened) {
            complain_unknown(syllabus.entries, operand, "lesson");
            syllabus_free(&syllabus);
            return EXIT_USAGE;
        }
    }
    const CourseEntry *entries = syllabus.entries;
    if (!entries || syllabus.error) {
        complain_printably(syllabus.error
                               ? syllabus.error
                               : "no lessons were found; see WARPSTEP_LESSONS in the manual");
        syllabus_free(&syllabus);
        return EXIT_USAGE;
    }
    bool is_asked = option_given(invocation, "list") || option_given(invocation, "print");
    const char *obstacle = is_asked ? NULL : display_obstacle(invocation);
    int status;
    if (!is_asked && !obstacle) {
        status = interact(invocation, entries, opened);
    } else {
        canvas_set_locale();
        status = opened && !option_given(invocation, "list") ? print_lesson(opened)
                                                             : print_list(entries);
    }
    if (obstacle)
        complain("%s, so this is only the text. `warpstep show` prints a program's run", obstacle);
    syllabus_free(&syllabus);
    return status;
}

const Command LEARN_COMMAND = {
    .name = "learn",
    .operands = "[LESSON|TRACK]",
    .most_operands = 1,
    .summary = "go through the course, with the stepper beside the text",
    .details = "LESSON is a number, a name or a folder, and TRACK a name or a file. Your answers\n"
               "and your progress are kept in ~/warpstep-work, or in $WARPSTEP_WORK.\n",
    .example = "warpstep learn block-sums",
    .options = {LEARN_OPTIONS, SCREEN_OPTIONS},
    .main = learn,
};
