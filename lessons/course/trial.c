#include "lessons/course/trial.h"

#include "lessons/course/verdict.h"
#include "sim/check/checks.h"
#include "sim/estimate/estimator.h"
#include "sim/files.h"
#include "sim/inspect/inspect.h"

#include <errno.h>
#include <inttypes.h>

enum { STEPS_PER_CELL = 100, HOST_SHARE_OF_TIME = 10 };
enum { MAX_PRINTED = 2000, MAX_SPAN_IN_BLOCKS = 64 };

static const char MARKER[] = "warpstep_marker"; // see sim/include/warpstep/exercise.h

typedef struct {
    const TrialPlan *plan;
    Trial *trial;
    Machine *machine;
    unsigned markers;
    Object *arrays[MAX_ARGUMENTS];
    uint32_t *operations; // stb_ds array: the sequence of each launch of the answer
    bool *holds_data;     // stb_ds array, by object: an input, or written by the device
    RangeAccess copy;     // a copy's read of such an object, until its write to the device is seen
} Lookout;

static const Argument *arguments_of(const Lookout *lookout) {
    return lookout->plan->exercise->arguments;
}

static void mark_data(Lookout *lookout, const Object *object) {
    while (arrlenu(lookout->holds_data) <= object->id) arrput(lookout->holds_data, false);
    lookout->holds_data[object->id] = true;
}

// ---- Inputs and outputs

static void give_inputs(Lookout *lookout, const Launch *marker) {
    const CaseData *data = lookout->plan->data;
    const Parameter *parameters = marker->config.kernel->parameters;
    for (ptrdiff_t i = 0, next = 0; i < arrlen(arguments_of(lookout)) && next < arrlen(parameters);
         i++) {
        const Argument *argument = &arguments_of(lookout)[i];
        if (!argument->is_array) continue;
        uint64_t address = 0, size = data->lengths[i] * argument->type.size;
        const Parameter *parameter = &parameters[next++];
        memcpy(&address, marker->config.arguments + parameter->offset,
               SMALLER(parameter->size, sizeof address));
        Object *object = memory_object_at(&lookout->machine->memory, address);
        if (!object || object->space != SPACE_GLOBAL || object->is_freed || object->size != size)
            continue;
        lookout->arrays[i] = object;
        if (!argument->is_filled) continue;
        memcpy(object->bytes, data->given[i], size);
        memset(object->definedness, DEFINED, size);
        object->version++;
        mark_data(lookout, object);
    }
}

static void compare_array(Lookout *lookout, size_t index) {
    const Argument *array = &arguments_of(lookout)[index];
    const CaseData *data = lookout->plan->data;
    const Object *object = lookout->arrays[index];
    Trial *trial = lookout->trial;
    size_t cell = array->type.size, size = data->lengths[index] * cell;
    bool is_live = object && !object->is_freed;
    uint8_t *bytes = is_live ? duplicate(object->bytes, size) : allocate(size, 1);
    uint8_t *definedness = is_live ? duplicate(object->definedness, size) : allocate(size, 1);
    trial->outputs[index] = (Storage){bytes, definedness, size};
    bool is_defined = true;
    for (size_t at = 0; at < size; at++) is_defined &= definedness[at] == DEFINED;
    if (is_defined && array->is_unordered) sort_cells(&array->type, bytes, data->lengths[index]);
    for (size_t at = 0; at < size; at += cell) {
        Value found = value_load(&array->type, bytes + at, definedness + at);
        Value expected = value_load(&array->type, data->expected[index] + at, NULL);
        // Cells with gaps among them cannot be sorted, and then only the gaps are known to be
        // wrong.
        if (array->is_unordered && !is_defined && found.defined) continue;
        if (cell_is_right(found, expected, lookout->plan->exercise->tolerance) ||
            trial->wrong_count++)
            continue;
        trial->wrong = (CellPlace){index, (int64_t)(at / cell)};
        trial->found = value_label(found);
        trial->expected = value_label(expected);
    }
}

static bool is_spoiled(const Lookout *lookout, size_t index) {
    const Argument *array = &arguments_of(lookout)[index];
    const Object *object = lookout->arrays[index];
    if (!object || !array->is_const || !array->is_filled) return false;
    return object->is_freed ||
           memcmp(object->bytes, lookout->plan->data->given[index], object->size) != 0;
}

static void take_outputs(Lookout *lookout) {
    lookout->trial->returned = true;
    for (size_t i = 0; i < arrlenu(arguments_of(lookout)); i++) {
        if (arguments_of(lookout)[i].is_compared) compare_array(lookout, i);
        if (is_spoiled(lookout, i)) lookout->trial->spoiled_input = arguments_of(lookout)[i].name;
    }
}

static void measure_launch(Lookout *lookout, const Launch *launch) {
    Trial *trial = lookout->trial;
    int64_t threads = (int64_t)extent_volume(launch->config.block);
    int64_t blocks = (int64_t)extent_volume(launch->config.grid);
    trial->block = LARGER(trial->block, threads);
    // With fewer blocks, the last one's share of the input would blur the answer.
    if (!lookout->operations && blocks >= 3) {
        size_t first = 0;
        while (!arguments_of(lookout)[first].is_array) first++;
        int64_t share = (lookout->plan->data->lengths[first] + blocks - 1) / blocks;
        trial->span = SMALLER((int64_t)round_up(share, threads), MAX_SPAN_IN_BLOCKS * threads);
    }
    arrput(lookout->operations, launch->config.operation->sequence);
}

static void on_launch(void *context, const Launch *launch) {
    Lookout *lookout = context;
    if (strcmp(launch->config.kernel->name, MARKER) != 0 || lookout->markers == 2) {
        measure_launch(lookout, launch);
    } else if (++lookout->markers == 1) {
        give_inputs(lookout, launch);
    } else {
        take_outputs(lookout);
    }
}

// ---- Who writes, and who reads

static uint64_t launch_number(const Lookout *lookout, uint32_t sequence) {
    for (size_t i = 0; i < arrlenu(lookout->operations); i++)
        if (lookout->operations[i] == sequence) return i + 1;
    return 0;
}

static Label site_label(const Lookout *lookout, Site site) {
    Place place = machine_place(lookout->machine, site);
    return place.file ? label_format(" at %s:%d", path_name(place.file), place.line) : (Label){0};
}

static bool touches_watched(const Lookout *lookout, const Object *object, uint64_t offset,
                            uint64_t size) {
    const CellPlace *cell = lookout->plan->watched;
    if (!cell || object != lookout->arrays[cell->argument]) return false;
    uint64_t cell_size = arguments_of(lookout)[cell->argument].type.size;
    return offset < (cell->index + 1) * cell_size && cell->index * cell_size < offset + size;
}

static void note_writer(Lookout *lookout, const Access *access, unsigned lane) {
    const Warp *warp = access->actor.warp;
    const Launch *launch = warp->block->launch;
    const CellPlace *cell = lookout->plan->watched;
    uint64_t size = arguments_of(lookout)[cell->argument].type.size;
    Writer *writer = &lookout->trial->writer;
    free(writer->description);
    writer->launch = launch_number(lookout, launch->config.operation->sequence);
    writer->cell =
        memory_name(lookout->machine, launch, access->object, cell->index * (int64_t)size, size);
    writer->description = format_text(
        "thread %s of block %s in %s (launch %" PRIu64 ")%s",
        position_label(launch->config.block, warp->first_thread + lane).text,
        position_label(launch->config.grid, warp->block->index).text, launch->config.kernel->name,
        writer->launch, site_label(lookout, access->actor.instruction->site).text);
}

static bool is_read(AccessKind kind) { return kind == ACCESS_READ || kind == ACCESS_ATOMIC_READ; }

static void on_access(void *context, const Access *access) {
    Lookout *lookout = context;
    if (is_read(access->kind) || access->object->space == SPACE_SHARED) return;
    mark_data(lookout, access->object);
    if (!lookout->plan->watched) return;
    FOR_EACH_LANE (lane, access->actor.lanes)
        if (touches_watched(lookout, access->object, access->offsets[lane], access->size))
            note_writer(lookout, access, lane);
}

static void note_host_read(Lookout *lookout, const RangeAccess *access) {
    if (lookout->trial->host_read || lookout->plan->exercise->allows_host) return;
    bool is_copy = access->operation->stream != HOST_STREAM;
    lookout->trial->host_read = format_text("%s%s", is_copy ? access->operation->name : "a load",
                                            site_label(lookout, access->site).text);
}

static void finish_copy(Lookout *lookout) {
    if (lookout->copy.operation) note_host_read(lookout, &lookout->copy);
    lookout->copy.operation = NULL;
}

// A copy to the host is a read that no write to the device follows.
static void on_range(void *context, const RangeAccess *access) {
    Lookout *lookout = context;
    const Object *object = access->object;
    if (!is_read(access->kind) && access->operation == lookout->copy.operation &&
        object->space != SPACE_PINNED) {
        mark_data(lookout, object);
        lookout->copy.operation = NULL;
    }
    finish_copy(lookout);
    bool writes = !is_read(access->kind);
    bool reads = !writes || access->kind == ACCESS_ATOMIC_UPDATE;
    if (reads && access->size && object->id < arrlenu(lookout->holds_data) &&
        lookout->holds_data[object->id]) {
        if (access->operation->stream == HOST_STREAM)
            note_host_read(lookout, access);
        else
            lookout->copy = *access;
    }
    if (!writes || !touches_watched(lookout, object, access->offset, access->size)) return;
    free(lookout->trial->writer.description);
    lookout->trial->writer =
        (Writer){.description = format_text("%s%s", access->operation->name,
                                            site_label(lookout, access->site).text)};
}

// ---- The run

static bool limits_time(const Exercise *exercise) {
    for (ptrdiff_t i = 0; i < arrlen(exercise->limits); i++)
        if (exercise->limits[i].counter == COUNTER_NANOSECONDS) return true;
    return false;
}

static uint64_t estimated_nanoseconds(const SessionOutcome *outcome) {
    KernelEstimate *estimates = estimates_by_kernel(outcome->estimator);
    double microseconds = 0;
    for (ptrdiff_t i = 0; i < arrlen(estimates); i++)
        if (strcmp(estimates[i].kernel->name, MARKER) != 0)
            microseconds += estimates[i].microseconds;
    arrfree(estimates);
    return (uint64_t)(1e3 * microseconds);
}

static Session *run_program(Lookout *lookout) {
    const TrialPlan *plan = lookout->plan;
    Label sizes[MAX_ARGUMENTS];
    const char *arguments[MAX_ARGUMENTS + 3] = {plan->exercise->name, "-"};
    for (ptrdiff_t i = 0; i < arrlen(plan->exercise->arguments); i++) {
        sizes[i] = label_format("%" PRId64, plan->data->lengths[i]);
        arguments[i + 2] = sizes[i].text;
    }
    return session_run(
        lookout->machine,
        &(SessionOptions){.program = plan->program,
                          .arguments = arguments,
                          .no_input = true,
                          .capture_output = true,
                          .max_output = MAX_PRINTED,
                          .max_seconds = plan->seconds,
                          .max_host_seconds = LARGER(plan->seconds / HOST_SHARE_OF_TIME, 1),
                          .wants_estimates = limits_time(plan->exercise),
                          .report_all_accesses = true});
}

void trial_run(Trial *trial, const TrialPlan *plan) {
    *trial = (Trial){.end = SESSION_NOT_STARTED, .status = ENOMEM};
    MachineOptions options = plan->machine;
    options.max_steps += STEPS_PER_CELL * plan->data->cell_count;
    Machine *machine = machine_create(plan->program->module, options);
    if (!machine) return;
    machine->interrupt = plan->interrupt;
    Lookout lookout = {.plan = plan, .trial = trial, .machine = machine};
    machine_observe(machine, (Observer){.context = &lookout,
                                        .launch_begin = on_launch,
                                        .access = on_access,
                                        .range_access = on_range});
    Checks *checks = checks_attach(machine, &trial->findings, CHECK_EVERYTHING);
    Costs *costs = costs_attach(machine);
    Session *session = run_program(&lookout);
    finish_copy(&lookout);

    const SessionOutcome *outcome = session_outcome(session);
    trial->end = outcome->end;
    trial->status = outcome->status;
    trial->signal = outcome->signal;
    if (outcome->end == SESSION_REFUSED) trial->refusal = format_text("%s", outcome->refusal);
    append_printable(&trial->printed, outcome->output, outcome->output_size);
    const KernelCosts *kernels = costs_by_kernel(costs);
    for (ptrdiff_t i = 0; i < arrlen(kernels); i++)
        if (strcmp(kernels[i].kernel->name, MARKER) != 0) tally_add(&trial->tally, &kernels[i]);
    trial->tally.of[COUNTER_NANOSECONDS] = estimated_nanoseconds(outcome);
    checks_free(checks);

    costs_free(costs);
    machine_free(machine);
    session_free(session);
    arrfree(lookout.operations);
    arrfree(lookout.holds_data);
}

void trial_free(Trial *trial) {
    findings_free(&trial->findings);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
        free(trial->outputs[i].bytes);
        free(trial->outputs[i].definedness);
    }
    arrfree(trial->printed);
    free(trial->refusal);
    free(trial->host_read);
    free(trial->writer.description);
}

const Finding *trial_first_error(const Trial *trial) {
    for (ptrdiff_t i = 0; i < arrlen(trial->findings.list); i++)
        if (trial->findings.list[i].severity == SEVERITY_ERROR) return &trial->findings.list[i];
    return NULL;
}
