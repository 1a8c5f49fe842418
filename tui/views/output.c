// All that the program printed, and how it ended.
#include "tui/views/views.h"

int draw_output(Stepper *stepper, Area area) {
    const Recording *recording = stepper->debugger->recording;
    const SessionOutcome *outcome = recording->outcome;
    Page page = page_open(stepper, area);
    if (stepper->debugger->reload_error) {
        page_write(&page, STYLE_ERROR, "%s", stepper->debugger->reload_error);
        page_write(&page, STYLE_FAINT, "The last good run printed:");
    }
    if (outcome->output_size > 0)
        page_write(&page, STYLE_PLAIN, "%s", outcome->output);
    else
        page_write(&page, STYLE_FAINT, "(nothing was printed)");
    if (outcome->output_dropped)
        page_write(&page, STYLE_FAINT, "(and %" PRIu64 " more bytes)", outcome->output_dropped);
    char *ending = describe_ending(recording->original, outcome);
    if (ending)
        page_write(&page, STYLE_ERROR, "(%s)", ending);
    else if (outcome->end == SESSION_EXITED)
        page_write(&page, STYLE_FAINT, "(exit status %d)", outcome->status);
    free(ending);
    if (recording->out_of_history)
        page_write(&page, STYLE_WARNING,
                   "The program ran on after the recording was full: raise --max-history.");
    if (stepper->debugger->program->warnings[0])
        page_write(&page, STYLE_WARNING, "%s", stepper->debugger->program->warnings);
    return page_rows(&page);
}
