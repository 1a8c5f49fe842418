// What is wrong with the run. The finding at the cursor comes first.
#include "tui/views/views.h"

static void write_finding(Stepper *stepper, Page *page, const Finding *finding) {
    char *headline = NULL;
    append_finding_headline(&headline, finding);
    add_hotspot(stepper, page_row(page), SPOT_FINDING,
                (uint64_t)(finding - stepper->debugger->recording->findings.list));
    page_write(page, finding->severity == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING, "%s",
               headline);
    arrfree(headline);
    for (ptrdiff_t i = 0; i < arrlen(finding->locations); i++) {
        const Location *location = &finding->locations[i];
        const Location *previous = i > 0 ? location - 1 : NULL;
        Place place = {.file = location->file, .line = location->line};
        if (!previous ||
            !on_same_line(place, (Place){.file = previous->file, .line = previous->line})) {
            const char *text = source_text_at(
                sources_get(&stepper->debugger->sources, location->file), location->line);
            int x =
                area_print(page->area, 2, page->y, STYLE_FAINT, "%s  ", place_label(place).text);
            area_put_cut(page->area, x, page->y++, STYLE_PLAIN, text + strspn(text, " \t"),
                         page->area.width - x);
        }
        if (location->label && location->label[0])
            page_write(page, STYLE_STRONG, "    %s", location->label);
    }
    if (finding->note) page_write(page, STYLE_PLAIN, "note: %s", finding->note);
    if (finding->count > 1 && finding->counted)
        page_write(page, STYLE_PLAIN, "note: %" PRIu64 " %s in all", finding->count,
                   finding->counted);
    if (finding->help) page_write(page, STYLE_GOOD, "help: %s", finding->help);
}

int draw_findings(Stepper *stepper, Area area) {
    Page page = page_open(stepper, area);
    const Finding *findings = stepper->debugger->recording->findings.list,
                  *current = current_finding(stepper->debugger);
    if (!findings)
        page_write(&page, STYLE_GOOD, "%s",
                   stepper->debugger->options.record.checks == CHECK_EVERYTHING
                       ? "The checks found nothing wrong with this run."
                       : "The checks are off (--no-checks).");
    if (current) write_finding(stepper, &page, current);
    for (ptrdiff_t i = 0; i < arrlen(findings); i++) {
        if (&findings[i] == current) continue;
        page.y += page_rows(&page) > 0;
        write_finding(stepper, &page, &findings[i]);
    }
    return page_rows(&page);
}
