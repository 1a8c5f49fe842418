// The stepper: a program, its recording, a cursor, and the views of them. It draws into any
// rectangle and is fed keys, so it can fill a terminal or stand beside a lesson.
#ifndef TUI_STEPPER_H
#define TUI_STEPPER_H

#include "sim/replay/scene.h"
#include "tui/terminal.h"

// Whatever these point at must outlive the stepper.
typedef struct {
    CompileOptions compile;
    // Its program is the stepper's to fill in, and the output is always captured. Its progress
    // serves every long job.
    RecordOptions record;
    const char *hardware_trace; // a path, or NULL
    bool is_embedded;           // `q` is not the stepper's, and the row of keys leaves it out
} StepperOptions;

typedef struct Stepper Stepper;

// Compiles and records, and stands at the first launch. NULL if the program does not compile or
// launches nothing; then *error, which the caller frees, is one or more whole lines.
Stepper *stepper_open(const StepperOptions *options, char **error);
void stepper_close(Stepper *stepper);

// Smaller than this, it only says that it needs more room. It is at its best from 80 by 24.
enum { STEPPER_MIN_WIDTH = 40, STEPPER_MIN_HEIGHT = 12 };
void stepper_draw(Stepper *stepper, Area area);

typedef enum { INPUT_IGNORED, INPUT_USED, INPUT_QUITS } InputResult;
InputResult stepper_input(Stepper *stepper, Input input);
// While it reads a line of text it wants every key.
bool stepper_is_prompting(const Stepper *stepper);

// For autoplay, and for reloading on save: call stepper_idle whenever this long has passed
// without a key. It returns whether there is something new to draw.
int stepper_patience_ms(const Stepper *stepper);
bool stepper_idle(Stepper *stepper);

// Any key may replace the recording. After replaying anything from it, call stepper_go.
Recording *stepper_recording(Stepper *stepper);
const Scene *stepper_scene(const Stepper *stepper);
void stepper_go(Stepper *stepper, Position position);

// Goes to a place such as "launch=2,block=1,barrier=3", "kernel=scan,end", "finding" or
// "writer=out[16]": see docs/stepper.md. Returns NULL, or what is wrong with it, to be freed.
char *stepper_go_to(Stepper *stepper, const char *place);

// Records again with another schedule, seed or warp size, and keeps its place.
void stepper_rerun(Stepper *stepper, MachineOptions machine);

#endif
