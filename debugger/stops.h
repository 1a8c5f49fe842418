// Stops that depend on what one thread holds or where it stands. Each is found by a probe that
// looks at every move of a replay, so each spoils the scene until the next debugger_go.
#ifndef DEBUGGER_STOPS_H
#define DEBUGGER_STOPS_H

#include "debugger/debugger.h"

// Whatever is given must hold. Starts as {.thread = ANY_THREAD}.
typedef struct {
    Place line; // none if its number is 0; in any file if it names none
    unsigned thread;
    const char *condition; // on a line it is tested before the line runs, and otherwise after
    unsigned depth_limit;  // if not 0, the line is within fewer calls than this
    bool in_any_block;     // otherwise only in the block in view
} Goal;

// These return `best` unless they find a nearer stop. It may be STOP_NOTHING.
Stop seek_goal(Debugger *debugger, Position from, Direction direction, Goal goal, Stop best);
Stop seek_change(Debugger *debugger, Position from, Direction direction, LocalWatch watch,
                 Stop best);

// The first line that leaves a NaN in a variable or in memory, and the name of what holds it.
Stop seek_first_nan(Debugger *debugger, Label *holder);

#endif
