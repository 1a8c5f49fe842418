// What has just happened, in words. These append, as append_text does.
#ifndef DEBUGGER_NARRATION_H
#define DEBUGGER_NARRATION_H

#include "debugger/activity.h"

// The step, the barrier, or the block's start or end. The scene must have a block.
void tell_of_moment(const Debugger *debugger, char **text);
// "[tile[3] = 6] ", or nothing if no cell or thread is chosen.
void tell_of_cursor(const Debugger *debugger, char **text);

// The scene must have a move.
void tell_of_step(const Debugger *debugger, char **text);
// One thread's part in the step. `activities` are from step_activities.
void tell_of_thread(const Debugger *debugger, unsigned thread, const Activity *activities,
                    char **text);

#endif
