// What nvcc or hipcc would refuse to compile. clang and our headers accept more than either, so
// that old programs and half-ported ones still run.
#include "sim/check/portability/portability.h"
#include "sim/check/portability/suspects.h"

#include <inttypes.h>

enum { CONSTANT_MEMORY_BYTES = 64 << 10, LONGEST_SOURCE = 1 << 20 };
enum { NVIDIA = 1, AMD = 2 };

// The message follows the suspect's name.
static const struct {
    unsigned vendors;
    const char *message, *help;
} RULES[SUSPECT_KIND_COUNT] = {
    [SUSPECT_MASKLESS] = {NVIDIA, "has no mask, which nvcc refuses for every GPU since Volta",
                          "add _sync to its name, and pass the lanes that take part first: "
                          "0xffffffff for the whole warp"},
    [SUSPECT_SHORT_MASK] = {AMD, "is given a mask of 32 bits, which hipcc refuses",
                            "make the mask an unsigned long long: ~0ull for the whole warp"},
    [SUSPECT_SYNCWARP] = {AMD, "does not exist before ROCm 7",
                          "use __syncthreads(), or exchange the values with shuffles"},
    [SUSPECT_ASSEMBLY] = {AMD, "holds PTX, which only NVIDIA's GPUs run",
                          "write it in C++ or with an intrinsic, or keep it under #ifndef __HIP__"},
    [SUSPECT_CUDA_NAME] = {AMD, "is CUDA's name, which hipcc does not know",
                           "write hip in place of cuda; hipify-perl does that for a whole file"},
    [SUSPECT_WARP_SIZED_ARRAY] = {NVIDIA | AMD,
                                  "takes its length from warpSize, which is no constant to nvcc or "
                                  "to ROCm 7",
                                  "size it with a constant of your own that suits 32 lanes and 64, "
                                  "and keep warpSize for loops and indices"},
    [SUSPECT_CONSTANT_WARP] =
        {NVIDIA | AMD, "is used as a constant, which it is not to nvcc or to ROCm 7",
         "use a constant of your own here, or make this an ordinary variable"},
    [SUSPECT_HOST_TABLE] = {NVIDIA, "is the host's array, so nvcc refuses to index it in a kernel",
                            "declare it __constant__ or __device__, or move it into the kernel"},
};

typedef struct {
    const char *key; // its path, which the module owns
    Suspect *suspects;
} File;

struct Refusals {
    Reporter *reporter;
    File *files;          // stb_ds array
    const char **kernels; // stb_ds array: the symbols of those that have been looked at
    unsigned vendor;
    struct {
        Site key;
        bool value;
    } *host_sites; // a set: lines of host code that are known to have run
};

static const File *file_at(Refusals *refusals, const char *path) {
    for (const File *file = refusals->files; file != END_OF(refusals->files); file++)
        if (!strcmp(file->key, path)) return file;
    size_t size = 0;
    char *source = read_file(path, &size);
    File file = {path, source && size <= LONGEST_SOURCE ? find_suspects(source) : NULL};
    free(source);
    arrput(refusals->files, file);
    return &arrlast(refusals->files);
}

// One warning for each rule: the first place shows what to look for.
static Finding *warn(Refusals *refusals, const File *file, const Suspect *suspect) {
    Cause cause = {FINDING_PORTABILITY, .detail = suspect->kind, .other_site = 1};
    Finding *finding = RULES[suspect->kind].vendors & refusals->vendor
                           ? findings_add(refusals->reporter->findings, cause, SEVERITY_WARNING, 0)
                           : NULL;
    if (!finding) return NULL;
    finding->count = 1;
    finding->message = format_text("%s %s", suspect->name.text, RULES[suspect->kind].message);
    finding_locate(finding, (Place){file->key, suspect->line, suspect->column, NULL},
                   "this runs only in the simulator");
    finding->help = format_text("%s", RULES[suspect->kind].help);
    return finding;
}

static bool is_compiled_as(const Suspect *suspect, const Instruction *instruction) {
    bool is_collective = instruction->opcode == OP_COLLECTIVE;
    switch (suspect->kind) {
    case SUSPECT_MASKLESS: return is_collective && instruction->flags & AMONG_ACTIVE;
    case SUSPECT_SHORT_MASK: return is_collective && !(instruction->flags & AMONG_ACTIVE);
    case SUSPECT_SYNCWARP: return is_collective && instruction->variant == WARPSTEP_SYNC_WARP;
    default: return suspect->kind == SUSPECT_ASSEMBLY || suspect->kind == SUSPECT_CONSTANT_WARP;
    }
}

static void check_code(Refusals *refusals, const Kernel *kernel) {
    const Machine *machine = refusals->reporter->machine;
    for (const Instruction *each = kernel->code; each != END_OF(kernel->code); each++) {
        if (each > kernel->code && each->site == each[-1].site && each->opcode != OP_COLLECTIVE)
            continue;
        Place place = machine_place(machine, each->site);
        const File *file = place.file ? file_at(refusals, place.file) : NULL;
        for (size_t i = 0; file && i < arrlenu(file->suspects); i++)
            if (file->suspects[i].line == place.line && is_compiled_as(&file->suspects[i], each))
                warn(refusals, file, &file->suspects[i]);
    }
}

static void check_array(Refusals *refusals, const StaticObject *array) {
    Place place = machine_place(refusals->reporter->machine, array->declared);
    const File *file = place.file && array->name ? file_at(refusals, place.file) : NULL;
    for (size_t i = 0; file && i < arrlenu(file->suspects); i++) {
        const Suspect *suspect = &file->suspects[i];
        if (suspect->kind == SUSPECT_WARP_SIZED_ARRAY && suspect->line == place.line &&
            !array->is_dynamic && !strcmp(suspect->name.text, array->name))
            warn(refusals, file, suspect);
    }
}

static const StaticObject *declaration_of(const Machine *machine, uint32_t index) {
    return memory_static_object(&machine->memory, index)->declaration;
}

// The limit is for each compiled file.
static void check_constant_memory(Refusals *refusals, const char *path) {
    Reporter *reporter = refusals->reporter;
    const Memory *memory = &reporter->machine->memory;
    const StaticObject *largest = NULL;
    uint64_t total = 0;
    for (size_t i = 0; i < arrlenu(memory->objects); i++) {
        const StaticObject *object = memory->objects[i]->declaration;
        if (!object || object->space != SPACE_CONSTANT || !object->name) continue;
        const char *file = machine_place(reporter->machine, object->declared).file;
        if (!file || strcmp(file, path) != 0) continue;
        total += object->size;
        if (!largest || object->size > largest->size) largest = object;
    }
    if (!largest || total <= CONSTANT_MEMORY_BYTES) return;
    // An array that is only const goes to global memory.
    char *source = read_file(path, NULL);
    bool is_declared_so = source && strstr(source, "__constant__");
    free(source);
    Cause cause = cause_at(reporter, FINDING_PORTABILITY, 0, largest->declared, 0);
    Finding *finding =
        is_declared_so ? findings_add(reporter->findings, cause, SEVERITY_WARNING, 1) : NULL;
    if (!finding) return;
    finding->message = format_text("this file has %" PRIu64 " bytes of __constant__ memory, and "
                                   "nvcc allows %d",
                                   total, CONSTANT_MEMORY_BYTES);
    LOCATE(reporter, finding, largest->declared, "%s takes %" PRIu64, largest->name, largest->size);
    finding->help = format_text("declare it __device__ instead; cudaMemcpyToSymbol fills that too");
}

static void on_launch_begin(void *context, const Launch *launch) {
    Refusals *refusals = context;
    const Machine *machine = launch->machine;
    const Kernel *kernel = launch->config.kernel;
    for (size_t i = 0; i < arrlenu(refusals->kernels); i++)
        if (refusals->kernels[i] == kernel->symbol) return;
    arrput(refusals->kernels, kernel->symbol);
    refusals->vendor = is_for_amd(machine, kernel) ? AMD : machine->uses_hip ? 0 : NVIDIA;
    size_t known_files = arrlenu(refusals->files);
    check_code(refusals, kernel);
    for (size_t i = 0; i < arrlenu(kernel->shared_objects); i++)
        check_array(refusals, declaration_of(machine, kernel->shared_objects[i]));
    for (const Variable *each = kernel->variables; each != END_OF(kernel->variables); each++)
        if (each->in_memory) check_array(refusals, declaration_of(machine, each->object));
    for (size_t i = known_files; refusals->vendor == NVIDIA && i < arrlenu(refusals->files); i++)
        check_constant_memory(refusals, refusals->files[i].key);
}

static void check_table(Refusals *refusals, const Instruction *check) {
    const Machine *machine = refusals->reporter->machine;
    const char *path = machine_place(machine, check->site).file;
    const File *file = path ? file_at(refusals, path) : NULL;
    for (size_t i = 0; file && i < arrlenu(file->suspects); i++) {
        const Suspect *suspect = &file->suspects[i];
        if (suspect->kind != SUSPECT_HOST_TABLE ||
            strcmp(suspect->name.text, machine->module->strings[check->immediate]) != 0)
            continue;
        Finding *finding = warn(refusals, file, suspect);
        if (finding) LOCATE(refusals->reporter, finding, check->site, "indexed here");
    }
}

static void on_check(void *context, const Actor *actor) {
    if (actor->instruction->variant == WARPSTEP_CHECK_CONSTANT_TABLE)
        check_table(context, actor->instruction);
}

static void on_operation_begin(void *context, const Operation *operation) {
    Refusals *refusals = context;
    if (refusals->reporter->machine->uses_hip) hmput(refusals->host_sites, operation->site, true);
}

static bool has_run(Refusals *refusals, const File *file, int line) {
    const Machine *machine = refusals->reporter->machine;
    for (size_t i = 0; i < arrlenu(machine->memory.objects); i++)
        hmput(refusals->host_sites, machine->memory.objects[i]->allocated, true);
    for (ptrdiff_t i = 0; i < hmlen(refusals->host_sites); i++) {
        Place place = machine_place(machine, refusals->host_sites[i].key);
        if (place.line == line && place.file && !strcmp(place.file, file->key)) return true;
    }
    return false;
}

// These need not lie in a kernel.
static void on_program_end(void *context, bool has_exited) {
    Refusals *refusals = context;
    (void)has_exited;
    for (const File *file = refusals->files; file != END_OF(refusals->files); file++)
        for (const Suspect *each = file->suspects; each != END_OF(file->suspects); each++)
            if ((each->kind == SUSPECT_CONSTANT_WARP && !each->is_conditional) ||
                (each->kind == SUSPECT_CUDA_NAME && refusals->vendor == AMD &&
                 (!each->is_conditional || has_run(refusals, file, each->line))))
                warn(refusals, file, each);
}

Refusals *watch_refusals(Machine *machine, Reporter *reporter) {
    Refusals *refusals = allocate(1, sizeof *refusals);
    refusals->reporter = reporter;
    machine_observe(machine, (Observer){.context = refusals,
                                        .operation_begin = on_operation_begin,
                                        .launch_begin = on_launch_begin,
                                        .check = on_check,
                                        .program_end = on_program_end});
    return refusals;
}

void refusals_free(Refusals *refusals) {
    if (!refusals) return;
    for (size_t i = 0; i < arrlenu(refusals->files); i++) arrfree(refusals->files[i].suspects);
    arrfree(refusals->files);
    arrfree(refusals->kernels);
    hmfree(refusals->host_sites);
    free(refusals);
}
