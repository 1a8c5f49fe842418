// The commands that the table in keys.h names, for the files that share them.
#ifndef DEBUGGER_COMMANDS_H
#define DEBUGGER_COMMANDS_H

#include "debugger/keys.h"

// False, with a notice, if no cell of an array is chosen.
bool has_cell(Debugger *debugger);
// The line that the user has moved to, or else the one that has just run.
Place chosen_line(const Debugger *debugger);

// If a probe picked a thread there, the step that is shown is that thread's.
void go_to_stop(Debugger *debugger, Stop stop);

// breakpoints.c
void run_to_stop(Debugger *debugger, Direction direction);
void toggle_watch(Debugger *debugger, Direction direction);
void toggle_breakpoint(Debugger *debugger, Direction direction);
void ask_condition(Debugger *debugger, const char *condition);
void choose_watched_cell(Debugger *debugger, Watch watch);

// questions.c
void ask_expression(Debugger *debugger, const char *expression);
void ask_width(Debugger *debugger, const char *expression);
void pin_row(Debugger *debugger, Direction direction);
void hide_row(Debugger *debugger, Direction direction);
void change_light(Debugger *debugger, Direction direction);

#endif
