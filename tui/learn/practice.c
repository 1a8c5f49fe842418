// An exercise: its task, hints on request, and a verdict whenever the learner saves their file.
#include "sim/process.h"
#include "sim/resources.h"
#include "tui/learn/screens.h"

static void enter(Learn *learn) {
    Practice *practice = &learn->practice;
    const CourseEntry *entry = &learn->options.entries[learn->chosen];
    bool is_new;
    if (entry->exercise_folder && exercise_load(&practice->exercise, entry->exercise_folder) &&
        task_load(&practice->task, &practice->exercise))
        practice->path = work_file(&practice->exercise, &is_new);
    if (practice->path) {
        practice->saved = saved_file_now(practice->path);
        return;
    }
    char *error = format_text("%s", entry->exercise_folder ? practice->exercise.loader.error
                                                           : "This lesson has no exercise.");
    learn_show(learn, &LIST_SCREEN);
    learn_notice(learn, "%s", error);
    free(error);
}

static void leave(Learn *learn) {
    verdict_free(&learn->practice.verdict);
    task_free(&learn->practice.task);
    exercise_free(&learn->practice.exercise);
    learn->practice = (Practice){0};
}

static bool has_passed(const Practice *practice) {
    return practice->verdict.summary && !practice->verdict.reason;
}

static void check(Learn *learn) {
    Practice *practice = &learn->practice;
    Loader loader = {0};
    practice->saved = saved_file_now(practice->path);
    SourceText answer = {.path = practice->path, .text = loader_read(&loader, practice->path)};
    verdict_free(&practice->verdict);
    practice->shows_model = false;
    if (answer.text)
        judge_beside_model(&practice->verdict, &practice->exercise, &answer, &learn->options.judge);
    const char *error = answer.text ? practice->exercise.loader.error : loader.error;
    if (error) learn_notice(learn, "%s", error);
    if (has_passed(practice))
        learn_remember(learn, (ProgressKey){"exercises", practice->exercise.name, "passed"}, 1);
    loader_free(&loader);
    learn->seeks_news = true;
}

static bool idle(Learn *learn) {
    bool is_due = learn->has_work;
    if (is_due) check(learn);
    learn->has_work = !is_due && file_was_saved(&learn->practice.saved, learn->practice.path);
    return is_due || learn->has_work;
}

static void run(Learn *learn, const char *before, const char *word, const char *after) {
    char *command = NULL;
    append_text(&command, "%s", before);
    append_shell_word(&command, word);
    append_text(&command, "%s", after);
    if (learn->options.run_command) learn->options.run_command(learn->options.context, command);
    arrfree(command);
}

static void open_stepper(Learn *learn) {
    const char *command = learn->practice.verdict.command;
    char *self = command ? own_executable() : NULL;
    if (self) run(learn, "", self, command + strlen("warpstep"));
    free(self);
}

static void show_hint(Learn *learn) {
    Practice *practice = &learn->practice;
    if (practice->hints < arrlenu(practice->task.hint_starts))
        practice->hints++;
    else
        learn_notice(learn, "There are no more hints.");
    verdict_free(&practice->verdict);
    learn->seeks_news = true;
}

static void toggle_model(Learn *learn) {
    if (exercise_is_passed(learn, learn->chosen) || has_passed(&learn->practice))
        learn->practice.shows_model = !learn->practice.shows_model;
    else
        learn_notice(learn, "The model answer opens once yours has passed. h gives a hint.");
    learn->seeks_news = true;
}

// Returns the line at which it starts.
static int lay_out_model(Layout *layout, const Exercise *exercise) {
    int start = (int)arrlen(layout->lines) + 1;
    Loader loader = {0};
    const char *text = model_answer(exercise, &loader).text;
    layout_text(layout, "The model answer", LETTER_HEADING);
    layout_text(layout, text ? text : "This exercise came without one.", SPAN_CODE);
    loader_free(&loader);
    return start;
}

static InputResult input(Learn *learn, Input key) {
    if (key.key == ' ') key.key = INPUT_PAGE_DOWN;
    if (pane_input(&learn->pane, key)) return INPUT_USED;
    switch (key.key) {
    case INPUT_ENTER: learn->has_work = true; break;
    case 'e':
        run(learn, "${VISUAL:-${EDITOR:-$(command -v nano || echo vi)}} ", learn->practice.path,
            "");
        break;
    case 's': open_stepper(learn); break;
    case 'h': show_hint(learn); break;
    case 'm': toggle_model(learn); break;
    case INPUT_BACKSPACE: learn_open_chosen(learn); break;
    case 'n':
        if (learn->chosen + 1 == arrlenu(learn->options.entries)) return INPUT_QUITS;
        learn->chosen++;
        learn_open_chosen(learn);
        break;
    case 'q': return INPUT_QUITS;
    default: return INPUT_IGNORED;
    }
    return INPUT_USED;
}

static void draw(Learn *learn, Area area, Label *title, Label *keys) {
    const Practice *practice = &learn->practice;
    Layout layout = {.width = pane_text_width(area.width)};
    layout_task(&layout, &practice->task, practice->hints);
    char *text = NULL;
    append_text(&text, "Your file is checked whenever you save it:\n%s", practice->path);
    layout_text(&layout, text, SPAN_CODE);
    arrfree(text);
    int news = (int)arrlen(layout.lines) + 1;
    if (practice->verdict.summary) {
        Verdict shown = practice->verdict;
        shown.command = NULL; // there is a key for it
        char *rest = text = verdict_text(&shown, practice->exercise.name);
        layout_text(&layout, strsep(&rest, "\n"), shown.reason ? LETTER_REMOVED : LETTER_ADDED);
        layout_text(&layout, rest, 0);
        arrfree(text);
    }
    if (practice->shows_model) news = lay_out_model(&layout, &practice->exercise);
    pane_draw(&learn->pane, area, &layout, learn->seeks_news ? news : -1);
    layout_free(&layout);
    *title = label_format("Exercise %s%s", practice->exercise.name,
                          exercise_is_passed(learn, learn->chosen) ? "    passed" : "");
    *keys = label_format("Enter check  e edit  %sh hint  n next lesson  q list",
                         practice->verdict.command                  ? "s step into the fault  "
                         : exercise_is_passed(learn, learn->chosen) ? "m model answer  "
                                                                    : "");
    if (learn->has_work) *keys = label_format("Checking...");
}

const Screen EXERCISE_SCREEN = {enter, leave, draw, input, idle};
