// The top row, which says where the cursor is, and the bottom row of keys.
#include "tui/views/views.h"

#include "sim/files.h"

typedef struct {
    Label text;
    int priority; // the lowest go first when there is no room
} Part;

static int parts_width(const Part *parts, size_t count) {
    int width = 0;
    for (size_t i = 0; i < count; i++)
        if (parts[i].text.text[0]) width += text_columns(parts[i].text.text) + 2;
    return width;
}

static void drop_parts(Part *parts, size_t count, int width) {
    while (parts_width(parts, count) > width) {
        Part *least = NULL;
        for (Part *part = parts; part < parts + count; part++)
            if (part->text.text[0] && (!least || part->priority < least->priority)) least = part;
        if (!least) return;
        least->text.text[0] = '\0';
    }
}

static size_t count_visits(const Scene *scene, size_t barrier, size_t first, size_t end) {
    size_t visits = 0;
    for (size_t i = first; i < end; i++)
        visits += scene->barriers[i].pc == scene->barriers[barrier].pc;
    return visits;
}

// Which time round its loop the block is.
static Label iteration_label(const Scene *scene) {
    size_t count = arrlenu(scene->barriers), now = scene_round_barrier(scene);
    if (now >= count || scene->position.at_start) return (Label){""};
    // An inner loop starts afresh after a barrier of the loop around it.
    size_t first = now, end = now + 1;
    while (first > 0 && scene->barriers[first - 1].counter == scene->barriers[now].counter) first--;
    while (end < count && scene->barriers[end].counter == scene->barriers[now].counter) end++;
    if (count_visits(scene, now, first, end) == 1) first = 0, end = count;
    size_t rounds = count_visits(scene, now, first, end);
    if (rounds == 1) return (Label){""};
    return label_format("iteration %zu/%zu", count_visits(scene, now, first, now + 1), rounds);
}

void draw_header(Stepper *stepper, Area area) {
    const Scene *scene = &stepper->scene;
    const LaunchConfig *config = &scene->recorded->config;
    const MachineOptions *machine = &scene->machine->options;
    const char *file = current_place(stepper).file;
    bool is_unusual = machine->schedule != SCHEDULE_LOCKSTEP || machine->warp_size != 32;
    Part parts[] = {
        {label_format("%s", file ? path_name(file) : ""), 3},
        {launch_label(config), 6},
        {label_format("launch %" PRIu64 "/%" PRIu64, scene->recorded->number + 1,
                      stepper->recording->outcome->launches),
         1},
        {label_format("block %s/%s", position_label(config->grid, scene->position.block).text,
                      extent_label(config->grid).text),
         8},
        {iteration_label(scene), 4},
        {scene_loop_variables(scene), 7},
        {label_format("%s, %u lanes", SCHEDULE_NAMES[machine->schedule], machine->warp_size),
         is_unusual ? 5 : 2},
        {label_format("%s", stepper->reload_error ? "OLD RUN (7)" : ""), 9},
    };
    if (text_columns(parts[1].text.text) > area.width / 2)
        parts[1].text =
            label_format("%.*s", (int)strcspn(config->kernel->name, "<"), config->kernel->name);
    drop_parts(parts, COUNT_OF(parts), area.width);
    area_repeat(area, 0, 0, STYLE_BAR, " ", area.width);
    int x = 1;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (i == COUNT_OF(parts) - 2) x = area.width + 1 - parts_width(&parts[i], 2);
        if (parts[i].text.text[0])
            x = area_put(area, x, 0, parts[i].priority > 6 ? STYLE_SELECTED : STYLE_BAR,
                         parts[i].text.text) +
                2;
    }
}

// In each part, the keys come before the last space.
static void draw_key_parts(Area area, Part *parts, size_t count) {
    drop_parts(parts, count, area.width + 1);
    int x = 1;
    for (size_t i = 0; i < count; i++) {
        const char *text = parts[i].text.text, *space = strrchr(text, ' ');
        if (!space) continue;
        x = area_print(area, x, 0, STYLE_ACCENT, "%.*s", (int)(space - text), text);
        x = area_put(area, x, 0, STYLE_PLAIN, space) + 2;
    }
}

void draw_keys(Stepper *stepper, Area area) {
    if (stepper->is_prompting) {
        int x = area_put(area, 1, 0, STYLE_ACCENT, "Go to: ");
        x = area_put(area, area_put(area, x, 0, STYLE_PLAIN, stepper->prompt), 0, STYLE_SELECTED,
                     "_");
        if (!stepper->prompt[0])
            area_put(area, x + 1, 0, STYLE_FAINT,
                     "a block's number, out[40], barrier=3, launch=2, finding");
    } else if (stepper->shows_help) {
        area_put(area, 1, 0, STYLE_PLAIN, "↑ and ↓ scroll. Any other key goes back.");
    } else if (stepper->is_playing) {
        Part parts[] = {{{"p pause"}, 3}, {{"+ faster"}, 2}, {{"- slower"}, 1}};
        draw_key_parts(area, parts, COUNT_OF(parts));
    } else {
        bool has_cell = stepper->cursor.kind == CURSOR_CELL;
        Part parts[] = {
            {{"s thread"}, 14},
            {{"n line"}, 15},
            {{"] barrier"}, 17},
            {{"c continue"}, 9},
            {{"S N [ C back"}, 12},
            {{"b block"}, 10},
            {{"l launch"}, 4},
            {{"arrows cell"}, 5},
            {{"w who"}, has_cell ? 13 : 6},
            {{"m watch"}, has_cell ? 11 : 1},
            {{"x breakpoint"}, 2},
            {{"p play"}, 3},
            {{"o schedule"}, 1},
            {{"z lanes"}, 0},
            {{"? help"}, 18},
            {label_format("%s", stepper->options.is_embedded ? "" : "q quit"), 16},
        };
        draw_key_parts(area, parts, COUNT_OF(parts));
    }
}
