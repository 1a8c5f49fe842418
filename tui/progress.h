// Shows how far a long job has got, once it has taken long enough to notice.
#ifndef TUI_PROGRESS_H
#define TUI_PROGRESS_H

#include "tui/terminal.h"

// Starts as {0}.
typedef struct {
    Terminal *terminal; // its last row is used; with none, standard error if that is a terminal
    double due;         // when to draw next, in seconds; 0 between jobs
    bool is_drawn;
} ProgressBar;

// A Progress.report, whose context is a ProgressBar.
void report_progress(void *bar, const char *activity, double fraction);
// Call it when the job is done.
void progress_bar_clear(ProgressBar *bar);

#endif
