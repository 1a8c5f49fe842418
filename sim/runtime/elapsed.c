// When each operation would begin and end on an H100; sim/estimate says how long it would take.
//
// The host has a time of its own, which moves only when it issues work or waits. An operation
// starts once it is issued and all that it follows has finished. Operations of different streams
// overlap, except that each needs some of an engine's time to itself.
#include "sim/estimate/card.h"
#include "sim/runtime/routine.h"
#include "sim/runtime/runtime.h"

#include <math.h>

double finish_time(const Session *session, const uint32_t *clock) {
    double time = 0;
    for (ptrdiff_t stream = DEFAULT_STREAM; stream < arrlen(clock); stream++)
        if (clock[stream]) time = fmax(time, find_issued(session, clock[stream])->finish_time);
    return time;
}

// The host issues a graph's nodes all at once, which is the point of a graph.
static double host_cost(const Session *session, double microseconds) {
    return session->request.graph_use == GRAPH_NODE ? 0 : microseconds;
}

double time_issue(Session *session) {
    return session->host_time += host_cost(session, CARD.host.launch);
}

double time_record(Session *session, const Operation *record) {
    double cost = host_cost(session, CARD.host.record);
    session->host_time += cost;
    find_issued(session, record->sequence)->finish_time =
        fmax(session->host_time, finish_time(session, record->follows) + cost);
    return session->host_time;
}

void time_wait(Session *session, const uint32_t *clock) {
    session->host_time = fmax(session->host_time, finish_time(session, clock) + CARD.host.wait);
}

typedef struct {
    double microseconds;
    Engine engine;
    double share; // of that time, for which nothing else can use the engine
} Duration;

static Duration launch_duration(Session *session, const LaunchConfig *config) {
    if (!session->wants_estimates) {
        estimator_skip_launch(session->estimator, config);
        return (Duration){CARD.host.launch_gap, ENGINE_KERNELS, 0};
    }
    LaunchEstimate estimate = estimate_launch(session->estimator, config);
    double filled =
        fmin((double)estimate.blocks / CARD_MULTIPROCESSORS, estimate.occupancy.blocks) *
        estimate.occupancy.threads / estimate.occupancy.blocks / THREADS_PER_MULTIPROCESSOR;
    if (estimate.occupancy.limit != FULL_OF_GRID) filled = 1;
    return (Duration){estimate.microseconds, ENGINE_KERNELS,
                      fmax(filled, estimate.busy[estimate.busiest])};
}

static bool is_on_device(End end) { return end.object && end.object->space != SPACE_PINNED; }

static Duration copy_duration(Session *session, const Copy *copy) {
    uint64_t bytes = copy->width * copy->height * copy->depth;
    WorkingSet ranges[2];
    size_t count = 0;
    if (is_on_device(copy->to))
        ranges[count++] = whole_range(copy->to.object, copy->to.region.address, bytes, false);
    if (is_on_device(copy->from))
        ranges[count++] = whole_range(copy->from.object, copy->from.region.address, bytes, true);
    double on_device = estimate_streaming(session->estimator, ranges, count);
    if (count + copy->is_fill == 2)
        return (Duration){CARD.host.launch_gap + on_device, ENGINE_KERNELS, 1};
    bool is_pinned = copy->to.object && copy->from.object;
    double bus = (double)bytes / (is_pinned ? CARD.host.pinned_rate : CARD.host.pageable_rate);
    return (Duration){CARD.host.copy + bus,
                      is_on_device(copy->to) ? ENGINE_TO_DEVICE : ENGINE_TO_HOST, 1};
}

// A library's kernels are not here to be rehearsed. They are taken to lie on the roofline.
static Duration routine_duration(Session *session, const Routine *routine) {
    if (routine->kind == ROUTINE_DISCARD) return (Duration){0};
    WorkingSet ranges[ROLE_COUNT];
    size_t count = 0;
    for (OperandRole role = ROLE_A; role < ROLE_COUNT; role++) {
        const MatrixView *view = &routine->operands[role];
        const Object *object = memory_object_at(&session->machine->memory, view->address);
        uint64_t bytes = view->rows * view->columns * cell_size(view->type) * routine->batches;
        if (object && *view->name)
            ranges[count++] = whole_range(object, (uint32_t)view->address, bytes, role != ROLE_D);
    }
    double microseconds = estimate_streaming(session->estimator, ranges, count);
    if (routine->kind == ROUTINE_PRODUCT) {
        const MatrixView *a = &routine->operands[ROLE_A], *d = &routine->operands[ROLE_D];
        double flops =
            2.0 * (double)routine->batches * (double)(d->rows * d->columns) * (double)a->columns;
        if (a->type == CUDA_C_32F || a->type == CUDA_C_64F) flops *= 4;
        // Tensor cores do 16-bit numbers, and do doubles as fast as the other units do floats.
        Unit unit = cell_size(a->type) <= 2 ? UNIT_TENSOR : UNIT_ISSUE;
        microseconds = fmax(microseconds, flops / peak_gigaflops(unit) / 1e3);
    }
    return (Duration){CARD.host.launch_gap + microseconds, ENGINE_KERNELS, 1};
}

void time_work(Session *session, const Work *work) {
    Duration duration = {0};
    if (work->kind == WORK_LAUNCH) duration = launch_duration(session, &work->config);
    if (work->kind == WORK_COPY) duration = copy_duration(session, &work->copy);
    if (work->kind == WORK_ROUTINE)
        duration = routine_duration(session, (const Routine *)work->routine);
    double start = fmax(work->issued_at, finish_time(session, work->operation->follows));
    double *engine = &session->engine_times[duration.engine];
    *engine = fmax(*engine, start) + duration.share * duration.microseconds;
    double finish = fmax(start + duration.microseconds, duration.share > 0 ? *engine : 0);
    find_issued(session, work->operation->sequence)->finish_time = finish;
    // The driver moves ordinary memory through a buffer of its own, and the host has to wait for
    // that.
    const Copy *copy = &work->copy;
    if (work->kind == WORK_COPY && !copy->is_fill && (!copy->to.object || !copy->from.object))
        session->host_time = fmax(session->host_time, finish);
}
