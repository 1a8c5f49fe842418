// One call of an answer in the simulator. The inputs go straight into device memory and the outputs
// come straight out of it, so the answer's own process never holds either, nor what is expected.
#ifndef LESSONS_COURSE_TRIAL_H
#define LESSONS_COURSE_TRIAL_H

#include "lessons/course/data.h"
#include "lessons/course/uses.h"
#include "sim/finding.h"
#include "sim/runtime/session.h"

// A cell of one of the call's arrays.
typedef struct {
    size_t argument;
    int64_t index;
} CellPlace;

typedef struct {
    const Exercise *exercise;
    const Program *program;
    MachineOptions machine;
    const CaseData *data;
    const CellPlace *watched; // whose writer is wanted, or NULL
    double seconds;
    unsigned host_seconds;
    bool wants_estimate;
    bool withholds; // see host_watch.h
    const volatile sig_atomic_t *interrupt;
} TrialPlan;

// Who wrote the watched cell last.
typedef struct {
    char *description; // NULL if nobody did
    uint64_t launch;   // among the answer's, from 1; 0 for a copy or a fill
    Label cell;        // as that launch calls it
} Writer;

typedef struct {
    const char *file; // the module's; NULL if no line has any of the counter
    int line;
    uint64_t count;
} CostliestLine;

typedef struct {
    SessionEnd end;
    int status, signal;
    char *printed;
    char *refusal; // what a launched kernel needs that the simulator lacks, or NULL
    bool returned; // and the outputs were compared

    Findings findings;
    char *host_read; // where host code first read the device's data, or NULL
    bool has_withheld;
    Uses uses;
    Tally tally;
    CostliestLine costliest[COUNTER_COUNT];
    uint64_t reads[MAX_ARGUMENTS]; // cells that kernels read of each array
    int64_t block, span;           // 0 if they could not be measured

    Storage outputs[MAX_ARGUMENTS]; // of the arrays that are compared
    uint64_t wrong_count;
    CellPlace wrong; // the first
    Label found, expected;
    Writer writer;
    const char *spoiled_input; // the name of a const array that was changed or freed, or NULL

    char *difference; // whole lines on how the output is wrong, for append_text; or NULL

    // Of an assignment:
    char *mismatch;   // the same in one line; NULL if it is right
    Program *program; // its own, in which the findings have their places
} Trial;

void trial_run(Trial *trial, const TrialPlan *plan);
void trial_free(Trial *trial);

// The parts of that which an assignment's run shares. The machine is NULL if there is no room.
Machine *trial_begin(Trial *trial, const TrialPlan *plan);
// Frees the machine. Returns all that was captured, as an array for append_bytes.
char *trial_simulate(Trial *trial, const TrialPlan *plan, Machine *machine, SessionOptions options);

// NULL if there is none.
const Finding *trial_first_error(const Trial *trial);

#endif
