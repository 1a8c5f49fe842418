// The host's own loads and stores, as its hooks logged them: each is news for the observers.
#include "sim/runtime/runtime.h"

enum { RECENT_COPIES = 256 };

// The copy that brought the byte: the one that the host names, or else the last to its address.
static const UndefinedCopy *find_copy(const Session *session, const HostAccess *access) {
    const UndefinedCopy *copies = session->undefined_copies;
    size_t count = arrlenu(copies);
    if (access->copy) return access->copy <= count ? &copies[access->copy - 1] : NULL;
    for (size_t age = 1; age <= SMALLER(count, RECENT_COPIES); age++)
        if (access->address - copies[count - age].target < copies[count - age].size)
            return &copies[count - age];
    return NULL;
}

static void report_undefined_load(Session *session, const HostAccess *access, HostFault fault) {
    const UndefinedCopy *copy = find_copy(session, access);
    fault.kind = HOST_UNDEFINED_LOAD;
    fault.origin = access->origin;
    if (copy) {
        // The host may have moved the bytes on since.
        uint64_t within = access->address - copy->target;
        fault.other_site = copy->site;
        fault.object = copy->object;
        fault.offset =
            (int64_t)(copy->offset + (within < copy->size ? within : copy->first_undefined));
    } else {
        fault.object = memory_object_at(&session->machine->memory, access->address);
        fault.offset = (uint32_t)access->address;
    }
    if (fault.object && fault.origin != DEFINED) report_host_fault(session, fault);
}

// `fault` describes the access, whether or not there is anything wrong with it.
static void judge(Session *session, const HostAccess *access, HostFault fault, bool is_allowed) {
    const Object *object = fault.object;
    bool starts_inside = fault.offset >= 0 && (uint64_t)fault.offset < object->size;
    uint64_t size =
        starts_inside ? SMALLER(access->size, object->size - (uint64_t)fault.offset) : 0;
    if (is_allowed && !object->is_freed && size) {
        WarpstepOrder order = (WarpstepOrder)SMALLER(access->order, WARPSTEP_CLASSIC);
        RangeAccess range = {session->accessor,      fault.site, fault.access, order, object,
                             (uint64_t)fault.offset, size};
        NOTIFY(session->machine, range_access, &range);
        if (size == access->size) return;
        fault.offset = (int64_t)object->size;
        fault.count = 1;
    }
    fault.kind = !is_allowed        ? HOST_DEVICE_POINTER
                 : object->is_freed ? HOST_USE_AFTER_FREE
                                    : HOST_OUT_OF_BOUNDS;
    session->host_has_strayed = true;
    report_host_fault(session, fault);
}

void judge_host_access(Session *session, const HostAccess *access) {
    if (access->is_fence) {
        NOTIFY(session->machine, host_fence, session->accessor, (WarpstepOrder)access->order);
        return;
    }
    HostFault fault = {.site = host_site(session, access->callers),
                       .count = access->count,
                       .access = (AccessKind)SMALLER(access->kind, ACCESS_ATOMIC_UPDATE)};
    // Of one access, where a loop's have been joined.
    fault.size = LARGER(access->size / LARGER(access->count, 1), 1);
    if (access->is_undefined) {
        report_undefined_load(session, access, fault);
    } else if (access->is_free) {
        fault.kind = HOST_WRONG_FREE;
        fault.object = memory_object_near(&session->machine->memory, access->address);
        session->host_has_strayed = true;
        if (fault.object) report_host_fault(session, fault);
    } else if (is_device_address(access->address)) {
        const Memory *memory = &session->machine->memory;
        const Object *object = memory_object_near(memory, access->address);
        if (!object) return;
        fault.object = object;
        fault.offset = (int64_t)(access->address - object->address);
        // A mirror is at another address in the host.
        bool is_shared = object->space == SPACE_MANAGED || object->space == SPACE_PINNED;
        judge(session, access, fault,
              is_shared && !object->declaration && (object->borrows_storage || object->is_freed));
    } else {
        // Variables lie side by side, so a range may go on in the next.
        HostAccess rest = *access;
        for (const HostRange *range;
             rest.size && (range = find_range(session, rest.address)) && range->object;) {
            HostAccess part = rest;
            part.size = SMALLER(rest.size, range->address + range->size - rest.address);
            fault.object = range->object;
            fault.offset = (int64_t)(rest.address - range->address);
            judge(session, &part, fault, range->kind != RANGE_DEVICE_VARIABLE);
            rest.address += part.size;
            rest.size -= part.size;
        }
    }
}

void read_access_log(Session *session) {
    Mailbox *mailbox = session->child.mailbox;
    uint32_t length = mailbox->log_length;
    for (uint32_t i = 0; i < SMALLER(length, LOG_CAPACITY); i++) {
        HostAccess access = mailbox->log[i];
        judge_host_access(session, &access);
    }
    mailbox->log_length = 0;
}
