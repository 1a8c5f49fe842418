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

static Label following_label(const Debugger *debugger) {
    if (debugger->hold != THREAD_IS_FOLLOWED) return (Label){""};
    return label_format("following %s", light_label(debugger, LIGHT_THREAD).text);
}

void draw_header(Stepper *stepper, Area area) {
    const Scene *scene = &stepper->debugger->scene;
    const LaunchConfig *config = &scene->recorded->config;
    const MachineOptions *machine = &scene->machine->options;
    const char *file = current_place(stepper->debugger).file;
    bool is_unusual = machine->schedule != SCHEDULE_LOCKSTEP || machine->warp_size != 32;
    Part parts[] = {
        {label_format("%s", file ? path_name(file) : ""), 3},
        {launch_label(config), 6},
        {label_format("launch %" PRIu64 "/%" PRIu64, scene->recorded->number + 1,
                      stepper->debugger->recording->outcome->launches),
         1},
        {label_format("block %s/%s", position_label(config->grid, scene->position.block).text,
                      extent_label(config->grid).text),
         8},
        {following_label(stepper->debugger), 8},
        {iteration_label(scene), 4},
        {scene_loop_variables(scene), 7},
        {label_format("%s, %u lanes", SCHEDULE_NAMES[machine->schedule], machine->warp_size),
         is_unusual ? 5 : 2},
        {label_format("%s", stepper->debugger->reload_error ? "OLD RUN (7)" : ""), 9},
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

static void draw_hints(const Stepper *stepper, Area area) {
    enum { CELL_IS_CHOSEN = 10 }; // then the keys that act on it matter more than this
    Part *parts = NULL;
    for (const Key *key = KEY_TABLE; is_key_row(key); key++) {
        if (!key->hint || (key->action == ACTION_QUIT && stepper->is_embedded)) continue;
        Part part = {label_format("%s", key->hint), key->priority};
        if (stepper->debugger->cursor.kind == CURSOR_CELL &&
            (key->action == ACTION_WRITER || key->action == ACTION_WATCH))
            part.priority = CELL_IS_CHOSEN + (key->priority + 1) / 2;
        arrput(parts, part);
    }
    draw_key_parts(area, parts, arrlenu(parts));
    arrfree(parts);
}

void draw_keys(Stepper *stepper, Area area) {
    if (stepper_is_prompting(stepper)) {
        int x = area_print(area, 1, 0, STYLE_ACCENT, "%s: ", stepper->question->prompt);
        // Of a long line, the end stays in view.
        size_t length = strlen(stepper->prompt), room = (size_t)LARGER(area.width - x - 1, 1);
        x = area_put(area, x, 0, STYLE_PLAIN, stepper->prompt + length - SMALLER(length, room));
        x = area_put(area, x, 0, STYLE_SELECTED, "_");
        if (length == 0) area_put(area, x + 1, 0, STYLE_FAINT, stepper->question->example);
    } else if (stepper->shows_help) {
        area_put(area, 1, 0, STYLE_PLAIN, "↑ and ↓ scroll. Any other key goes back.");
    } else if (stepper->is_playing) {
        Part parts[] = {{{"p pause"}, 3}, {{"+ faster"}, 2}, {{"- slower"}, 1}};
        draw_key_parts(area, parts, COUNT_OF(parts));
    } else {
        draw_hints(stepper, area);
    }
}
