// How to record one of a lesson's programs, and where its stops are in the recording.
#ifndef LESSONS_COURSE_LESSON_RUN_H
#define LESSONS_COURSE_LESSON_RUN_H

#include "lessons/course/lesson.h"
#include "sim/replay/position.h"

// They last as long as the lesson. False, with an error in its loader, on failure.
bool lesson_run_options(Lesson *lesson, size_t program, CompileOptions *compile,
                        RecordOptions *record);

// The stop as `step --at` takes it, in an array for append_text.
char *lesson_stop_place(LessonStop stop);

// False, with the reason, if the run has no such moment. It spoils any Scene.
bool lesson_stop_position(Recording *recording, LessonStop stop, Position *position, Label *reason);

#endif
