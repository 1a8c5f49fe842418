// The stepper: the debugger's face in a terminal. It draws into any rectangle and is fed keys, so
// it can fill the terminal or stand beside a lesson.
#ifndef TUI_STEPPER_H
#define TUI_STEPPER_H

#include "sim/replay/scene.h"
#include "tui/terminal.h"

typedef struct Debugger Debugger;
typedef struct Stepper Stepper;

// It takes the debugger over. When it is embedded, `q` is not its key.
Stepper *stepper_create(Debugger *debugger, bool is_embedded);

// debugger_open and stepper_create in one.
typedef struct {
    CompileOptions compile;
    RecordOptions record;
    bool is_embedded;
} StepperOptions;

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

#endif
