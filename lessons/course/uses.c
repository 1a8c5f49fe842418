#include "lessons/course/uses.h"

#include "sim/files.h"
#include "sim/vm/launch.h"

enum { USE_KERNEL, USE_SHARED, USE_CONSTANT, FIRST_INSTRUCTION };

#define VARIANT(name) (1U << WARPSTEP_##name)
#define ANY_VARIANT UINT32_MAX

static const struct {
    const char *word;
    Opcode opcode;
    uint32_t variants;
} USES[] = {
    [USE_KERNEL] = {.word = "__global__"},
    [USE_SHARED] = {.word = "__shared__"},
    [USE_CONSTANT] = {.word = "__constant__"},
    {"__syncthreads", OP_BARRIER, ANY_VARIANT},
    {"atomicAdd", OP_ATOMIC, VARIANT(ATOMIC_ADD) | VARIANT(ATOMIC_ADD_FLOAT)},
    {"atomicExch", OP_ATOMIC, VARIANT(ATOMIC_EXCHANGE)},
    {"atomicCAS", OP_ATOMIC, VARIANT(ATOMIC_COMPARE_EXCHANGE)},
    {"atomicMin", OP_ATOMIC,
     VARIANT(ATOMIC_MIN_SIGNED) | VARIANT(ATOMIC_MIN_UNSIGNED) | VARIANT(ATOMIC_MIN_FLOAT)},
    {"atomicMax", OP_ATOMIC,
     VARIANT(ATOMIC_MAX_SIGNED) | VARIANT(ATOMIC_MAX_UNSIGNED) | VARIANT(ATOMIC_MAX_FLOAT)},
    {"atomicInc", OP_ATOMIC, VARIANT(ATOMIC_INCREMENT)},
    {"atomicDec", OP_ATOMIC, VARIANT(ATOMIC_DECREMENT)},
    {"__shfl_sync", OP_COLLECTIVE, VARIANT(SHUFFLE_INDEX)},
    {"__shfl_up_sync", OP_COLLECTIVE, VARIANT(SHUFFLE_UP)},
    {"__shfl_down_sync", OP_COLLECTIVE, VARIANT(SHUFFLE_DOWN)},
    {"__shfl_xor_sync", OP_COLLECTIVE, VARIANT(SHUFFLE_XOR)},
    {"mma_sync", OP_MMA, ANY_VARIANT},
    {"__pipeline_memcpy_async", OP_COPY_ASYNC, ANY_VARIANT},
};

UseSet use_named(const char *word) {
    for (size_t i = 0; i < COUNT_OF(USES); i++)
        if (!strcmp(USES[i].word, word)) return 1U << i;
    return 0;
}

static bool is_teachers_file(const Exercise *exercise, const char *path) {
    const char *name = path_name(path);
    if (!exercise->build) return exercise->driver && !strcmp(name, "driver.cu");
    for (ptrdiff_t i = 0; i < arrlen(exercise->submitted); i++)
        if (!strcmp(path_name(exercise->submitted[i]), name)) return false;
    for (const Handout *each = exercise->handouts; each < END_OF(exercise->handouts); each++)
        if (!strcmp(path_name(each->name), name)) return true;
    return false;
}

static void note_use(UseWatch *watch, unsigned use, Site site) {
    if (!(watch->awaited >> use & 1)) return;
    while (arrlenu(watch->noted) <= site) arrput(watch->noted, 0);
    if (watch->noted[site] >> use & 1) return;
    watch->noted[site] |= 1U << use;
    const char *file = machine_place(watch->machine, site).file;
    if (!file || module_site_kind(watch->machine->module, site) == SITE_LIBRARYS) {
        watch->seen.by_libraries |= 1U << use;
    } else if (!is_teachers_file(watch->exercise, file)) {
        watch->seen.by_answer |= 1U << use;
    }
}

static void on_access(void *context, const Access *access) {
    const Object *object = access->object;
    Site site = access->actor.instruction->site;
    // A kernel counts once it uses memory, which the checker's own never does.
    note_use(context, USE_KERNEL, access->actor.warp->block->launch->config.kernel->declared);
    if (object->space == SPACE_SHARED) note_use(context, USE_SHARED, site);
    if (object->space == SPACE_CONSTANT && object->declaration && object->declaration->symbol &&
        object->declaration->name)
        note_use(context, USE_CONSTANT, site);
}

static void on_instruction(void *context, const Actor *actor) {
    const Instruction *instruction = actor->instruction;
    if (instruction->opcode < OP_ATOMIC) return;
    for (unsigned use = FIRST_INSTRUCTION; use < COUNT_OF(USES); use++)
        if (USES[use].opcode == instruction->opcode &&
            USES[use].variants >> instruction->variant % 32 & 1)
            note_use(context, use, instruction->site);
}

void uses_watch(UseWatch *watch, Machine *machine, const Exercise *exercise) {
    *watch = (UseWatch){.exercise = exercise, .machine = machine};
    for (ptrdiff_t i = 0; i < arrlen(exercise->forbidden); i++)
        watch->awaited |= use_named(exercise->forbidden[i]);
    for (ptrdiff_t i = 0; i < arrlen(exercise->required); i++)
        watch->awaited |= use_named(exercise->required[i]);
    if (watch->awaited)
        machine_observe(
            machine,
            (Observer){.context = watch,
                       .access = on_access,
                       .instruction = watch->awaited >> FIRST_INSTRUCTION ? on_instruction : NULL});
}

Uses uses_finish(UseWatch *watch) {
    arrfree(watch->noted);
    return watch->seen;
}
