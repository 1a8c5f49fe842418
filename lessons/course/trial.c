#include "lessons/course/trial.h"

#include "lessons/course/host_watch.h"
#include "lessons/course/verdict.h"
#include "sim/check/checks.h"
#include "sim/estimate/estimator.h"
#include "sim/files.h"
#include "sim/inspect/inspect.h"

#include <errno.h>
#include <inttypes.h>

enum { STEPS_PER_CELL = 100 };
enum { MAX_PRINTED = 2000, MAX_SPAN_IN_BLOCKS = 64 };

// See sim/include/warpstep/exercise.h. A kernel of the answer's may take the name, but then it is
// left out of the budget only if it does nothing.
static bool is_marker(const Kernel *kernel) {
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++)
        if (each->opcode != OP_EXIT && !has_property(each, BOOKKEEPING) &&
            !(each->flags & IS_FOR_SHOW))
            return false;
    return !strcmp(kernel->name, "warpstep_marker");
}

typedef struct {
    const TrialPlan *plan;
    Trial *trial;
    Machine *machine;
    unsigned markers;
    Object *arrays[MAX_ARGUMENTS];
    uint32_t *operations; // stb_ds array: the sequence of each launch of the answer
    uint64_t read_bytes[MAX_ARGUMENTS];
    HostWatch host;
} CallWatch;

static const Argument *arguments_of(const CallWatch *watch) {
    return watch->plan->exercise->arguments;
}

// ---- Inputs and outputs

static void give_inputs(CallWatch *watch, const Launch *marker) {
    const CaseData *data = watch->plan->data;
    const Parameter *parameters = marker->config.kernel->parameters;
    for (ptrdiff_t i = 0, next = 0; i < arrlen(arguments_of(watch)) && next < arrlen(parameters);
         i++) {
        const Argument *argument = &arguments_of(watch)[i];
        if (!argument->is_array) continue;
        uint64_t address = 0, size = data->lengths[i] * argument->type.size;
        const Parameter *parameter = &parameters[next++];
        memcpy(&address, marker->config.arguments + parameter->offset,
               SMALLER(parameter->size, sizeof address));
        Object *object = memory_object_at(&watch->machine->memory, address);
        if (!object || object->space != SPACE_GLOBAL || object->is_freed || object->size != size)
            continue;
        watch->arrays[i] = object;
        if (!argument->is_filled) continue;
        memcpy(object->bytes, data->given[i], size);
        memset(object->definedness, DEFINED, size);
        object->version++;
        host_watch_mark_data(&watch->host, object);
    }
}

static void compare_array(CallWatch *watch, size_t index) {
    const Argument *array = &arguments_of(watch)[index];
    const CaseData *data = watch->plan->data;
    const Object *object = watch->arrays[index];
    Trial *trial = watch->trial;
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
        if (cell_is_right(found, expected, data->tolerances[index]) || trial->wrong_count++)
            continue;
        trial->wrong = (CellPlace){index, (int64_t)(at / cell)};
        trial->found = value_label(found);
        trial->expected = value_label(expected);
        if (array->type.kind == TYPE_FLOAT && found.defined)
            append_tolerance(&trial->difference, value_number(found), value_number(expected),
                             data->tolerances[index]);
    }
}

static bool is_spoiled(const CallWatch *watch, size_t index) {
    const Argument *array = &arguments_of(watch)[index];
    const Object *object = watch->arrays[index];
    if (!object || !array->is_const || !array->is_filled) return false;
    return object->is_freed ||
           memcmp(object->bytes, watch->plan->data->given[index], object->size) != 0;
}

static void take_outputs(CallWatch *watch) {
    watch->trial->returned = true;
    for (size_t i = 0; i < arrlenu(arguments_of(watch)); i++) {
        if (arguments_of(watch)[i].is_compared) compare_array(watch, i);
        if (is_spoiled(watch, i)) watch->trial->spoiled_input = arguments_of(watch)[i].name;
    }
}

static void measure_launch(CallWatch *watch, const Launch *launch) {
    Trial *trial = watch->trial;
    int64_t threads = (int64_t)extent_volume(launch->config.block);
    int64_t blocks = (int64_t)extent_volume(launch->config.grid);
    trial->block = LARGER(trial->block, threads);
    // With fewer blocks, the last one's share of the input would blur the answer.
    if (!watch->operations && blocks >= 3) {
        size_t first = 0;
        while (!arguments_of(watch)[first].is_array) first++;
        int64_t share = (watch->plan->data->lengths[first] + blocks - 1) / blocks;
        trial->span = SMALLER((int64_t)round_up(share, threads), MAX_SPAN_IN_BLOCKS * threads);
    }
    arrput(watch->operations, launch->config.operation->sequence);
}

static void on_launch(void *context, const Launch *launch) {
    CallWatch *watch = context;
    if (!is_marker(launch->config.kernel) || watch->markers == 2) {
        measure_launch(watch, launch);
    } else if (++watch->markers == 1) {
        give_inputs(watch, launch);
    } else {
        take_outputs(watch);
    }
}

// ---- Who writes, and who reads

static uint64_t launch_number(const CallWatch *watch, uint32_t sequence) {
    for (size_t i = 0; i < arrlenu(watch->operations); i++)
        if (watch->operations[i] == sequence) return i + 1;
    return 0;
}

static Label site_label(const CallWatch *watch, Site site) {
    Place place = machine_place(watch->machine, site);
    return place.file ? label_format(" at %s:%d", path_name(place.file), place.line) : (Label){0};
}

static bool touches_watched(const CallWatch *watch, const Object *object, uint64_t offset,
                            uint64_t size) {
    const CellPlace *cell = watch->plan->watched;
    if (!cell || object != watch->arrays[cell->argument]) return false;
    uint64_t cell_size = arguments_of(watch)[cell->argument].type.size;
    return offset < (cell->index + 1) * cell_size && cell->index * cell_size < offset + size;
}

static void note_writer(CallWatch *watch, const Access *access, unsigned lane) {
    const Warp *warp = access->actor.warp;
    const Launch *launch = warp->block->launch;
    const CellPlace *cell = watch->plan->watched;
    uint64_t size = arguments_of(watch)[cell->argument].type.size;
    Writer *writer = &watch->trial->writer;
    free(writer->description);
    writer->launch = launch_number(watch, launch->config.operation->sequence);
    writer->cell =
        memory_name(watch->machine, launch, access->object, cell->index * (int64_t)size, size);
    writer->description = format_text(
        "thread %s of block %s in %s (launch %" PRIu64 ")%s",
        position_label(launch->config.block, warp->first_thread + lane).text,
        position_label(launch->config.grid, warp->block->index).text, launch->config.kernel->name,
        writer->launch, site_label(watch, access->actor.instruction->site).text);
}

static void count_reads(CallWatch *watch, const Access *access) {
    for (ptrdiff_t i = 0; i < arrlen(arguments_of(watch)); i++)
        if (access->object == watch->arrays[i])
            watch->read_bytes[i] +=
                (uint64_t)__builtin_popcountll(access->actor.lanes) * access->size;
}

static void on_access(void *context, const Access *access) {
    CallWatch *watch = context;
    if (access->object->space != SPACE_GLOBAL) return;
    if (!access_writes(access->kind)) count_reads(watch, access);
    if (!access_writes(access->kind) || !watch->plan->watched) return;
    FOR_EACH_LANE (lane, access->actor.lanes)
        if (touches_watched(watch, access->object, access->offsets[lane], access->size))
            note_writer(watch, access, lane);
}

static void on_range(void *context, const RangeAccess *access) {
    CallWatch *watch = context;
    if (!access_writes(access->kind) ||
        !touches_watched(watch, access->object, access->offset, access->size))
        return;
    free(watch->trial->writer.description);
    watch->trial->writer =
        (Writer){.description = format_text("%s%s", access->operation->name,
                                            site_label(watch, access->site).text)};
}

// ---- The run

static uint64_t estimated_nanoseconds(const SessionOutcome *outcome) {
    KernelEstimate *estimates = estimates_by_kernel(outcome->estimator);
    double microseconds = 0;
    for (ptrdiff_t i = 0; i < arrlen(estimates); i++)
        if (!is_marker(estimates[i].kernel)) microseconds += estimates[i].microseconds;
    arrfree(estimates);
    return (uint64_t)(1e3 * microseconds);
}

Machine *trial_begin(Trial *trial, const TrialPlan *plan) {
    *trial = (Trial){.end = SESSION_NOT_STARTED, .status = ENOMEM};
    MachineOptions options = plan->machine;
    options.max_steps += STEPS_PER_CELL * plan->data->cell_count;
    Machine *machine = machine_create(plan->program->module, options);
    if (machine) machine->interrupt = plan->interrupt;
    return machine;
}

static void add_costs(Trial *trial, const KernelCosts *kernel) {
    tally_add(&trial->tally, kernel);
    for (const LineCosts *line = kernel->lines; line < END_OF(kernel->lines); line++) {
        Tally tally = {0};
        tally_add(&tally, &(KernelCosts){.total = line->counters});
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            if (tally.of[counter] > trial->costliest[counter].count)
                trial->costliest[counter] =
                    (CostliestLine){line->file, line->line, tally.of[counter]};
    }
}

static void take_outcome(Trial *trial, const SessionOutcome *outcome, Costs *costs) {
    trial->end = outcome->end;
    trial->status = outcome->status;
    trial->signal = outcome->signal;
    if (outcome->end == SESSION_REFUSED) trial->refusal = format_text("%s", outcome->refusal);
    append_printable(&trial->printed, outcome->output, SMALLER(outcome->output_size, MAX_PRINTED));
    const KernelCosts *kernels = costs_by_kernel(costs);
    for (ptrdiff_t i = 0; i < arrlen(kernels); i++)
        if (!is_marker(kernels[i].kernel)) add_costs(trial, &kernels[i]);
    trial->tally.of[COUNTER_NANOSECONDS] = estimated_nanoseconds(outcome);
}

static char *simulate(Trial *trial, const TrialPlan *plan, Machine *machine, SessionOptions options,
                      HostWatch *host) {
    UseWatch uses;
    uses_watch(&uses, machine, plan->exercise);
    Checks *checks = checks_attach(machine, &trial->findings, CHECK_EVERYTHING);
    Costs *costs = costs_attach(machine);
    options.program = plan->program;
    options.capture_output = true;
    options.max_seconds = plan->seconds;
    options.max_host_seconds = plan->host_seconds;
    options.wants_estimates = plan->wants_estimate;
    Session *session = session_run(machine, &options);
    if (host) host_watch_finish(host);

    const SessionOutcome *outcome = session_outcome(session);
    char *output = NULL;
    append_bytes(&output, outcome->output, outcome->output_size);
    take_outcome(trial, outcome, costs);
    trial->uses = uses_finish(&uses);
    checks_free(checks);
    costs_free(costs);
    machine_free(machine);
    session_free(session);
    return output;
}

char *trial_simulate(Trial *trial, const TrialPlan *plan, Machine *machine,
                     SessionOptions options) {
    return simulate(trial, plan, machine, options, NULL);
}

static uint64_t allowed_host_bytes(const TrialPlan *plan) {
    const Exercise *exercise = plan->exercise;
    if (!exercise->host_bytes) return exercise->allows_host ? UINT64_MAX : 0;
    return LARGER(exercise_evaluate(exercise, &plan->data->sizes, exercise->host_bytes), 0);
}

void trial_run(Trial *trial, const TrialPlan *plan) {
    Machine *machine = trial_begin(trial, plan);
    if (!machine) return;
    CallWatch watch = {plan, trial, machine,
                       .host = {machine, allowed_host_bytes(plan), .withholds = plan->withholds}};
    machine_observe(machine, (Observer){.context = &watch,
                                        .launch_begin = on_launch,
                                        .access = on_access,
                                        .range_access = on_range});
    const Argument *arguments = plan->exercise->arguments;
    Label sizes[MAX_ARGUMENTS];
    const char *words[MAX_ARGUMENTS + 3] = {plan->exercise->name, "-"};
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++) {
        sizes[i] = label_format("%" PRId64, plan->data->lengths[i]);
        words[i + 2] = sizes[i].text;
    }
    SessionOptions options = {.arguments = words,
                              .no_input = true,
                              .max_output = MAX_PRINTED,
                              .report_all_accesses = true,
                              .hooks = host_watch_attach(&watch.host)};
    char *output = simulate(trial, plan, machine, options, &watch.host);
    trial->host_read = watch.host.first_read;
    trial->has_withheld = watch.host.has_withheld;
    for (ptrdiff_t i = 0; i < arrlen(arguments); i++)
        trial->reads[i] = watch.read_bytes[i] / arguments[i].type.size;
    arrfree(output);
    arrfree(watch.operations);
}

void trial_free(Trial *trial) {
    findings_free(&trial->findings);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
        free(trial->outputs[i].bytes);
        free(trial->outputs[i].definedness);
    }
    arrfree(trial->printed);
    arrfree(trial->mismatch);
    arrfree(trial->difference);
    program_free(trial->program);
    free(trial->refusal);
    free(trial->host_read);
    free(trial->writer.description);
}

const Finding *trial_first_error(const Trial *trial) {
    for (ptrdiff_t i = 0; i < arrlen(trial->findings.list); i++)
        if (trial->findings.list[i].severity == SEVERITY_ERROR) return &trial->findings.list[i];
    return NULL;
}
