// The source around the line that has just run, and how many threads stand at each line.
#include "tui/views/views.h"

enum { GUTTER = 4 }; // columns for marks, beside the line's number

typedef struct {
    unsigned waiting, coming;
} Crowd;

static Crowd crowd_at(const Scene *scene, Place line) {
    Crowd crowd = {0};
    for (unsigned thread = 0; scene->block && thread < scene->block->thread_count; thread++) {
        const Block *block = scene_block_of(scene, thread);
        ThreadState state = thread_state(block, thread);
        if (state == THREAD_EXITED ||
            !on_same_line(scene_place(scene, thread_pc(block, thread)), line))
            continue;
        if (state == THREAD_READY || state == THREAD_MASKED)
            crowd.coming++;
        else
            crowd.waiting++;
    }
    return crowd;
}

static Label crowd_label(Crowd crowd) {
    if (crowd.waiting && crowd.coming)
        return label_format("◀ %u wait, %u next", crowd.waiting, crowd.coming);
    if (crowd.waiting)
        return label_format("◀ %u wait%s", crowd.waiting, crowd.waiting == 1 ? "s" : "");
    return crowd.coming ? label_format("◀ %u next", crowd.coming) : (Label){""};
}

static bool has_finding(const Stepper *stepper, Place line) {
    const Finding *findings = stepper->debugger->recording->findings.list;
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        for (ptrdiff_t j = 0; j < arrlen(findings[i].locations); j++) {
            const Location *location = &findings[i].locations[j];
            if (on_same_line((Place){.file = location->file, .line = location->line}, line))
                return true;
        }
    return false;
}

static void draw_line(Stepper *stepper, Area row, Place line, const char *text, int digits) {
    bool is_current = on_same_line(line, current_place(stepper->debugger));
    if (find_breakpoint(&stepper->debugger->triggers, line) >= 0)
        area_put(row, 0, 0, STYLE_ERROR, "●");
    if (find_conditional(stepper->debugger, line) >= 0) area_put(row, 0, 0, STYLE_ERROR, "○");
    int x =
        area_print(row, 1, 0, is_current ? STYLE_ACCENT : STYLE_FAINT, "%*d", digits, line.line);
    if (on_same_line(line, stepper->debugger->line_cursor)) {
        area_put(row, x + 1, 0, STYLE_PLAIN, "→");
        area_restyle(row, 1, 0, digits, STYLE_SELECTED);
    }
    if (has_finding(stepper, line)) area_put(row, x, 0, STYLE_ERROR, "!");
    if (is_current) area_put(row, x + 1, 0, STYLE_ACCENT, "▶");
    Label crowd = crowd_label(crowd_at(&stepper->debugger->scene, line));
    int end = area_put_cut(row, x + 3, 0, is_current ? STYLE_STRONG : STYLE_PLAIN, text,
                           row.width - x - 3);
    int crowd_x = row.width - 1 - text_columns(crowd.text);
    if (crowd_x > end) area_put(row, crowd_x, 0, STYLE_FAINT, crowd.text);
    add_hotspot(stepper, row, SPOT_LINE, (uint64_t)line.line);
}

// The top row goes to the chosen thread's calls, while it is in one.
static void draw_call_stack(const Debugger *debugger, Area *area) {
    if (!debugger->scene.block || area->height < 3) return;
    Viewpoint view = viewpoint_before_line(debugger, chosen_thread(debugger));
    char *stack = NULL;
    append_call_stack(&stack, view.block, view.thread, view.earlier_pc);
    if (!stack) return;
    Area row = area_take_top(area, 1);
    int x = area_put(row, 1, 0, STYLE_FAINT, "in ");
    area_put_cut(row, x, 0, STYLE_ACCENT, stack, row.width - x);
    arrfree(stack);
}

void draw_source(Stepper *stepper, Area area) {
    draw_call_stack(stepper->debugger, &area);
    stepper->source_area = area;
    Place line = stepper->debugger->line_cursor.file ? stepper->debugger->line_cursor
                                                     : current_place(stepper->debugger);
    if (!line.file) return;
    const Source *source = sources_get(&stepper->debugger->sources, line.file);
    if (!source->text) {
        area_print(area, 1, 0, STYLE_FAINT, "%s cannot be read", place_label(line).text);
        return;
    }
    // In a tall pane the kernel stays still for as long as the line is well inside it.
    int last = (int)arrlen(source->lines), first = line.line - (area.height - 1) / 2;
    Place kernel =
        machine_place(stepper->debugger->scene.machine, stepper->debugger->scene.kernel->declared);
    if (kernel.file && strcmp(kernel.file, line.file) == 0 && line.line >= kernel.line &&
        line.line < kernel.line + area.height - 2)
        first = kernel.line;
    first = LARGER(1, SMALLER(first, last - area.height + 1));
    int digits = (int)strlen(label_format("%d", last).text);
    Place centre = line;
    line.line = first;
    for (int y = 0; y < area.height && line.line <= last; y++, line.line++) {
        const char *text = source_text_at(source, line.line);
        draw_line(stepper, area_part(area, 0, y, area.width, 1), line, text, digits);
        // The line that matters may take a second row, which goes on from under the "…".
        Area rest = area_part(area, digits + GUTTER, y + 1, area.width, 1);
        if (line.line != centre.line || text_columns(text) <= rest.width) continue;
        area_put(rest, 0, 0, STYLE_FAINT, "…");
        area_put(area_part(rest, 1, 0, rest.width, 1), 1 - rest.width, 0, STYLE_STRONG, text);
        y++;
    }
}
