// The list of lessons, with how far the learner has got in each.
#include "lessons/course/track.h"
#include "tui/learn/screens.h"

static Label reading_state(const Learn *learn, size_t entry) {
    const Lesson *lesson = &learn->lessons[entry];
    int64_t slide = progress_get(learn->progress, lesson_key(learn, entry, "slide"));
    if (!learn->options.entries[entry].has_lesson) return (Label){0};
    if (lesson->loader.error) return label_format("broken");
    if (progress_get(learn->progress, lesson_key(learn, entry, "finished")))
        return label_format("read");
    if (slide <= 0 || slide >= arrlen(lesson->slides)) return (Label){0};
    return label_format("%d%%", (int)(100 * slide / arrlen(lesson->slides)));
}

static void draw_entry(const Learn *learn, Area row, size_t index, bool has_cursor) {
    enum { NUMBER = 2, TITLE = 6, STATE_WIDTH = 7, EXERCISE_WIDTH = 26, WIDEST = 84 };
    const CourseEntry *entry = &learn->options.entries[index];
    const Lesson *lesson = &learn->lessons[index];
    int exercise = SMALLER(row.width, WIDEST) - SMALLER(EXERCISE_WIDTH, row.width / 3),
        state = exercise - STATE_WIDTH;
    bool passed = exercise_is_passed(learn, index);
    if (has_cursor) area_put(row, 0, 0, STYLE_ACCENT, ">");
    area_print(row, NUMBER, 0, STYLE_FAINT, "%.*s", (int)strspn(entry->name, "0123456789"),
               entry->name);
    area_put_cut(row, TITLE, 0, has_cursor ? STYLE_SELECTED : STYLE_PLAIN,
                 lesson->title ? lesson->title : entry->name, state - TITLE - 1);
    area_put(row, state, 0, STYLE_GOOD, reading_state(learn, index).text);
    if (entry->exercise_name)
        area_print(row, exercise, 0, passed ? STYLE_GOOD : STYLE_FAINT, "[%c] %s",
                   passed ? 'x' : ' ', entry->exercise_name);
}

static const char *part_of(const Learn *learn, size_t entry) {
    const char *part = learn->options.entries[entry].part;
    if (!part) part = learn->lessons[entry].part;
    return part ? part : "";
}

static bool starts_track(const Learn *learn, size_t entry) {
    const CourseEntry *entries = learn->options.entries;
    return entries[entry].track != (entry ? entries[entry - 1].track : NULL);
}

static bool starts_part(const Learn *learn, size_t entry) {
    return *part_of(learn, entry) &&
           (!entry || starts_track(learn, entry) ||
            strcmp(part_of(learn, entry), part_of(learn, entry - 1)) != 0);
}

// Counted from the first heading. A blank row parts the tracks.
static int row_of(const Learn *learn, size_t entry) {
    int row = (int)entry;
    for (size_t i = 0; i <= entry; i++)
        row += starts_part(learn, i) + (starts_track(learn, i) ? 2 - !i : 0);
    return row;
}

static void draw_track_title(Area area, int y, const Track *track) {
    int x = area_put(area, 0, y, STYLE_STRONG, track ? track->title : "Other lessons");
    if (track) area_put_cut(area, x + 2, y, STYLE_FAINT, track->about, area.width - x - 2);
}

static void draw_rows(const Learn *learn, Area area, int top, bool has_cursor) {
    for (size_t i = 0; i < arrlenu(learn->options.entries); i++) {
        int y = row_of(learn, i) - top;
        if (starts_track(learn, i))
            draw_track_title(area, y - 1 - starts_part(learn, i), learn->options.entries[i].track);
        if (starts_part(learn, i)) area_put(area, 1, y - 1, STYLE_ACCENT, part_of(learn, i));
        if (y >= 0 && y < area.height)
            draw_entry(learn, area_part(area, 0, y, area.width, 1), i,
                       has_cursor && i == learn->chosen);
    }
}

static int row_count(const Learn *learn) {
    return row_of(learn, arrlenu(learn->options.entries) - 1) + 1;
}

char *learn_list_text(const Learn *learn) {
    Canvas canvas = canvas_create(80, row_count(learn), false);
    draw_rows(learn, canvas_area(&canvas), 0, false);
    char *text = canvas_text(&canvas);
    canvas_free(&canvas);
    if (learn->notice) {
        append_printable(&text, learn->notice, strlen(learn->notice));
        append_text(&text, "\n");
    }
    return text;
}

static void draw(Learn *learn, Area area, Label *title, Label *keys) {
    size_t passed = 0, exercises = 0;
    for (size_t i = 0; i < arrlenu(learn->options.entries); i++) {
        passed += exercise_is_passed(learn, i);
        exercises += learn->options.entries[i].exercise_name != NULL;
    }
    *title = label_format("warpstep learn    %zu of %zu exercises passed", passed, exercises);
    *keys = label_format("Enter open   x exercise   Up Down choose   q quit");
    int top =
        SMALLER(row_of(learn, learn->chosen) - area.height / 2, row_count(learn) - area.height);
    draw_rows(learn, area, LARGER(top, 0), true);
}

static InputResult input(Learn *learn, Input key) {
    enum { PAGE = 10 };
    size_t last = arrlenu(learn->options.entries) - 1;
    switch (key.key) {
    case 'k':
    case INPUT_WHEEL_UP:
    case INPUT_UP: learn->chosen -= learn->chosen > 0; break;
    case 'j':
    case INPUT_WHEEL_DOWN:
    case INPUT_DOWN: learn->chosen += learn->chosen < last; break;
    case INPUT_PAGE_UP: learn->chosen -= SMALLER(learn->chosen, PAGE); break;
    case INPUT_PAGE_DOWN: learn->chosen = SMALLER(learn->chosen + PAGE, last); break;
    case INPUT_HOME: learn->chosen = 0; break;
    case INPUT_END: learn->chosen = last; break;
    case ' ':
    case INPUT_ENTER: learn_open_chosen(learn); break;
    case 'x': learn_show(learn, &EXERCISE_SCREEN); break;
    case 'q': return INPUT_QUITS;
    default: return INPUT_IGNORED;
    }
    return INPUT_USED;
}

const Screen LIST_SCREEN = {.draw = draw, .input = input};
