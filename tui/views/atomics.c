// Atomics: the order in which threads got at a cell, and so who drew which ticket.
#include "tui/views/views.h"

enum { LISTED_THREADS = 128, LISTED_TICKETS = 64 };

static bool is_same_request(const Touch *a, const Touch *b) {
    return a->move == b->move && a->pc == b->pc;
}

static void write_latest(const Scene *scene, Page *page, const Touch *last) {
    const Touch *first = last;
    while (first > scene->touches && is_same_request(first - 1, last) &&
           last - first < MAX_LANES - 1)
        first--;
    bool is_one_cell = true;
    for (const Touch *touch = first; touch < last; touch++)
        is_one_cell &= touch->object == last->object && touch->offset == last->offset;
    page_write(page, STYLE_ACCENT, "Line %d: %s%s%s, one thread after another",
               scene_place(scene, last->pc).line, atomic_name(&scene->kernel->code[last->pc]),
               is_one_cell ? " on " : "", is_one_cell ? touch_name(scene, last).text : "");
    Bands *bands = allocate(1, sizeof *bands);
    memcpy(bands->names,
           (const char *[MAX_BAND_ROWS]){"thread", "found", "left", is_one_cell ? NULL : "in"},
           sizeof bands->names);
    for (const Touch *touch = first; touch <= last; touch++, bands->columns++) {
        unsigned column = bands->columns;
        bands->texts[0][column] = thread_label(scene, touch->thread);
        bands->texts[1][column] = short_value(scene, touch_value(scene, touch, false));
        bands->texts[2][column] = touch_writes(touch)
                                      ? short_value(scene, touch_value(scene, touch, true))
                                      : (Label){"·"};
        bands->styles[2][column] = STYLE_WRITTEN;
        bands->texts[3][column] = touch_name(scene, touch);
    }
    page_write_bands(page, bands);
    free(bands);
}

// The last touch of the same instruction by the first warp that ran the present line.
static const Touch *in_first_warp(const Scene *scene, const Touch *last) {
    for (const Touch *touch = last; touch > scene->touches && touch[-1].move > scene->line_start;
         touch--)
        if (touch[-1].pc == last->pc && touch[-1].move < last->move) last = touch - 1;
    return last;
}

// What each thread has found in one cell, oldest first.
static void write_tickets(const Scene *scene, Page *page, const Touch *last) {
    char *tickets[LISTED_THREADS] = {0};
    unsigned counts[LISTED_THREADS] = {0}, first = last->thread / LISTED_THREADS * LISTED_THREADS;
    for (const Touch *touch = scene->touches; touch <= last; touch++) {
        unsigned row = touch->thread - first;
        if (touch->kind != ACCESS_ATOMIC_UPDATE || touch->object != last->object ||
            touch->offset != last->offset || touch->block != last->block || row >= LISTED_THREADS ||
            counts[row]++ >= LISTED_TICKETS)
            continue;
        append_text(&tickets[row], " %s",
                    short_value(scene, touch_value(scene, touch, false)).text);
    }
    page_write(page, STYLE_ACCENT, "What each thread drew from %s:", touch_name(scene, last).text);
    for (unsigned row = 0; row < LISTED_THREADS; row++) {
        if (!tickets[row]) continue;
        int x = area_print(page->area, 0, page->y, STYLE_STRONG, "thread %-4s",
                           thread_label(scene, first + row).text);
        area_put_cut(page->area, x, page->y++, STYLE_PLAIN, tickets[row], page->area.width - x);
        arrfree(tickets[row]);
    }
}

int draw_atomics(Stepper *stepper, Area area) {
    const Scene *scene = &stepper->debugger->scene;
    Page page = page_open(stepper, area);
    for (ptrdiff_t i = arrlen(scene->touches) - 1; i >= 0; i--) {
        const Touch *touch = &scene->touches[i];
        if (!touch_is_atomic(touch) || touch->block != scene->position.block) continue;
        write_latest(scene, &page,
                     stepper->debugger->by_thread ? touch : in_first_warp(scene, touch));
        WarpstepAtomic kind = scene->kernel->code[touch->pc].variant;
        if (kind == WARPSTEP_ATOMIC_ADD || kind == WARPSTEP_ATOMIC_INCREMENT)
            write_tickets(scene, &page, touch);
        return page_rows(&page);
    }
    page_write(&page, STYLE_PLAIN, "No atomic has run lately. a goes to the next one.");
    return page_rows(&page);
}
