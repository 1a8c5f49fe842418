// Says on the terminal's last row what a long run is doing.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "sim/vm/launch.h"

typedef struct ProgressLine ProgressLine;

// NULL unless standard error is a terminal that can do it. Nothing shows in the first second.
ProgressLine *progress_line_start(void);
// This launch has the turn; with NULL, the host has.
void progress_line_note(ProgressLine *line, const Launch *launch);
// Leaves the terminal as it was.
void progress_line_stop(ProgressLine *line);

#endif
