// Ranges of the program's own memory that the device knows. A __managed__ variable and registered
// memory lie wherever the linker or malloc put them, often on a page with other things. Each has
// a mirror here, and as host and device take turns, changes are copied across in between.
#include "sim/runtime/runtime.h"

HostRange *find_range(Session *session, uint64_t address) {
    for (ptrdiff_t i = 0; i < arrlen(session->ranges); i++)
        if (address - session->ranges[i].address < session->ranges[i].size)
            return &session->ranges[i];
    return NULL;
}

static void watch(Session *session, const HostRange *range) {
    child_run_upcall(session, (Upcall){UPCALL_WATCH, range->address, range->size,
                                       range->kind == RANGE_DEVICE_VARIABLE});
}

static void pull_part(Session *session, HostRange *range, uint64_t first, uint64_t end) {
    Object *object = range->object;
    if (!child_read(session, range->address + first, range->agreed + first, end - first)) return;
    if (memcmp(object->bytes + first, range->agreed + first, end - first) != 0) {
        memcpy(object->bytes + first, range->agreed + first, end - first);
        object->version++;
    }
}

static void pull(Session *session, HostRange *range) {
    pull_part(session, range, 0, range->shared_first);
    pull_part(session, range, range->shared_end, range->size);
    uint64_t stores = session->machine->origins.stores;
    if (!range->shared_end || range->undefined_stores != stores)
        memset(range->object->definedness, DEFINED, range->size);
    range->undefined_stores = stores;
    range->version = range->object->version;
}

// Only what has changed, since another of the host's threads may be writing the rest.
static void push_part(Session *session, HostRange *range, uint64_t first, uint64_t end) {
    const uint8_t *bytes = range->object->bytes;
    enum { STRIDE = 256 }; // memcmp is many times as fast as a loop over bytes
    while (end - first > STRIDE && !memcmp(bytes + first, range->agreed + first, STRIDE))
        first += STRIDE;
    while (end - first > STRIDE &&
           !memcmp(bytes + end - STRIDE, range->agreed + end - STRIDE, STRIDE))
        end -= STRIDE;
    while (first < end && bytes[first] == range->agreed[first]) first++;
    while (first < end && bytes[end - 1] == range->agreed[end - 1]) end--;
    child_write(session, range->address + first, bytes + first, end - first, NULL, 0);
}

static void push(Session *session, HostRange *range) {
    if (range->version == range->object->version) return;
    push_part(session, range, 0, range->shared_first);
    push_part(session, range, range->shared_end, range->size);
}

// The pages that lie wholly inside a __managed__ array are mapped by both sides.
static void share_pages(Session *session, HostRange *range) {
    uint64_t first = round_up(range->address, PAGE_STEP) - range->address;
    if (range->size < first + PAGE_STEP) return;
    uint64_t size = (range->size - first) / PAGE_STEP * PAGE_STEP,
             skip = range->address % PAGE_STEP;
    uint64_t start = move_to_shared_file(session, range->object, skip);
    if (!start || !child_run_upcall(session, (Upcall){UPCALL_MAP, range->address + first, size,
                                                      start + skip + first}))
        return;
    range->shared_first = first;
    range->shared_end = first + size;
}

void pull_mirrors(Session *session) {
    const SessionHooks *hooks = &session->options.hooks;
    if (session->has_pulled) return;
    for (ptrdiff_t i = 0; i < arrlen(session->ranges); i++)
        if (session->ranges[i].agreed) pull(session, &session->ranges[i]);
    if (hooks->device_takes_memory) hooks->device_takes_memory(hooks->context);
    session->has_pulled = true;
}

void push_mirrors(Session *session) {
    const SessionHooks *hooks = &session->options.hooks;
    if (!session->has_pulled) return;
    if (hooks->host_takes_memory) hooks->host_takes_memory(hooks->context);
    for (ptrdiff_t i = 0; i < arrlen(session->ranges); i++)
        if (session->ranges[i].agreed) push(session, &session->ranges[i]);
    session->has_pulled = false;
}

// Most registered memory is only copied from and to, and for that it needs no mirror.
static void mirror_registered(Session *session, HostRange *range) {
    range->agreed = calloc(range->size, 1);
    if (range->agreed)
        range->object =
            memory_allocate(&session->machine->memory, SPACE_PINNED, range->size, range->site);
    if (range->object) {
        watch(session, range);
    } else {
        free(range->agreed);
        range->agreed = NULL;
    }
}

uint64_t device_address_of(Session *session, uint64_t address) {
    HostRange *range = find_range(session, address);
    // A pointer just past an array still belongs to it.
    if (!range) range = find_range(session, address - 1);
    if (!range || range->kind == RANGE_DEVICE_VARIABLE) return address;
    if (!range->object) mirror_registered(session, range);
    return range->object ? range->object->address + (address - range->address) : address;
}

static Object *find_variable(const Session *session, const char *symbol) {
    const Machine *machine = session->machine;
    for (ptrdiff_t i = 0; i < arrlen(machine->module->objects); i++) {
        const char *known = machine->module->objects[i].symbol;
        Object *object = memory_static_object(&machine->memory, i);
        if (known && !strcmp(known, symbol) && object && object->bytes) return object;
    }
    return NULL;
}

cudaError_t serve_register_variable(Session *session, Answer *answer) {
    (void)answer;
    char *symbol = child_text(session);
    Object *object = find_variable(session, symbol);
    free(symbol);
    if (!object || find_range(session, session->request.address)) return cudaSuccess;
    HostRange range = {RANGE_DEVICE_VARIABLE, session->request.address, object->size,
                       .object = object};
    if (object->space == SPACE_MANAGED) {
        range.kind = RANGE_MANAGED_VARIABLE;
        range.agreed = duplicate(object->bytes, object->size);
        child_write(session, range.address, object->bytes, range.size, NULL, 0);
        share_pages(session, &range);
    }
    // One with a value may be a constant, which the host has a good copy of.
    if (range.agreed || !object->declaration->initial) watch(session, &range);
    arrput(session->ranges, range);
    return cudaSuccess;
}

cudaError_t serve_find_variable(Session *session, Answer *answer) {
    const HostRange *range = find_range(session, session->request.address);
    if (!range || range->kind == RANGE_REGISTERED || range->address != session->request.address)
        return fail_call(session, cudaErrorInvalidSymbol,
                         "the symbol must be a __device__ or __constant__ variable itself, not its "
                         "address or its name in quotes");
    answer->address = range->object->address;
    answer->value = range->size;
    return cudaSuccess;
}

cudaError_t serve_register_memory(Session *session, Answer *answer) {
    (void)answer;
    uint64_t address = session->request.address, size = session->request.size;
    if (!address || !size || size > MAX_OBJECT_BYTES || is_device_address(address))
        return fail_call(session, cudaErrorInvalidValue,
                         "the range must be ordinary host memory, and not empty");
    for (ptrdiff_t i = 0; i < arrlen(session->ranges); i++)
        if (address - session->ranges[i].address < session->ranges[i].size ||
            session->ranges[i].address - address < size)
            return fail_call(session, cudaErrorHostMemoryAlreadyRegistered,
                             "part of the range is registered already");
    HostRange range = {RANGE_REGISTERED, address, size, .site = session->site};
    arrput(session->ranges, range);
    return cudaSuccess;
}

static void unregister(Session *session, HostRange *range) {
    push_mirrors(session);
    if (range->object) {
        child_run_upcall(session, (Upcall){.kind = UPCALL_UNWATCH, .address = range->address});
        release_object(session, range->object, session->site);
    }
    free(range->agreed);
    ptrdiff_t index = range - session->ranges;
    arrdel(session->ranges, index);
}

void unregister_all_memory(Session *session) {
    for (ptrdiff_t i = arrlen(session->ranges) - 1; i >= 0; i--)
        if (session->ranges[i].kind == RANGE_REGISTERED) unregister(session, &session->ranges[i]);
}

cudaError_t serve_unregister_memory(Session *session, Answer *answer) {
    HostRange *range = find_range(session, session->request.address);
    if (!range || range->kind != RANGE_REGISTERED)
        return fail_call(session, cudaErrorHostMemoryNotRegistered, "the memory is not registered");
    if (range->address != session->request.address)
        return fail_call(session, cudaErrorInvalidValue,
                         "the pointer is not at the start of the registered range");
    cudaError_t error = serve_wait_for_device(session, answer);
    if (!error) unregister(session, range);
    return error;
}
