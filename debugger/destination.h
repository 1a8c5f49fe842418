// A place as the user wrote it, taken apart. docs/stepper.md lists the words.
#ifndef DEBUGGER_DESTINATION_H
#define DEBUGGER_DESTINATION_H

#include "debugger/debugger.h"

// "5", "(1,2)" or "(1,2,0)".
typedef struct {
    unsigned count; // 0 if it was not given
    uint64_t at[3];
} Coordinates;

typedef struct {
    Label kernel, cell, file; // "" if they were not given
    Coordinates launch, block, thread;
    bool is_launch_of_run; // "launch 2/3", as the header counts, whatever the kernel
    bool wants_writer;
    enum { AT_HERE, AT_BARRIER, AT_ITERATION, AT_END, AT_DONE, AT_FINDING, AT_NAN } moment;
    uint64_t number; // of the barrier, iteration or finding
    uint64_t line;
    char *condition; // "k == 3 && offset == 2", or NULL; an stb_ds array that the caller frees
    MachineOptions machine;
} Destination;

// Returns NULL, or what is wrong with the text, to be freed.
char *read_destination(const Debugger *debugger, const char *text, Destination *to);

#endif
