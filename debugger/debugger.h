// The debugger: a program, its recording, a position in it, and what the user has chosen there.
// It knows no screen. The terminal (tui/) and the web page (web/) both draw what it says.
#ifndef DEBUGGER_DEBUGGER_H
#define DEBUGGER_DEBUGGER_H

#include "debugger/sources.h"
#include "sim/replay/scene.h"
#include "sim/replay/search.h"
#include "sim/replay/survey.h"

#include <inttypes.h>

// Whatever these point at must outlive the debugger.
typedef struct {
    CompileOptions compile;
    // Its program is the debugger's to fill in, and the output is always captured. Its progress
    // serves every long job.
    RecordOptions record;
    const char *hardware_trace; // a path, or NULL
} DebuggerOptions;

// The chosen cell or thread. It names its row, so that it stays put as rows come and go.
typedef struct {
    enum { CURSOR_NONE, CURSOR_THREAD, CURSOR_CELL } kind;
    const Variable *variable; // of a thread; NULL for its state
    uint64_t part;            // which cell of that variable
    Array array;
    uint64_t index; // the thread, or the array's cell
} Cursor;

// What a command has led the user to, so that a face can bring it into view.
typedef enum { TOPIC_NONE, TOPIC_CELL, TOPIC_EXCHANGE, TOPIC_ATOMIC, TOPIC_FINDINGS } Topic;

// Faces read these fields, and change the position only through the functions below.
typedef struct {
    DebuggerOptions options;
    Program *program;
    Recording *recording; // any command may replace it
    Source *sources;
    char *reload_error; // the last save did not compile or launch, so this is an older run
    struct trace hardware;
    bool has_hardware;
    bool output_changed; // from the run before

    Scene scene;
    Survey survey;
    bool by_thread;    // the last step was one thread's, so the views tell of that thread alone
    Stride stride;     // of the last step, which playing repeats
    Triggers triggers; // it owns the breakpoints' file names
    Cursor cursor;
    Place line_cursor; // no file unless the user has moved it

    char *notice; // the answer to the last command, in place of the narration; may be NULL
    Topic topic;  // likewise
} Debugger;

// Compiles and records, and stands at the first launch. NULL if the program does not compile or
// launches nothing; then *error, which the caller frees, is one or more whole lines.
Debugger *debugger_open(const DebuggerOptions *options, char **error);
void debugger_close(Debugger *debugger);
// Compiles and records again. If that fails, the old run stays.
void debugger_reload(Debugger *debugger);
// Records again with another schedule, seed or warp size, and keeps its place.
void debugger_rerun(Debugger *debugger, MachineOptions machine);

// Also needed after anything else has been replayed from the recording.
void debugger_go(Debugger *debugger, Position position);
// Goes to a place such as "launch=2,block=1,barrier=3", "kernel=scan,end", "finding" or
// "writer=out[16]": see docs/stepper.md. Returns NULL, or what is wrong with it, to be freed.
char *debugger_go_to(Debugger *debugger, const char *place);
// False if there is nowhere to go.
bool debugger_step(Debugger *debugger, Stride stride, Direction direction);
// These move to where a search ended, and say why it is there.
void go_to_writer(Debugger *debugger, Position from, const Array *array, uint64_t index);
void go_to_finding(Debugger *debugger, size_t index);

void choose_cell(Debugger *debugger, const Array *array, uint64_t index);
void clear_breakpoints(Debugger *debugger);
PRINTF_LIKE(2, 3) void set_notice(Debugger *debugger, const char *format, ...);
void clear_notice(Debugger *debugger);

// The finding that happened at the present position, or NULL.
const Finding *current_finding(const Debugger *debugger);
// "error[race]: ...", appended as by append_text.
void append_finding_headline(char **text, const Finding *finding);
// The line that has just run, or where the block stands.
Place current_place(const Debugger *debugger);

#endif
