#include "sim/vm/machine.h"

const char *const SCHEDULE_NAMES[SCHEDULE_COUNT] = {"lockstep", "warp", "thread", "random"};

Machine *machine_create(const Module *module, MachineOptions options) {
    Machine *machine = allocate(1, sizeof *machine);
    machine->module = module;
    machine->options = options;
    if (!options.max_steps) machine->options.max_steps = DEFAULT_MAX_STEPS;
    if (memory_init(&machine->memory, module)) return machine;
    machine_free(machine);
    return NULL;
}

void machine_free(Machine *machine) {
    if (!machine) return;
    memory_free(&machine->memory);
    arrfree(machine->observers);
    arrfree(machine->output);
    free(machine);
}

static void find_access_listeners(Machine *machine) {
    uint64_t local = 0, shared = 0, global = 0;
    for (size_t i = 0; i < arrlenu(machine->observers); i++) {
        const Observer *observer = &machine->observers[i];
        uint64_t bit = (uint64_t)(observer->access != NULL) << i;
        if (observer->wants_local_accesses) local |= bit;
        if (!observer->ignores_shared_accesses) shared |= bit;
        global |= bit;
    }
    machine->access_listeners = (AccessListeners){local, shared, global};
}

void machine_observe(Machine *machine, Observer observer) {
    arrput(machine->observers, observer);
    find_access_listeners(machine);
}

void machine_drop_observers(Machine *machine) {
    arrfree(machine->observers);
    find_access_listeners(machine);
}

void listen_to_accesses(Machine *machine, const void *context,
                        void (*on_access)(void *context, const Access *access)) {
    for (Observer *each = machine->observers; each != END_OF(machine->observers); each++)
        if (each->context == context && each->access != on_access) {
            each->access = on_access;
            find_access_listeners(machine);
        }
}

bool machine_must_stop(const Machine *machine) {
    return (machine->interrupt && *machine->interrupt) ||
           (machine->deadline > 0 && monotonic_seconds() > machine->deadline);
}

Place machine_place(const Machine *machine, Site site) {
    if (site < arrlenu(machine->module->sites)) return machine->module->sites[site];
    if (!machine->find_host_place) return (Place){0};
    return machine->find_host_place(machine->host_context, site);
}

unsigned resident_block_limit(unsigned threads_per_block) {
    unsigned fitting = THREADS_PER_MULTIPROCESSOR / round_up(threads_per_block, 32);
    return MULTIPROCESSORS * SMALLER(fitting, BLOCKS_PER_MULTIPROCESSOR);
}
