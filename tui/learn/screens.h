// The three screens of `learn`, and what they share.
#ifndef TUI_LEARN_SCREENS_H
#define TUI_LEARN_SCREENS_H

#include "lessons/course/layout.h"
#include "lessons/course/lesson.h"
#include "lessons/course/progress.h"
#include "tui/learn/learn.h"

typedef struct {
    void (*enter)(Learn *learn);
    void (*leave)(Learn *learn);
    // Draws all but the title and the keys, which it gives.
    void (*draw)(Learn *learn, Area area, Label *title, Label *keys);
    InputResult (*input)(Learn *learn, Input input); // INPUT_QUITS goes back to the list
    bool (*idle)(Learn *learn);                      // this, `enter` and `leave` may be NULL
} Screen;

extern const Screen LIST_SCREEN, LESSON_SCREEN, EXERCISE_SCREEN;

// Text that scrolls.
typedef struct {
    int top, height, lines;
    Area area;
} Pane;

// Shows as much from line `wanted_top` on as it can, unless that is negative.
void pane_draw(Pane *pane, Area area, const Layout *layout, int wanted_top);
bool pane_input(Pane *pane, Input input);
bool pane_has_more(const Pane *pane);
// The width to set text in.
int pane_text_width(int width);

typedef struct {
    size_t slide;
    bool is_typing, has_predicted;
    char prediction[64];
    enum { SHOW_BOTH, SHOW_TEXT, SHOW_STEPPER } shown;
    bool hides_stepper; // as last drawn, the text had the whole screen
    Stepper *stepper;
    size_t program;   // that the stepper has
    char *no_stepper; // why there is none, or NULL
} Reading;

typedef struct {
    Exercise exercise;
    Task task;
    const char *path; // of the learner's answer; NULL if the exercise did not load
    SavedFile saved;
    size_t hints;
    bool shows_model;
    Verdict verdict;
} Practice;

struct Learn {
    LearnOptions options;
    Lesson *lessons; // by entry; each has an error unless it loaded
    json_t *progress;
    char *notice; // a problem, shown until the next key

    const Screen *screen;
    size_t chosen;   // entry
    bool has_work;   // for `idle`, once the screen has been drawn
    bool seeks_news; // the pane should scroll to what has just appeared
    Pane pane;
    Reading reading;
    Practice practice;
};

void learn_show(Learn *learn, const Screen *screen);
// Opens the chosen entry where the learner left it.
void learn_open_chosen(Learn *learn);
PRINTF_LIKE(2, 3) void learn_notice(Learn *learn, const char *format, ...);
void learn_remember(Learn *learn, ProgressKey key, int64_t value);

ProgressKey lesson_key(const Learn *learn, size_t entry, const char *key);
bool exercise_is_passed(const Learn *learn, size_t entry);

#endif
