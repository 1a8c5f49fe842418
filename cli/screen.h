// Runs something that draws and takes keys: in the terminal, or under --keys with no terminal.
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include "cli/command.h"
#include "tui/progress.h"

// --keys, --size
extern const Option SCREEN_OPTIONS[];

typedef struct {
    void *context;
    void (*draw)(void *context, Area area);
    bool (*input)(void *context, Input input); // false to quit
    // `idle` is called when this long has passed without a key, and says whether to draw again.
    // A script's next key waits only for a patience of 0.
    int (*patience_ms)(void *context);
    bool (*idle)(void *context);
} Application;

typedef struct {
    ProgressBar bar; // it has the terminal while one is open
    volatile sig_atomic_t *interrupt;
} Display;

// Why there can be no screen, or NULL.
const char *display_obstacle(const Invocation *invocation);
// Complains and returns false if it cannot start.
bool display_run(Display *display, const Invocation *invocation, const Application *application);
// Call it after a long job. Ctrl-C during one ends only the job.
void display_end_job(Display *display);

#endif
