// Orders a library's routine in its stream, and checks the memory that it uses. A real library
// takes any pointer and returns success, and its kernel then fails or spoils other data.
#include "sim/runtime/algebra.h"
#include "sim/runtime/cell_values.h"
#include "sim/runtime/runtime.h"

#include <inttypes.h>
#include <stdio.h>

struct QueuedRoutine {
    Routine routine;
    Answer *answer;   // if it answers the host, which then waits for it
    uint8_t staged[]; // of an upload
};

static bool exchanges(RoutineKind kind) { return kind == ROUTINE_SWAP || kind == ROUTINE_ROTATE; }

static bool is_used(const Batch *batch, OperandRole role) {
    const MatrixView *shape = &batch->routine->operands[role];
    if (!shape->name[0] || !shape->rows || !shape->columns) return false;
    if (role == ROLE_C) return batch->beta != 0;
    if (role == ROLE_A || role == ROLE_B)
        return batch->routine->kind != ROUTINE_PRODUCT || batch->alpha != 0;
    return true;
}

// From the first byte to past the last. No count or step is over 2^31, so nothing overflows.
static uint64_t span_of(const MatrixView *shape) {
    uint64_t last = (shape->rows - 1) * shape->row_step + (shape->columns - 1) * shape->column_step;
    return (SMALLER(last, (uint64_t)1 << 59) + 1) * cell_size(shape->type);
}

static char *describe_shape(const MatrixView *shape) {
    if (shape->rows * shape->columns == 1) return format_text("%s", shape->name);
    if (shape->columns == 1)
        return format_text("%s (%" PRIu64 " elements, with a step of %" PRIu64 ")", shape->name,
                           shape->rows, shape->row_step);
    bool is_transposed = shape->row_step > shape->column_step;
    return format_text("%s (%" PRIu64 " x %" PRIu64 ", with a leading dimension of %" PRIu64 ")",
                       shape->name, is_transposed ? shape->columns : shape->rows,
                       is_transposed ? shape->rows : shape->columns,
                       LARGER(shape->row_step, shape->column_step));
}

// Fills in the operand's object and offset, or reports why it has none.
static bool find_operand(Session *session, const Batch *batch, Operand *operand, AccessKind access,
                         uint64_t skipped) {
    const MatrixView *shape = &operand->shape;
    const Memory *memory = &session->machine->memory;
    uint64_t address = device_address_of(session, shape->address), span = span_of(shape);
    Object *object = is_device_address(address) ? memory_object_near(memory, address) : NULL;
    uint64_t offset = object ? address - object->address : 0;
    FaultKind problem;
    if (!object)
        problem = address < PAGE_STEP || is_device_address(address) ? FAULT_WILD_POINTER
                                                                    : FAULT_HOST_POINTER;
    else if (object->is_freed)
        problem = FAULT_USE_AFTER_FREE;
    else if (!object->bytes || offset > object->size || skipped + span > object->size - offset)
        problem = FAULT_OUT_OF_BOUNDS;
    else if (offset % cell_size(shape->type))
        problem = FAULT_MISALIGNED;
    else {
        operand->object = object;
        operand->offset = offset + skipped;
        return true;
    }
    char *description = describe_shape(shape);
    report_host_fault(session,
                      (HostFault){HOST_BAD_OPERAND, batch->operation->site, .access = access,
                                  .object = object, .offset = (int64_t)(offset + skipped),
                                  .size = span, .value = (int32_t)problem,
                                  .call = batch->operation->name, .reason = description});
    free(description);
    session->failure =
        problem == FAULT_MISALIGNED ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress;
    return false;
}

// Tells the observers of each run of neighbouring cells. The gaps between them are not touched.
static void announce(Session *session, const Batch *batch, Operand *operand, AccessKind access) {
    const MatrixView *shape = &operand->shape;
    bool rows_are_inner = shape->columns == 1 || (shape->rows > 1 && shape->row_step == 1);
    uint64_t inner = rows_are_inner ? shape->rows : shape->columns;
    uint64_t outer = rows_are_inner ? shape->columns : shape->rows;
    uint64_t inner_step = rows_are_inner ? shape->row_step : shape->column_step;
    uint64_t outer_step = rows_are_inner ? shape->column_step : shape->row_step;
    uint64_t size = cell_size(shape->type), run = 1;
    if (inner_step == 1) run = inner, inner = 1;
    if (inner == 1 && outer_step == run) run *= outer, outer = 1;
    for (uint64_t i = 0; i < outer * inner; i++) {
        uint64_t start = operand->offset + (i / inner * outer_step + i % inner * inner_step) * size;
        RangeAccess range = {batch->operation, batch->operation->site, access,
                             WARPSTEP_RELAXED, operand->object,        start,
                             run * size};
        NOTIFY(session->machine, range_access, &range);
        if (access == ACCESS_READ)
            operand->has_undefined |=
                !all_equal(operand->object->definedness + start, DEFINED, range.size);
    }
    if (access == ACCESS_WRITE) operand->object->version++;
}

static bool follow_pointer(Session *session, const Batch *batch, MatrixView *shape,
                           uint64_t index) {
    Operand pointer = {.shape = {.address = shape->address, 1, 1, .type = CUDA_R_64F}};
    snprintf(pointer.shape.name, sizeof pointer.shape.name, "%.1sarray", shape->name);
    if (!find_operand(session, batch, &pointer, ACCESS_READ, index * sizeof(uint64_t)))
        return false;
    announce(session, batch, &pointer, ACCESS_READ);
    memcpy(&shape->address, pointer.object->bytes + pointer.offset, sizeof shape->address);
    return true;
}

static bool take_operand(Session *session, Batch *batch, OperandRole role, uint64_t index) {
    Operand *operand = &batch->operands[role];
    MatrixView *shape = &operand->shape;
    bool writes = role == ROLE_D || (role >= ROLE_A && exchanges(batch->routine->kind));
    uint64_t skipped = SMALLER(index * shape->batch_step, MAX_OBJECT_BYTES);
    if ((shape->is_pointer_array && !follow_pointer(session, batch, shape, index)) ||
        !find_operand(session, batch, operand, writes ? ACCESS_WRITE : ACCESS_READ,
                      skipped * cell_size(shape->type)))
        return false;
    if (role != ROLE_D) announce(session, batch, operand, ACCESS_READ);
    if (writes) announce(session, batch, operand, ACCESS_WRITE);
    if (role <= ROLE_BETA)
        *(role == ROLE_ALPHA ? &batch->alpha : &batch->beta) =
            cell_value(operand->object->bytes + operand->offset, shape->type);
    return true;
}

static void answer_host(Session *session, const Batch *batch, Answer *answer) {
    const Object *result = batch->operands[ROLE_D].object;
    memcpy(&answer->value, result->bytes, sizeof answer->value);
    memcpy(&answer->address, result->bytes + sizeof answer->value, sizeof answer->address);
    const Object *input = batch->operands[ROLE_A].object;
    if (result->definedness[0] != DEFINED)
        report_host_fault(session, (HostFault){HOST_UNDEFINED_LOAD, batch->operation->site,
                                               .object = input, .origin = result->definedness[0]});
}

static void run_batch(Session *session, const QueuedRoutine *queued, const Operation *operation,
                      uint64_t index) {
    const Routine *routine = &queued->routine;
    Batch batch = {routine, operation, &session->machine->origins, routine->alpha,
                   .beta = routine->beta};
    double complex cell = 0;
    uint8_t cell_definedness[sizeof cell] = {0};
    Object result = {.bytes = (uint8_t *)&cell, .definedness = cell_definedness};
    for (OperandRole role = 0; role < ROLE_COUNT; role++) {
        batch.operands[role].shape = routine->operands[role];
        if (role == ROLE_D && queued->answer)
            batch.operands[role].object = &result;
        else if (is_used(&batch, role) && !take_operand(session, &batch, role, index))
            return;
    }
    const Operand *target = &batch.operands[ROLE_D];
    if (routine->kind == ROUTINE_UPLOAD || routine->kind == ROUTINE_DISCARD) {
        uint64_t size = span_of(&target->shape);
        bool is_upload = routine->kind == ROUTINE_UPLOAD;
        if (is_upload) memcpy(target->object->bytes + target->offset, queued->staged, size);
        memset(target->object->definedness + target->offset, is_upload ? DEFINED : NEVER_WRITTEN,
               size);
    } else if (!compute_batch(&batch)) {
        session->failure = cudaErrorMemoryAllocation;
    } else if (queued->answer) {
        answer_host(session, &batch, queued->answer);
    }
}

void run_routine(Session *session, const QueuedRoutine *queued, const Operation *operation) {
    for (uint64_t i = 0; i < queued->routine.batches && !session->failure && !must_end(session);
         i++)
        run_batch(session, queued, operation, i);
}

static bool has_shape(const MatrixView *matrix, uint64_t rows, uint64_t columns) {
    return !matrix->name[0] || (matrix->rows == rows && matrix->columns == columns);
}

// The host's library sends nothing else, but the program can write over the mailbox.
static bool is_well_formed(const Routine *routine) {
    const MatrixView *all = routine->operands, *a = &all[ROLE_A], *d = &all[ROLE_D];
    for (const MatrixView *each = all; each < all + ROLE_COUNT; each++)
        if (each->name[sizeof each->name - 1] || !cell_size(each->type) ||
            LARGER(each->rows, each->columns) > MAX_OBJECT_BYTES ||
            LARGER(each->row_step, each->column_step) > INT32_MAX)
            return false;
    RoutineKind kind = routine->kind;
    bool reduces = kind >= ROUTINE_DOT && kind <= ROUTINE_SMALLEST;
    if (kind >= ROUTINE_KIND_COUNT || (routine->answers_host && !reduces)) return false;
    if (exchanges(kind))
        return a->name[0] && all[ROLE_B].name[0] && !d->name[0] &&
               has_shape(&all[ROLE_B], a->rows, a->columns);
    if (!d->name[0] || !d->rows || !d->columns || !has_shape(&all[ROLE_C], d->rows, d->columns))
        return false;
    if (reduces) return has_shape(&all[ROLE_B], a->rows, 1);
    if (kind != ROUTINE_PRODUCT) return has_shape(a, d->rows, d->columns) && !all[ROLE_B].name[0];
    return a->rows == d->rows && has_shape(&all[ROLE_B], a->columns, d->columns) &&
           has_shape(&all[ROLE_BIAS], d->rows, 1);
}

cudaError_t serve_routine(Session *session, Answer *answer) {
    Routine routine;
    memcpy(&routine, session->child.mailbox->window, sizeof routine);
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (error) return error;
    if (!is_well_formed(&routine)) return cudaErrorInvalidValue;
    if (routine.kind == ROUTINE_PRODUCT && !load_openblas())
        return refuse_program(session, "needs OpenBLAS; on Debian or Ubuntu, run: sudo apt-get "
                                       "install libopenblas0-serial");
    if (routine.answers_host) error = wait_and_follow(session, stream_catch_up(session, stream));
    if (error) return error;

    uint64_t staged = routine.kind == ROUTINE_UPLOAD ? span_of(&routine.operands[ROLE_D]) : 0;
    QueuedRoutine *queued = calloc(1, sizeof *queued + staged);
    if (!queued) return fail_call(session, cudaErrorMemoryAllocation, "the host is out of memory");
    *queued = (QueuedRoutine){routine, routine.answers_host ? answer : NULL};
    if (staged) child_read(session, routine.source, queued->staged, staged);
    session->outcome.routines += routine.kind != ROUTINE_DISCARD;
    submit(session, stream, (Work){WORK_ROUTINE, .routine = queued});
    return routine.answers_host ? wait_and_follow(session, session->streams[stream].clock)
                                : cudaSuccess;
}
