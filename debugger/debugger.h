// The debugger: a program, its recording, a position in it, and what the user has chosen there.
// It knows no screen. The terminal (tui/) and the web page (web/) both draw what it says.
#ifndef DEBUGGER_DEBUGGER_H
#define DEBUGGER_DEBUGGER_H

#include "debugger/expression.h"
#include "debugger/footprint.h"
#include "debugger/geometry.h"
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
    size_t expression;        // or which of the debugger's expressions, from 1
    Array array;
    uint64_t index; // the thread, or the array's cell
} Cursor;

enum { ANY_THREAD = MAX_BLOCK_THREADS };

// A breakpoint that stops only for a thread in which the condition holds. It owns both texts.
typedef struct {
    Place line;
    char *condition;
} Conditional;

// One cell of one thread's variable.
typedef struct {
    const Variable *variable;
    uint64_t part;
    size_t launch;
    uint64_t block;
    unsigned thread;
} LocalWatch;

// What the user has said about the variables or arrays of one name.
typedef struct {
    Label name;
    bool is_pinned, is_hidden;
    uint64_t width; // 0 leaves it to the kernel's indexing
} RowChoice;

// Whose reads and writes are lit.
typedef enum { LIGHT_NOTHING, LIGHT_THREAD, LIGHT_WARP, LIGHT_BLOCK, LIGHT_COUNT } Light;

// How firmly the debugger keeps to one thread.
typedef enum {
    THREAD_IS_FREE,      // it looks at whichever has just run
    THREAD_IS_SUGGESTED, // until the next move
    THREAD_IS_HELD,
    THREAD_IS_FOLLOWED, // and steps are that thread's
} Hold;

// What a command has led the user to, so that a face can bring it into view.
typedef enum {
    TOPIC_NONE,
    TOPIC_CELL,
    TOPIC_ROW,
    TOPIC_EXCHANGE,
    TOPIC_ATOMIC,
    TOPIC_FINDINGS
} Topic;

// Faces read these fields, and change the position only through the functions below.
typedef struct Debugger {
    DebuggerOptions options;
    Program *program;
    Recording *recording; // any command may replace it
    Source *sources;
    Definition *definitions;
    char *reload_error; // the last save did not compile or launch, so this is an older run
    struct trace hardware;
    bool has_hardware;
    bool output_changed; // from the run before

    Scene scene;
    Survey survey;
    Geometry geometry;
    Footprint footprint;
    bool by_thread; // the last step was one thread's, so the views tell of that thread alone
    Stride stride;  // of the last step, which playing repeats

    Triggers triggers;         // it owns the breakpoints' file names
    Conditional *conditionals; // these four are stb_ds arrays
    LocalWatch *local_watches;
    Label *expressions; // each has a row in the table
    RowChoice *choices;
    Light light;
    Hold hold;
    unsigned thread; // unless it is free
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
// A quicker debugger_go, for walking forwards through one block: see scene_advance.
void debugger_advance(Debugger *debugger, Position position);
// Captures the scene again, and keeps all that is chosen.
void debugger_refresh(Debugger *debugger);
// Goes to a place such as "launch=2,block=1,barrier=3", "kernel=scan,end", "finding" or
// "writer=out[16]": see docs/stepper.md. Returns NULL, or what is wrong with it, to be freed.
char *debugger_go_to(Debugger *debugger, const char *place);
// False if there is nowhere to go.
bool debugger_step(Debugger *debugger, Stride stride, Direction direction);
// These move to where a search ended, and say why it is there.
void go_to_writer(Debugger *debugger, Position from, const Array *array, uint64_t index);
void go_to_finding(Debugger *debugger, size_t index);
bool go_to_first_nan(Debugger *debugger);

// The thread that expressions and lights are about: the one chosen, or else the one that acts.
unsigned chosen_thread(const Debugger *debugger);
// The scene must have a block.
Viewpoint viewpoint_of(const Debugger *debugger, unsigned thread);
// The same as it was when the thread began that line, which may since have called or returned.
Viewpoint viewpoint_before_line(const Debugger *debugger, unsigned thread);
// Appends the chosen thread's value, as by append_text. Returns NULL, or what is wrong, to be
// freed.
char *debugger_print(const Debugger *debugger, const char *expression, char **value);
// NULL for LIGHT_NOTHING. It may capture the scene again.
const Footprint *debugger_footprint(Debugger *debugger, Light light);
// "thread (3,5)", "warp 1", "block 2"
Label light_label(const Debugger *debugger, Light light);
RowChoice row_choice(const Debugger *debugger, const char *name);
// Indices, or -1.
ptrdiff_t find_conditional(const Debugger *debugger, Place line);
ptrdiff_t find_local_watch(const Debugger *debugger, const Variable *variable, uint64_t part,
                           unsigned thread);

void choose_cursor(Debugger *debugger, Cursor cursor);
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
