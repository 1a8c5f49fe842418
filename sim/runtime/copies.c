// Copies and fills: checking them, deciding whether the host waits, and carrying them out.
#include "sim/runtime/runtime.h"

#include <inttypes.h>

enum { MAX_UNDEFINED_COPIES = 1 << 20 };
// Measured on an H100: a kernel in a non-blocking stream never overtook a fill or copy of less than
// the first size, and the driver staged no more than the second without waiting.
enum { SHORTEST_OVERTAKEN = 64 << 10, LONGEST_STAGED = 2 << 20 };
// A mirror is compared with the host's memory at every call, so large ranges go without.
enum { LARGEST_MIRROR_FOR_COPIES = 1 << 20 };

static bool is_on_device(const End *end) {
    return end->object && end->object->space != SPACE_PINNED && end->object->space != SPACE_MANAGED;
}

static bool is_on_host(const End *end) {
    return !end->object || end->object->space == SPACE_PINNED;
}

// From the first byte to past the last; UINT64_MAX if that cannot be counted.
static uint64_t span_of(Region region, const Copy *copy) {
    uint64_t rows, slices, span;
    if (__builtin_mul_overflow(copy->height - 1, region.row_pitch, &rows) ||
        __builtin_mul_overflow(copy->depth - 1, region.slice_pitch, &slices) ||
        __builtin_add_overflow(rows, slices, &span) ||
        __builtin_add_overflow(span, copy->width, &span))
        return UINT64_MAX;
    return span;
}

static cudaError_t find_end(Session *session, const Copy *copy, Region region, const char *role,
                            End *end) {
    uint64_t span = span_of(region, copy);
    *end = (End){NULL, region};
    session->cure = "pitches and widths are in bytes; a pitch is the distance between two rows";
    if (copy->width > region.row_pitch && (!copy->is_fill || copy->height > 1 || copy->depth > 1))
        return fail_call(session,
                         copy->is_fill || copy->height == 1 ? cudaErrorInvalidValue
                                                            : cudaErrorInvalidPitchValue,
                         "rows of %" PRIu64 " bytes are wider than the %s's pitch of %" PRIu64,
                         copy->width, role, region.row_pitch);
    if (copy->depth > 1 && region.slice_pitch / region.row_pitch < copy->height)
        return fail_call(session, cudaErrorInvalidValue, "the %s's slices have too few rows", role);
    session->cure = "allocate it first; a function that allocates for its caller needs the "
                    "pointer's address";
    if (region.address < PAGE_STEP)
        return fail_call(session, cudaErrorInvalidValue, "the %s is a null pointer", role);

    const HostRange *range = find_range(session, region.address);
    session->cure = "give the size in bytes, and no more than both sides were allocated with";
    if (range && range->kind == RANGE_REGISTERED &&
        span > range->address + range->size - region.address)
        return fail_call(session, cudaErrorInvalidValue,
                         "the %s runs past the end of its registered range", role);
    // Only a mirror can be written behind the host's back.
    bool wants_mirror = range && range->kind == RANGE_REGISTERED && end == &copy->to &&
                        session->request.transfer.is_asynchronous &&
                        range->size <= LARGEST_MIRROR_FOR_COPIES;
    if (wants_mirror || (range && range->agreed))
        region.address = device_address_of(session, region.address);
    if (!is_device_address(region.address))
        return span < (uint64_t)1 << 47 ? cudaSuccess
                                        : fail_call(session, cudaErrorInvalidValue,
                                                    "the size is larger than any memory");
    Object *object = memory_object_at(&session->machine->memory, region.address);
    region.address = (uint32_t)region.address;
    if (object && object->is_freed) session->cure = "free a buffer only after its last use";
    if (!object || !object->bytes || region.address >= object->size)
        return fail_call(session, cudaErrorInvalidValue, "the %s %s", role,
                         object && object->is_freed ? "has been freed"
                                                    : "is outside every allocation");
    if (span > object->size - region.address)
        return fail_call(session, cudaErrorInvalidValue,
                         "it needs %" PRIu64 " bytes, and the %s has only %" PRIu64, span, role,
                         object->size - region.address);
    *end = (End){object, region};
    return cudaSuccess;
}

static cudaError_t check_side(Session *session, const End *end, bool is_said_to_be_device,
                              const char *role) {
    const HostRange *range = end->object ? NULL : find_range(session, end->region.address);
    session->cure = "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or take the variable's "
                    "address with cudaGetSymbolAddress";
    if (is_said_to_be_device && range && range->kind == RANGE_DEVICE_VARIABLE)
        return fail_call(
            session, cudaErrorInvalidValue,
            "the %s is the name of a device variable, which only the calls for symbols take", role);
    session->cure = "pass the pointer that cudaMalloc gave, without &";
    if (is_said_to_be_device && !end->object && !range)
        return fail_call(session, cudaErrorInvalidValue,
                         "the %s should be in device memory, but is in the host's", role);
    return cudaSuccess;
}

static cudaError_t check_direction(Session *session, const Copy *copy) {
    uint32_t direction = session->request.transfer.direction;
    session->cure = NULL;
    if (direction > cudaMemcpyDefault)
        return fail_call(session, cudaErrorInvalidMemcpyDirection, "the direction is unknown");
    bool within_device = direction == cudaMemcpyDeviceToDevice;
    cudaError_t error = check_side(
        session, &copy->to, within_device || direction == cudaMemcpyHostToDevice, "destination");
    if (!error)
        error = check_side(session, &copy->from,
                           within_device || direction == cudaMemcpyDeviceToHost, "source");
    if (error && is_on_device(&copy->from))
        session->cure = "the order is (destination, source, bytes, direction): from the device to "
                        "the host, the direction is cudaMemcpyDeviceToHost";
    else if (error && is_on_device(&copy->to))
        session->cure = "the order is (destination, source, bytes, direction): from the host to "
                        "the device, the direction is cudaMemcpyHostToDevice";
    return error;
}

// CUDA cannot tell, and copies all the same. We stop at the end of the destination, since a crash
// some time later would only be a second report of the same mistake.
static void check_room(Session *session, Copy *copy, const End *end, Room room) {
    uint64_t span = span_of(end->region, copy);
    if (end->object || !room.size || span <= room.size) return;
    report_host_fault(
        session, (HostFault){room.is_variable ? HOST_VARIABLE_OVERRUN : HOST_HEAP_OVERRUN,
                             session->site, .access = end == &copy->to ? ACCESS_WRITE : ACCESS_READ,
                             .size = span, .limit = room.size, .call = session->call_name});
    if (end == &copy->to && span == copy->width) copy->width = room.size;
}

static bool is_packed(const End *end, const Copy *copy) {
    return span_of(end->region, copy) == copy->width * copy->height * copy->depth;
}

static uint64_t row_start(const End *end, const Copy *copy, uint64_t row) {
    return end->region.address + row % copy->height * end->region.row_pitch +
           row / copy->height * end->region.slice_pitch;
}

// The host may use its buffer again as soon as the call returns.
static bool stage(Session *session, Copy *copy) {
    copy->staged = calloc(copy->height * copy->depth, copy->width);
    for (uint64_t row = 0; copy->staged && row < copy->height * copy->depth; row++)
        child_read(session, row_start(&copy->from, copy, row), copy->staged + row * copy->width,
                   copy->width);
    return copy->staged != NULL;
}

static cudaError_t submit_copy(Session *session, uint32_t stream, Copy copy) {
    if (is_packed(&copy.to, &copy) && (copy.is_fill || is_packed(&copy.from, &copy))) {
        copy.width *= copy.height * copy.depth;
        copy.height = copy.depth = 1;
    }
    bool is_asynchronous = session->request.transfer.is_asynchronous;
    bool within_device = is_on_device(&copy.to) && (copy.is_fill || is_on_device(&copy.from));
    bool within_host = !copy.is_fill && is_on_host(&copy.to) && is_on_host(&copy.from);
    // Ordinary memory is never written behind the host's back.
    bool waits = !copy.to.object || within_host || (!is_asynchronous && !within_device);
    bool is_node = session->request.graph_use == GRAPH_NODE;
    waits &= !is_node;
    bool is_upload = !copy.is_fill && !copy.from.object && is_on_device(&copy.to);
    uint64_t size = copy.width * copy.height * copy.depth;
    const uint32_t *before = stream_catch_up(session, stream);
    cudaError_t error = cudaSuccess;
    if (waits)
        error = wait_and_follow(session, before);
    else if (is_node ? !is_asynchronous : is_upload && size > LONGEST_STAGED)
        error = await(session, before); // which a program cannot count on, so it orders nothing
    if (error) return error;
    if (waits && !is_asynchronous) print_device_output(session);
    if (!is_node && !copy.is_fill && !copy.from.object && is_unfinished(session, before) &&
        !stage(session, &copy))
        return fail_call(session, cudaErrorMemoryAllocation, "the host is out of memory");
    // cudaMemset, and cudaMemcpy within the device or from ordinary memory, return before the bytes
    // have arrived. A short one with nothing ahead of it still arrives before any later work
    // starts.
    bool is_done_on_return =
        within_device || is_upload
            ? !is_asynchronous && size < SHORTEST_OVERTAKEN && host_has_waited_for(session, before)
            : waits;
    submit(session, stream, (Work){WORK_COPY, .copy = copy});
    if (is_done_on_return) host_follow(session, session->streams[stream].clock);
    return cudaSuccess;
}

static cudaError_t serve_transfer(Session *session, bool is_fill) {
    const Transfer *transfer = &session->request.transfer;
    Copy copy = {.width = transfer->width,
                 .height = transfer->height,
                 .depth = transfer->depth,
                 .is_fill = is_fill,
                 .value = (uint8_t)session->request.fill_value,
                 .source_room = transfer->from_room};
    uint32_t stream;
    cudaError_t error = find_stream(session, &stream);
    if (error || !copy.width || !copy.height || !copy.depth) return error;
    error = find_end(session, &copy, transfer->to, "destination", &copy.to);
    if (!error && is_fill) error = check_side(session, &copy.to, true, "destination");
    if (!error && !is_fill) error = find_end(session, &copy, transfer->from, "source", &copy.from);
    if (!error && !is_fill) error = check_direction(session, &copy);
    if (error) return error;
    check_room(session, &copy, &copy.to, transfer->to_room);
    if (!is_fill) check_room(session, &copy, &copy.from, transfer->from_room);
    int32_t value = (int32_t)session->request.fill_value;
    if (is_fill && value && copy.to.object) {
        HostFault fill = {HOST_FILL_VALUE,           session->site,      .count = 1,
                          .object = copy.to.object,  .size = copy.width, .value = value,
                          .call = session->call_name};
        NOTIFY(session->machine, host_fault, &fill);
    }
    if (session->request.graph_use == GRAPH_TRIAL) return cudaSuccess;
    return submit_copy(session, stream, copy);
}

cudaError_t serve_copy(Session *session, Answer *answer) {
    (void)answer;
    return serve_transfer(session, false);
}

cudaError_t serve_fill(Session *session, Answer *answer) {
    (void)answer;
    return serve_transfer(session, true);
}

// If the source has undefined bytes, remembers where they went and returns a number for that.
static uint32_t note_undefined(Session *session, UndefinedCopy copy) {
    const uint8_t *definedness = copy.object->definedness + copy.offset;
    if (all_equal(definedness, DEFINED, copy.size)) return 0;
    if (arrlen(session->undefined_copies) == MAX_UNDEFINED_COPIES) return 0;
    while (copy.first_undefined < copy.size - 1 && definedness[copy.first_undefined] == DEFINED)
        copy.first_undefined++;
    arrput(session->undefined_copies, copy);
    return (uint32_t)arrlen(session->undefined_copies);
}

static void mark_unfilled(Session *session, Object *target, uint64_t offset, uint64_t size,
                          Site site) {
    Origin origin = {ORIGIN_HOST, .source = site};
    memset(target->definedness + offset, origins_intern(&session->machine->origins, origin), size);
}

// What the host never wrote has no value on the device either. A char and the padding after it can
// look like the pattern, so a word or two count only at the ends, where loops stop short.
static void find_unfilled(Session *session, const Copy *copy, uint64_t offset, Site site) {
    enum { SHORTEST_RUN = 16 };
    const Room *room = &copy->source_room;
    Object *target = copy->to.object;
    const uint32_t word = UNFILLED_WORD;
    const uint8_t *bytes = target->bytes + offset;
    for (uint64_t at = 0; room->was_prefilled && at < copy->width; at += sizeof word) {
        uint64_t start = at;
        while (at + sizeof word <= copy->width && !memcmp(bytes + at, &word, sizeof word))
            at += sizeof word;
        if (at - start >= SHORTEST_RUN || (at > start && (!start || at == copy->width)))
            mark_unfilled(session, target, offset + start, at - start, site);
    }
    uint64_t tail = SMALLER(room->untouched_tail, copy->width);
    if (tail && copy->height * copy->depth == 1)
        mark_unfilled(session, target, offset + copy->width - tail, tail, site);
}

static void copy_within_host(Session *session, uint64_t to, uint64_t from, uint64_t size,
                             const Copy *copy) {
    for (uint64_t done = 0; done < size; done += WINDOW_BYTES) {
        uint64_t part = SMALLER(size - done, WINDOW_BYTES);
        if (copy->is_fill)
            memset(session->child.mailbox->window, copy->value, part);
        else if (!child_run_upcall(session, (Upcall){UPCALL_READ, from + done, part, 0}))
            return;
        if (!child_run_upcall(session, (Upcall){UPCALL_WRITE, to + done, part, 0})) return;
    }
}

static void copy_row(Session *session, const Copy *copy, uint64_t row, const Operation *operation) {
    Object *target = copy->to.object;
    const Object *source = copy->from.object;
    uint64_t to = row_start(&copy->to, copy, row), from = row_start(&copy->from, copy, row),
             size = copy->width;
    RangeAccess read = {operation, operation->site, ACCESS_READ, WARPSTEP_RELAXED, source, from,
                        size};
    RangeAccess write = {operation, operation->site, ACCESS_WRITE, WARPSTEP_RELAXED, target, to,
                         size};
    if (source) NOTIFY(session->machine, range_access, &read);
    if (target) NOTIFY(session->machine, range_access, &write);

    uint32_t number = 0;
    if (source && !is_on_device(&copy->to))
        number =
            note_undefined(session, (UndefinedCopy){operation->site, source, from,
                                                    (target ? target->address : 0) + to, size, 0});
    if (source && target) {
        memmove(target->bytes + to, source->bytes + from, size);
        memmove(target->definedness + to, source->definedness + from, size);
    } else if (source) {
        child_write(session, to, source->bytes + from, size, source->definedness + from, number);
    } else if (target) {
        if (copy->is_fill)
            memset(target->bytes + to, copy->value, size);
        else if (copy->staged)
            memcpy(target->bytes + to, copy->staged + row * size, size);
        else
            child_read(session, from, target->bytes + to, size);
        memset(target->definedness + to, DEFINED, size);
        if (!copy->is_fill && is_on_device(&copy->to))
            find_unfilled(session, copy, to, operation->site);
    } else {
        copy_within_host(session, to, from, size, copy);
    }
    if (target) target->version++;
}

void run_copy(Session *session, const Copy *copy, const Operation *operation) {
    // Another stream may have freed either side while this waited.
    const End *ends[] = {&copy->to, &copy->from};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (!ends[i]->object || !ends[i]->object->is_freed) continue;
        report_host_fault(session, (HostFault){HOST_USE_AFTER_FREE, operation->site,
                                               .access = i ? ACCESS_READ : ACCESS_WRITE,
                                               .object = ends[i]->object,
                                               .offset = (int64_t)ends[i]->region.address,
                                               .size = copy->width});
        return;
    }
    for (uint64_t row = 0; row < copy->height * copy->depth && !must_end(session); row++)
        copy_row(session, copy, row, operation);
}
