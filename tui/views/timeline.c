// The launches, and within the present one the barriers of the block in view:
//     start ─●─ offset 1 ─●─●─ offset 2 ─◆─○─ end │ add_sums
#include "tui/views/views.h"

enum { NEARBY = 60 }; // no terminal has room for more than this on either side

typedef struct {
    Label text;
    Style style;
    int spot; // -1 if it cannot be clicked
    uint64_t number;
} Token;

typedef struct {
    Token *tokens;
    size_t present;
} Timeline;

static void add(Timeline *timeline, Style style, int spot, uint64_t number, Label text) {
    if (style == STYLE_ACCENT) timeline->present = arrlenu(timeline->tokens);
    arrput(timeline->tokens, ((Token){text, style, spot, number}));
}

static void add_faint(Timeline *timeline, const char *text) {
    add(timeline, STYLE_FAINT, -1, 0, label_format("%s", text));
}

static void add_present(Timeline *timeline) {
    add(timeline, STYLE_ACCENT, -1, 0, (Label){"▶"});
    add_faint(timeline, "─");
}

static void add_launches(Timeline *timeline, const Recording *recording, size_t first, size_t end,
                         bool are_later) {
    for (size_t i = first; i < end; i++) {
        const char *name = recording->launches[i].config.kernel->name;
        if (are_later) add_faint(timeline, " │ ");
        add(timeline, STYLE_FAINT, SPOT_LAUNCH, i,
            label_format("%.*s", (int)strcspn(name, "<"), name));
        if (!are_later) add_faint(timeline, " │ ");
    }
}

static void add_barriers(Timeline *timeline, const Scene *scene) {
    size_t count = arrlenu(scene->barriers), reached = scene->barriers_reached;
    bool is_between = !scene->at_barrier && !scene->at_end && !scene->position.at_start;
    size_t first = reached - SMALLER(reached, NEARBY), end = SMALLER(count, reached + NEARBY);
    bool is_in_last_round = scene_round_barrier(scene) < reached;
    for (size_t i = first; i < end; i++) {
        bool is_next = is_between && i == reached;
        if (is_next && is_in_last_round) add_present(timeline);
        const RecordedBarrier *barrier = &scene->barriers[i];
        const RecordedBarrier *previous = i > 0 ? barrier - 1 : NULL;
        if (barrier->counter && (!previous || previous->counter != barrier->counter ||
                                 previous->counter_bits != barrier->counter_bits)) {
            Value value = {barrier->counter->type, barrier->counter_bits, true};
            add(timeline, i <= reached ? STYLE_PLAIN : STYLE_FAINT, SPOT_BARRIER, i + 1,
                label_format(" %s %s ", barrier->counter->name, value_label(value).text));
            add_faint(timeline, "─");
        }
        if (is_next && !is_in_last_round) add_present(timeline);
        bool is_here = scene->at_barrier && i + 1 == reached;
        add(timeline,
            is_here       ? STYLE_ACCENT
            : i < reached ? STYLE_PLAIN
                          : STYLE_FAINT,
            SPOT_BARRIER, i + 1,
            label_format("%s", is_here       ? "◆"
                               : i < reached ? "●"
                                             : "○"));
        add_faint(timeline, "─");
    }
    if (is_between && reached == count) add_present(timeline);
}

static Timeline make_timeline(const Stepper *stepper) {
    const Scene *scene = &stepper->debugger->scene;
    size_t launch = scene->position.launch,
           launches = arrlenu(stepper->debugger->recording->launches);
    Timeline timeline = {0};
    add_launches(&timeline, stepper->debugger->recording, launch - SMALLER(launch, NEARBY), launch,
                 false);
    bool at_start = scene->position.at_start;
    add(&timeline, at_start ? STYLE_ACCENT : STYLE_PLAIN, SPOT_BARRIER, 0,
        label_format("%s", at_start ? "◆ start " : "start "));
    add_faint(&timeline, "─");
    add_barriers(&timeline, scene);
    add(&timeline, scene->at_end && !scene->at_barrier ? STYLE_ACCENT : STYLE_FAINT, SPOT_BARRIER,
        UINT64_MAX, label_format("%s", scene->at_end && !scene->at_barrier ? " end ◆" : " end"));
    add_launches(&timeline, stepper->debugger->recording, launch + 1,
                 SMALLER(launches, launch + NEARBY), true);
    return timeline;
}

void draw_timeline(Stepper *stepper, Area area) {
    Timeline timeline = make_timeline(stepper);
    area = area_part(area, 1, 0, area.width - 2, 1);
    int total = 0, present = 0;
    for (size_t i = 0; i < arrlenu(timeline.tokens); i++) {
        if (i == timeline.present) present = total;
        total += text_columns(timeline.tokens[i].text.text);
    }
    int shift = LARGER(0, SMALLER(present - area.width / 2, total - area.width)), x = -shift;
    for (size_t i = 0; i < arrlenu(timeline.tokens); i++) {
        const Token *token = &timeline.tokens[i];
        int end = area_put(area, x, 0, token->style, token->text.text);
        if (token->spot >= 0 && x >= 0)
            add_hotspot(stepper, area_part(area, x, 0, end - x, 1), token->spot, token->number);
        x = end;
    }
    if (shift > 0) area_put(area, 0, 0, STYLE_FAINT, "…");
    if (x > area.width) area_put(area, area.width - 1, 0, STYLE_FAINT, "…");
    arrfree(timeline.tokens);
}
