// What the host wrote to the device's memory, and when, newest first.
#include "tui/views/views.h"

enum { LISTED_WRITES = 200, LISTED_CELLS = 32 };

// The values are those that the kernel found when its turn began.
static void list_write(const Scene *scene, Page *page, const Turn *turn, const HostWrite *write) {
    const Machine *machine = scene->machine;
    if (write->object >= arrlenu(machine->memory.objects) || write->size == 0) return;
    Array array = array_at(machine, scene->launch, machine->memory.objects[write->object],
                           (int64_t)write->offset);
    if (!array_contains(&array, write->object, write->offset)) return;
    uint64_t first = array_cell_at(&array, write->offset),
             last_byte = write->offset + write->size - 1;
    uint64_t end = array_contains(&array, write->object, last_byte)
                       ? array_cell_at(&array, last_byte) + 1
                       : array_cell_count(&array);
    char *text = NULL;
    append_text(&text, "  line %-3d %s%s%s =", machine_place(machine, write->site).line,
                write->call ? write->call : "", write->call ? " " : "",
                array_range_name(&array, first, end).text);
    for (uint64_t i = first; i < SMALLER(end, first + LISTED_CELLS); i++)
        append_text(
            &text, " %s",
            short_value(scene, snapshot_value(&turn->memory, write->object, array_cell(&array, i)))
                .text);
    if (end - first > LISTED_CELLS) append_text(&text, " …");
    area_put_cut(page->area, 0, page->y++, STYLE_PLAIN, text, page->area.width);
    arrfree(text);
}

static void write_heading(const Recording *recording, Page *page, const Turn *turn) {
    const RecordedLaunch *launch = &recording->launches[turn->launch];
    if (turn->started == 0)
        page_write(page, STYLE_ACCENT, "Before launch %" PRIu64 " (%s):", launch->number + 1,
                   kernel_label(launch->config.kernel).text);
    else
        page_write(page, STYLE_ACCENT, "While %s ran, after its step %" PRIu64 ":",
                   kernel_label(launch->config.kernel).text, turn->started);
}

int draw_host(Stepper *stepper, Area area) {
    const Scene *scene = &stepper->debugger->scene;
    const Recording *recording = stepper->debugger->recording;
    Page page = page_open(stepper, area);
    size_t now = recorded_turn(recording, scene->position.launch, scene->position.moves);
    size_t so_far = recording->turns[now].host_writes;
    page_write(&page, STYLE_FAINT,
               "Now at step %" PRIu64 " of %" PRIu64
               ". %s so far and %zu to come; h and H go there.",
               scene->position.moves, scene->recorded->moves, amount(so_far, "host write").text,
               arrlast(recording->turns).host_writes - so_far);
    for (size_t i = now + 1; i-- > 0 && page_rows(&page) < LISTED_WRITES;) {
        const Turn *turn = &recording->turns[i];
        size_t first = i > 0 ? turn[-1].host_writes : 0;
        if (first < turn->host_writes) write_heading(recording, &page, turn);
        for (size_t j = first; j < turn->host_writes && page_rows(&page) < LISTED_WRITES; j++)
            list_write(scene, &page, turn, &recording->host_writes[j]);
    }
    return page_rows(&page);
}
