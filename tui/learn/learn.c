#include "tui/learn/screens.h"

enum { LOOK_FOR_SAVES_MS = 150, MIN_WIDTH = 30, MIN_HEIGHT = 8 };

void learn_notice(Learn *learn, const char *format, ...) {
    free(learn->notice);
    va_list arguments;
    va_start(arguments, format);
    learn->notice = format_text_list(format, arguments);
    va_end(arguments);
}

static void read_progress(Learn *learn) {
    char *error;
    json_decref(learn->progress);
    learn->progress = progress_read(&error);
    if (error) learn_notice(learn, "%s", error);
    free(error);
}

void learn_remember(Learn *learn, ProgressKey key, int64_t value) {
    if (progress_get(learn->progress, key) == value) return;
    char *error = progress_set(key, value);
    read_progress(learn);
    if (error) learn_notice(learn, "%s", error);
    free(error);
}

ProgressKey lesson_key(const Learn *learn, size_t entry, const char *key) {
    return (ProgressKey){"lessons", learn->options.entries[entry].name, key};
}

bool exercise_is_passed(const Learn *learn, size_t entry) {
    const char *name = learn->options.entries[entry].exercise_name;
    return name && progress_get(learn->progress, (ProgressKey){"exercises", name, "passed"});
}

void learn_show(Learn *learn, const Screen *screen) {
    if (learn->screen && learn->screen->leave) learn->screen->leave(learn);
    learn->screen = screen;
    learn->pane = (Pane){0};
    learn->has_work = learn->seeks_news = false;
    if (!screen) return;
    read_progress(learn); // `check` may have added to it meanwhile
    if (screen->enter) screen->enter(learn);
}

void learn_open_chosen(Learn *learn) {
    const char *error = learn->lessons[learn->chosen].loader.error;
    bool has_lesson = learn->options.entries[learn->chosen].has_lesson;
    learn_show(learn, !has_lesson ? &EXERCISE_SCREEN : error ? &LIST_SCREEN : &LESSON_SCREEN);
    if (has_lesson && error) learn_notice(learn, "%s", error);
}

static bool is_done(const Learn *learn, size_t entry) {
    if (learn->options.entries[entry].exercise_name) return exercise_is_passed(learn, entry);
    return progress_get(learn->progress, lesson_key(learn, entry, "finished"));
}

Learn *learn_open(const LearnOptions *options) {
    Learn *learn = allocate(1, sizeof *learn);
    size_t count = arrlenu(options->entries);
    learn->options = *options;
    learn->lessons = allocate(count, sizeof *learn->lessons);
    learn_show(learn, &LIST_SCREEN);
    // The cursor starts on the furthest lesson that was begun, or after it if that one is done.
    for (size_t i = 0; i < count; i++) {
        lesson_load(&learn->lessons[i], options->entries[i].folder);
        if (is_done(learn, i))
            learn->chosen = SMALLER(i + 1, count - 1);
        else if (progress_get(learn->progress, lesson_key(learn, i, "slide")))
            learn->chosen = i;
    }
    if (options->opened) {
        learn->chosen = options->opened - options->entries;
        learn_open_chosen(learn);
    }
    return learn;
}

void learn_close(Learn *learn) {
    learn_show(learn, NULL);
    for (size_t i = 0; i < arrlenu(learn->options.entries); i++) lesson_free(&learn->lessons[i]);
    free(learn->lessons);
    json_decref(learn->progress);
    free(learn->notice);
    free(learn);
}

static void draw_bar(Area row, Style style, const char *text) {
    area_repeat(row, 0, 0, style, " ", row.width);
    area_put_cut(row, 1, 0, style, text, row.width - 1);
}

void learn_draw(Learn *learn, Area area) {
    if (area.width < MIN_WIDTH || area.height < MIN_HEIGHT) {
        area_wrap(area, 0, 0, STYLE_PLAIN, "Too small. Try `warpstep learn --print`. q quits.");
        return;
    }
    Area top = area_take_top(&area, 1), bottom = area_take_bottom(&area, 1);
    if (learn->notice) {
        int rows =
            area_wrap(area_part(area, 0, 0, area.width, 0), 1, 0, STYLE_WARNING, learn->notice);
        area_wrap(area_take_bottom(&area, SMALLER(rows, area.height / 2)), 1, 0, STYLE_WARNING,
                  learn->notice);
    }
    Label title = {0}, keys = {0};
    learn->screen->draw(learn, area, &title, &keys);
    learn->seeks_news = false;
    draw_bar(top, STYLE_BAR, title.text);
    draw_bar(bottom, STYLE_BAR, keys.text);
}

bool learn_input(Learn *learn, Input input) {
    free(learn->notice);
    learn->notice = NULL;
    if (learn->screen->input(learn, input) != INPUT_QUITS) return true;
    if (learn->screen == &LIST_SCREEN) return false;
    learn_show(learn, &LIST_SCREEN);
    return true;
}

int learn_patience_ms(const Learn *learn) {
    if (learn->has_work) return 0;
    return learn->reading.stepper ? stepper_patience_ms(learn->reading.stepper) : LOOK_FOR_SAVES_MS;
}

bool learn_idle(Learn *learn) { return learn->screen->idle && learn->screen->idle(learn); }
