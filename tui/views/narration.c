// The sentence under the view.
#include "debugger/narration.h"
#include "tui/views/views.h"

static void add_first_advice(const Debugger *debugger, char **text) {
    const Scene *scene = &debugger->scene;
    if (!scene->position.at_start || scene->position.launch > 0 || scene->position.moves > 0)
        return;
    size_t findings = arrlenu(debugger->recording->findings.list);
    if (findings)
        append_text(text, " The run has %s: press c to go there, or 8 to read.",
                    amount(findings, "finding").text);
    else
        append_text(text, " Press n to run a line%s.",
                    scene->barriers ? ", or ] to run to the barrier" : "");
}

void draw_narration(Stepper *stepper, Area area) {
    const Debugger *debugger = stepper->debugger;
    area = area_part(area, 1, 0, area.width - 2, area.height);
    const Finding *finding = current_finding(debugger);
    char *text = NULL;
    Style style = STYLE_PLAIN;
    if (debugger->notice) {
        append_text(&text, "%s", debugger->notice);
        style = STYLE_STRONG;
    } else if (finding) {
        append_finding_headline(&text, finding);
        append_text(&text, ". Key 8 explains.");
        style = finding->severity == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING;
    } else if (debugger->scene.block) {
        tell_of_cursor(debugger, &text);
        tell_of_moment(debugger, &text);
        add_first_advice(debugger, &text);
    }
    if (text && area_wrap(area, 0, 0, style, text) > area.height)
        area_put(area, area.width - 1, area.height - 1, style, "…");
    arrfree(text);
}
