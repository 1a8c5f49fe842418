// Lists what a sandbox gets of an exercise's folder. The solution is never part of it.
#include "lessons/course/data.h"

static void hand_out(Exercise *exercise, const char *name) {
    const char *from = loader_keep(&exercise->loader, format_text("%s/%s", exercise->folder, name));
    arrput(exercise->handouts, ((Handout){from, name}));
}

const Handout *exercise_handouts(Exercise *exercise) {
    if (exercise->handouts) return exercise->handouts;
    const char *reference = reference_compile(exercise);
    if (!reference) return NULL;
    arrput(exercise->handouts, ((Handout){reference, COMPILED_REFERENCE}));
    hand_out(exercise, "checks.txt");
    if (exercise->driver) hand_out(exercise, "driver.cu");
    return exercise->handouts;
}
