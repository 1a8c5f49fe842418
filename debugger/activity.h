// What the threads did in the step that is being shown: one thread's line, or the block's.
#ifndef DEBUGGER_ACTIVITY_H
#define DEBUGGER_ACTIVITY_H

#include "debugger/debugger.h"

// Whether a move and a thread are part of the step.
bool step_includes(const Debugger *debugger, uint64_t move, unsigned thread);
bool step_has_touch(const Debugger *debugger, const Touch *touch);

typedef struct {
    bool ran;
    bool had_effect; // it used memory, set a variable, or met others
    bool tested;     // it came to a branch
    bool skipped;    // it had no effect, though others on the same line had
} Activity;

// By thread; the caller frees it.
Activity *step_activities(const Debugger *debugger);
bool step_assigned(const Debugger *debugger, unsigned thread, const Variable *variable);

// Whether the thread took part in the line that the block has just run.
bool thread_ran_line(const Scene *scene, unsigned thread);
// Whether it is in scope where the thread stands, or was on the line that the thread has just run.
bool variable_is_shown(const Scene *scene, unsigned thread, const Variable *variable);
// The variable that lives in this register, or NULL.
const Variable *variable_in_row(const Kernel *kernel, Row row, uint32_t pc);
// The nearest instruction before `pc`, on the same line, whose result is this register; or NULL.
const Instruction *producer_of(const Kernel *kernel, Row row, uint32_t pc);

// The array that a touch falls in, among the scene's; NULL if it has none, like a string.
const Array *touched_array(const Scene *scene, const Touch *touch);
Label touch_name(const Scene *scene, const Touch *touch);
Value touch_value(const Scene *scene, const Touch *touch, bool after);

// A row of the GPU's trace for this array, if the scene is at a moment that it recorded.
const struct trace_row *hardware_row(const Debugger *debugger, const Array *array);
// None if it was not recorded. *differs is false where the simulator has no value.
Value hardware_cell(const Debugger *debugger, const struct trace_row *row, const Array *array,
                    uint64_t index, bool *differs);

#endif
