// A lesson's text beside the stepper, which follows it.
#include "lessons/course/lesson_run.h"
#include "lessons/course/marking.h"
#include "tui/learn/screens.h"

#include <ctype.h>

enum {
    ROOMY_WIDTH = 80,
    ROOMY_HEIGHT = 24,
    NARROWEST_TEXT = 44,
    WIDEST_TEXT = 80,
    FEWEST_TEXT_ROWS = 10,
    FEWEST_STEPPER_ROWS = 21 // with fewer, it shows too little of the source
};

static Lesson *lesson_of(const Learn *learn) { return &learn->lessons[learn->chosen]; }
static const Slide *slide_of(const Learn *learn) {
    return &lesson_of(learn)->slides[learn->reading.slide];
}

// ---- The stepper

static void drop_stepper(Reading *reading) {
    if (reading->stepper) stepper_close(reading->stepper);
    free(reading->no_stepper);
    reading->stepper = NULL;
    reading->no_stepper = NULL;
}

static void open_stepper(Learn *learn, size_t program) {
    Reading *reading = &learn->reading;
    StepperOptions options = {.is_embedded = true};
    drop_stepper(reading);
    reading->program = program;
    if (!lesson_run_options(lesson_of(learn), program, &options.compile, &options.record)) {
        reading->no_stepper = format_text("%s", lesson_of(learn)->loader.error);
        return;
    }
    options.record.progress = learn->options.progress;
    options.compile.interrupt = learn->options.progress.interrupt;
    reading->stepper = stepper_open(&options, &reading->no_stepper);
}

static void follow_text(Learn *learn) {
    Reading *reading = &learn->reading;
    LessonStop stop = slide_of(learn)->stop;
    MachineOptions machine = lesson_of(learn)->programs[stop.program].options.machine;
    // The learner may have tried another schedule, and the text speaks of the lesson's.
    const Machine *ran = reading->stepper ? stepper_recording(reading->stepper)->original : NULL;
    if (!ran || reading->program != stop.program || ran->options.schedule != machine.schedule ||
        ran->options.warp_size != machine.warp_size || ran->options.seed != machine.seed)
        open_stepper(learn, stop.program);
    if (!reading->stepper) return;
    Position position, before = stepper_scene(reading->stepper)->position;
    Label reason;
    bool found =
        lesson_stop_position(stepper_recording(reading->stepper), stop, &position, &reason);
    if (!found) learn_notice(learn, "The lesson's stop is not in this run: %s.", reason.text);
    stepper_go(reading->stepper, found ? position : before);
}

static bool idle(Learn *learn) {
    if (!learn->has_work) return learn->reading.stepper && stepper_idle(learn->reading.stepper);
    follow_text(learn);
    learn->has_work = false;
    return true;
}

// ---- Turning pages

static void go_to_slide(Learn *learn, size_t slide) {
    Reading *reading = &learn->reading;
    bool goes_on = slide == reading->slide + 1;
    reading->slide = slide;
    reading->has_predicted = reading->is_typing && *reading->prediction;
    reading->is_typing = false;
    learn->has_work |= !goes_on || slide_of(learn)->moves;
    learn->seeks_news = true;
    learn_remember(learn, lesson_key(learn, learn->chosen, "slide"), (int64_t)slide);
}

static void enter(Learn *learn) {
    int64_t slide = progress_get(learn->progress, lesson_key(learn, learn->chosen, "slide"));
    learn->reading.slide = slide > 0 && slide < arrlen(lesson_of(learn)->slides) ? slide : 0;
    go_to_slide(learn, learn->reading.slide);
}

static void leave(Learn *learn) {
    drop_stepper(&learn->reading);
    learn->reading = (Reading){0};
}

static bool is_marked(const Slide *slide) { return slide->answer || slide->choices; }

static void start_typing(Reading *reading) {
    reading->is_typing = true;
    memset(reading->prediction, 0, sizeof reading->prediction);
}

static void go_on(Learn *learn) {
    Reading *reading = &learn->reading;
    if (pane_has_more(&learn->pane) && !reading->is_typing) {
        pane_input(&learn->pane, (Input){.key = INPUT_PAGE_DOWN});
    } else if (is_marked(slide_of(learn)) && !reading->is_typing) {
        start_typing(reading);
    } else if (reading->slide + 1 < arrlenu(lesson_of(learn)->slides)) {
        go_to_slide(learn, reading->slide + 1);
    } else {
        learn_remember(learn, lesson_key(learn, learn->chosen, "finished"), 1);
        learn_remember(learn, lesson_key(learn, learn->chosen, "slide"), 0);
        bool has_exercise = learn->options.entries[learn->chosen].exercise_folder;
        learn_show(learn, has_exercise ? &EXERCISE_SCREEN : &LIST_SCREEN);
    }
}

static void type(Learn *learn, int key) {
    Reading *reading = &learn->reading;
    size_t length = strlen(reading->prediction);
    int choices = (int)slide_of(learn)->choices;
    if (key == INPUT_ENTER)
        go_on(learn);
    else if (key == INPUT_ESCAPE)
        reading->is_typing = false;
    else if (key == INPUT_BACKSPACE)
        reading->prediction[length - (length > 0)] = '\0';
    else if (choices && key >= '1' && key < '1' + choices)
        reading->prediction[0] = (char)key;
    else if (!choices && key >= ' ' && key <= '~' && (length || key != ' ') &&
             length + 1 < sizeof reading->prediction)
        reading->prediction[length] = (char)key;
}

static InputResult explore(Reading *reading, Input key) {
    if ((key.key == 'q' || key.key == INPUT_TAB) && !stepper_is_prompting(reading->stepper))
        reading->shown = SHOW_BOTH;
    else
        stepper_input(reading->stepper, key);
    return INPUT_USED;
}

// A key that moves a stepper which is out of sight brings it up.
static InputResult forward(Reading *reading, Input key) {
    InputResult result = reading->stepper ? stepper_input(reading->stepper, key) : INPUT_IGNORED;
    if (result == INPUT_USED && reading->hides_stepper && key.key < 0x80)
        reading->shown = SHOW_STEPPER;
    return result;
}

static InputResult input(Learn *learn, Input key) {
    Reading *reading = &learn->reading;
    if (reading->stepper &&
        (reading->shown == SHOW_STEPPER || stepper_is_prompting(reading->stepper)))
        return explore(reading, key);
    if (pane_input(&learn->pane, key)) return INPUT_USED;
    if (!reading->is_typing && is_marked(slide_of(learn)) && key.key < 0x80 &&
        (isdigit(key.key) || key.key == '-' || key.key == '?'))
        start_typing(reading);
    // A learner may look at the stepper half way through a prediction, and come back to it.
    if (reading->is_typing && key.key != INPUT_TAB) {
        type(learn, key.key);
        return INPUT_USED;
    }
    switch (key.key) {
    case ' ':
    case INPUT_ENTER: go_on(learn); break;
    case INPUT_BACKSPACE: go_to_slide(learn, reading->slide - (reading->slide > 0)); break;
    case INPUT_HOME: go_to_slide(learn, 0); break;
    case INPUT_TAB: reading->shown = reading->stepper ? SHOW_STEPPER : reading->shown; break;
    case INPUT_BACK_TAB:
        reading->shown = reading->shown == SHOW_TEXT ? SHOW_BOTH : SHOW_TEXT;
        break;
    case 'x': learn_show(learn, &EXERCISE_SCREEN); break;
    case 'q': return INPUT_QUITS;
    default: return forward(reading, key);
    }
    return INPUT_USED;
}

// ---- Drawing

static bool is_right(const Slide *question, const char *prediction) {
    if (question->choices) return (unsigned)(*prediction - '0') == question->right_choice;
    return prediction_is_right(prediction, question->answer);
}

static void lay_out_mark(Layout *layout, const Slide *question, const char *prediction) {
    bool right = is_right(question, prediction);
    char *text = NULL;
    if (*prediction)
        append_text(&text, "%s: you %s %s. ", right ? "Right" : "Not quite",
                    question->choices ? "chose" : "said", prediction);
    if (question->choices && !right)
        append_text(&text, "The answer is %u.", question->right_choice);
    if (text) layout_text(layout, text, right ? LETTER_ADDED : *prediction ? LETTER_REMOVED : 0);
    arrfree(text);
}

// Returns the line at which the part that is new starts.
static int lay_out(const Learn *learn, Layout *layout) {
    const Reading *reading = &learn->reading;
    const Slide *slide = slide_of(learn);
    const Paragraph *paragraphs = lesson_of(learn)->paragraphs;
    layout_paragraphs(layout, paragraphs, slide->first, slide->fresh);
    int news = (int)arrlen(layout->lines) + (layout->lines != NULL);
    if (reading->slide && is_marked(slide - 1))
        lay_out_mark(layout, slide - 1, reading->has_predicted ? reading->prediction : "");
    layout_paragraphs(layout, paragraphs, slide->fresh, slide->end);
    if (!reading->slide) {
        char *where = format_text("This lesson's files are in %s", lesson_of(learn)->folder);
        layout_text(layout, where, 0);
        free(where);
    }
    return news;
}

static void draw_stepper(Learn *learn, Area area) {
    const Reading *reading = &learn->reading;
    if (learn->has_work && (!reading->stepper || reading->program != slide_of(learn)->stop.program))
        area_put(area, 1, 1, STYLE_FAINT, "Running the program...");
    else if (reading->stepper)
        stepper_draw(reading->stepper, area);
    else if (reading->no_stepper)
        area_wrap(area, 1, 1, STYLE_ERROR, reading->no_stepper);
}

// The width of the text if the stepper can stand beside it, or 0.
static int width_beside_stepper(const Learn *learn, Area area) {
    int width = SMALLER(area.width - ROOMY_WIDTH - 1, WIDEST_TEXT);
    if (width < NARROWEST_TEXT || learn->reading.shown != SHOW_BOTH) return 0;
    Layout layout = {.width = pane_text_width(width)};
    lay_out(learn, &layout);
    // The stepper gives up some of its columns to a figure.
    width += LARGER(layout.widest_figure - layout.width, 0);
    layout_free(&layout);
    return area.width - width > STEPPER_MIN_WIDTH ? width : 0;
}

// Side by side, or one above the other; on a small screen the text alone, and Tab for the stepper.
static void draw_both(Learn *learn, Area area) {
    Reading *reading = &learn->reading;
    int width = width_beside_stepper(learn, area);
    Layout layout = {.width = pane_text_width(width ? width : area.width)};
    int news = lay_out(learn, &layout), lines = (int)arrlen(layout.lines);
    int rows = SMALLER(lines, area.height - FEWEST_STEPPER_ROWS);
    reading->hides_stepper =
        !width && (reading->shown == SHOW_TEXT || area.width < STEPPER_MIN_WIDTH ||
                   rows < SMALLER(lines, FEWEST_TEXT_ROWS));
    if (width) {
        for (int y = 0; y < area.height; y++) area_put(area, width, y, STYLE_FAINT, "│");
        draw_stepper(learn, area_part(area, width + 1, 0, area.width - width - 1, area.height));
        area.width = width;
    } else if (!reading->hides_stepper) {
        draw_stepper(learn, area_take_bottom(&area, area.height - rows));
    }
    pane_draw(&learn->pane, area, &layout, learn->seeks_news ? news : -1);
    layout_free(&layout);
}

static Label keys_of(const Learn *learn) {
    const Reading *reading = &learn->reading;
    const Slide *slide = slide_of(learn);
    if (reading->shown == SHOW_STEPPER) return label_format("Tab or q: back to the text");
    if (reading->is_typing && slide->choices)
        return label_format("Your choice, 1 to %u: %s_    (then Enter)", slide->choices,
                            reading->prediction);
    if (reading->is_typing)
        return label_format("Your prediction: %s_%s", reading->prediction,
                            *reading->prediction ? "" : "    (Enter shows the answer)");
    const char *next = pane_has_more(&learn->pane) ? "more"
                       : slide->choices            ? "choose"
                       : slide->answer             ? "predict"
                       : slide->asks               ? "answer"
                                                   : "next";
    return label_format("Enter %-7s  Bksp back  %s  x exercise  q list", next,
                        reading->hides_stepper ? "Tab show the stepper"
                                               : "Tab stepper  Shift-Tab text");
}

static void draw(Learn *learn, Area area, Label *title, Label *keys) {
    const Lesson *lesson = lesson_of(learn);
    if (learn->reading.shown == SHOW_STEPPER)
        draw_stepper(learn, area);
    else
        draw_both(learn, area);
    const char *part = learn->options.entries[learn->chosen].part;
    if (!part) part = lesson->part;
    *title = label_format("%zu/%td  %s%s%s", learn->reading.slide + 1, arrlen(lesson->slides), part,
                          *part ? ": " : "", lesson->title);
    *keys = keys_of(learn);
}

const Screen LESSON_SCREEN = {enter, leave, draw, input, idle};
