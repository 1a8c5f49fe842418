// Shares the screen out among the panes.
#include "tui/views/views.h"

// From this size on, the threads are always in view, and another view stands beside the source.
enum { ROOMY_WIDTH = 140, ROOMY_HEIGHT = 40 };

static const struct {
    int (*draw)(Stepper *stepper, Area area);
    const char *tab;
} VIEW_TABLE[VIEW_COUNT] = {
#define X(name, draw, tab) {draw, tab},
    VIEWS(X)
#undef X
};

static void draw_rule(Area area) { area_repeat(area, 0, 0, STYLE_FAINT, "─", area.width); }

// The last tab is there only for a kernel that has matrices, and may take the room of two names.
static void draw_tabs(Stepper *stepper, Area area, View first, View shown) {
    enum { NAMES_WIDTH = 78, LAST_NAME_WIDTH = 11 };
    draw_rule(area);
    bool has_last = shown == VIEW_MATRICES || scene_has_matrix(&stepper->debugger->scene);
    bool is_tight = has_last && area.width < NAMES_WIDTH + LAST_NAME_WIDTH;
    int x = 0;
    for (View view = first; view < (has_last ? VIEW_COUNT : VIEW_MATRICES); view++) {
        bool alerts = view == VIEW_FINDINGS && stepper->debugger->recording->findings.list;
        bool gives_way = is_tight && (view == VIEW_ATOMICS || view == VIEW_HOST);
        bool is_named = view == shown || (area.width >= NAMES_WIDTH && !gives_way);
        int start = x = area_put(area, x, 0, STYLE_PLAIN, " ");
        Style style = view == shown ? STYLE_SELECTED : alerts ? STYLE_ERROR : STYLE_FAINT;
        x = area_print(area, x, 0, style, "%s%d%s%s%s%s", view == shown ? "[" : "", view + 1,
                       is_named ? " " : "", is_named ? VIEW_TABLE[view].tab : "", alerts ? "!" : "",
                       view == shown ? "]" : "");
        add_hotspot(stepper, area_part(area, start, 0, x - start, 1), SPOT_VIEW, view);
    }
    area_put(area, x, 0, STYLE_PLAIN, " ");
}

static void clear(Area area) {
    for (int y = 0; y < area.height; y++) area_repeat(area, 0, y, STYLE_PLAIN, " ", area.width);
}

// How long a view is, is known only once it has been drawn.
static void draw_scrolled(Stepper *stepper, Area area, int (*draw)(Stepper *stepper, Area area)) {
    size_t hotspots = arrlenu(stepper->hotspots);
    int rows = draw(stepper, area), most = LARGER(rows - area.height, 0);
    if (stepper->scroll > most) {
        stepper->scroll = most;
        arrsetlen(stepper->hotspots, hotspots);
        clear(area);
        draw(stepper, area);
    }
    if (stepper->scroll > 0) area_put(area, area.width - 8, 0, STYLE_ACCENT, " ↑ more ");
    if (stepper->scroll < most)
        area_put(area, area.width - 8, area.height - 1, STYLE_ACCENT, " ↓ more ");
}

static View most_useful_view(const Stepper *stepper) {
    const Scene *scene = &stepper->debugger->scene;
    if (current_finding(stepper->debugger)) return VIEW_FINDINGS;
    if (scene->exchanges && arrlast(scene->exchanges).move > scene->line_start) return VIEW_LANES;
    if (arrlen(scene->touches) > 0 && touch_is_atomic(&arrlast(scene->touches)))
        return VIEW_ATOMICS;
    return VIEW_BLOCKS;
}

static void draw_roomy(Stepper *stepper, Area area) {
    Area top = area_take_top(&area, area.height * 2 / 5);
    int half = top.width / 2;
    Area source = area_part(top, 0, 0, half - 1, top.height);
    Area side = area_part(top, half, 0, top.width, top.height);
    draw_rule(area_take_top(&source, 1));
    draw_source(stepper, source);
    for (int y = 0; y < top.height; y++) area_put(top, half - 1, y, STYLE_FAINT, "│");
    View view = stepper->view == VIEW_THREADS ? most_useful_view(stepper) : stepper->view;
    draw_tabs(stepper, area_take_top(&side, 1), VIEW_THREADS, view);
    draw_scrolled(stepper, side, VIEW_TABLE[view].draw);
    draw_rule(area_take_top(&area, 1));
    draw_threads(stepper, area);
}

static void draw_compact(Stepper *stepper, Area area) {
    draw_source(stepper, area_take_top(&area, LARGER(area.height * 2 / 7, 1)));
    draw_tabs(stepper, area_take_top(&area, 1), VIEW_THREADS, stepper->view);
    draw_scrolled(stepper, area, VIEW_TABLE[stepper->view].draw);
}

static void draw_hidden_rows(Area rule, int count) {
    Label text = label_format(" %d more row%s: ↑ ↓ ", count, count == 1 ? "" : "s");
    area_put(rule, rule.width - text_columns(text.text) - 2, 0, STYLE_FAINT, text.text);
}

void stepper_draw(Stepper *stepper, Area area) {
    arrfree(stepper->hotspots);
    follow_topic(stepper);
    if (area.width < STEPPER_MIN_WIDTH || area.height < STEPPER_MIN_HEIGHT) {
        area_wrap(
            area, 0, 0, STYLE_PLAIN,
            label_format("Too small: needs %dx%d. Enlarge it, or quit (q) and use warpstep show.",
                         STEPPER_MIN_WIDTH, STEPPER_MIN_HEIGHT)
                .text);
        return;
    }
    bool is_roomy = area.width >= ROOMY_WIDTH && area.height >= ROOMY_HEIGHT;
    draw_header(stepper, area_take_top(&area, 1));
    draw_keys(stepper, area_take_bottom(&area, 1));
    if (stepper->shows_help) {
        draw_scrolled(stepper, area, draw_help);
        return;
    }
    draw_timeline(stepper, area_take_top(&area, 1));
    draw_narration(stepper, area_take_bottom(&area, area.height > 28 && !is_roomy ? 3 : 2));
    Area rule = area_take_bottom(&area, area.height > 16);
    draw_rule(rule);
    stepper->hidden_rows = 0;
    if (is_roomy)
        draw_roomy(stepper, area);
    else
        draw_compact(stepper, area);
    if (stepper->hidden_rows > 0) draw_hidden_rows(rule, stepper->hidden_rows);
}
