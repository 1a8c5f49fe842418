// The host's accesses wait in the mailbox until the device's next turn. Those of one instruction
// are joined into ranges, so that a loop over an array leaves one entry.
#include "sim/runtime/host/host.h"

enum { OPEN_ENTRIES = 251 };

typedef struct {
    uintptr_t instruction;
    uint64_t turn;
    uint32_t index;
} OpenEntry;

static OpenEntry open_entries[OPEN_ENTRIES];
static OpenEntry last_atomic; // nothing may be moved back across it

static OpenEntry *slot_for(Caller caller, unsigned kind, bool is_undefined) {
    return &open_entries[(caller.return_address * 4 + (kind & 1) * 2 + is_undefined) %
                         OPEN_ENTRIES];
}

static bool is_open(const OpenEntry *open, Caller caller) {
    return open->instruction == caller.return_address && open->turn == warpstep_link.turns &&
           (last_atomic.turn != open->turn || last_atomic.index <= open->index);
}

static bool join(HostAccess *entry, const HostAccess *access) {
    if (entry->kind != access->kind || entry->is_undefined != access->is_undefined) return false;
    if (access->is_undefined) return entry->origin == access->origin && entry->copy == access->copy;
    if (access->kind >= ACCESS_ATOMIC_READ)
        return entry->address == access->address && entry->order == access->order &&
               entry == &warpstep_link.mailbox->log[warpstep_link.mailbox->log_length - 1];
    uint64_t end = entry->address + entry->size, access_end = access->address + access->size;
    if (access->address > end || access_end < entry->address) return false;
    entry->address = SMALLER(entry->address, access->address);
    entry->size = LARGER(end, access_end) - entry->address;
    return true;
}

bool warpstep_is_logging_undefined(Caller caller) {
    return is_open(slot_for(caller, ACCESS_READ, true), caller);
}

void warpstep_log(HostAccess access, Caller caller) {
    if (warpstep_link.is_forked) return;
    warpstep_lock();
    Mailbox *mailbox = warpstep_link.mailbox;
    OpenEntry *open = slot_for(caller, access.kind, access.is_undefined);
    HostAccess *entry = &mailbox->log[open->index];
    if (!is_open(open, caller) || !join(entry, &access)) {
        if (mailbox->log_length == LOG_CAPACITY)
            warpstep_exchange(&(Request){.call = CALL_EMPTY_LOG}, caller);
        *open = (OpenEntry){caller.return_address, warpstep_link.turns, mailbox->log_length};
        if (access.kind >= ACCESS_ATOMIC_READ) last_atomic = *open;
        entry = &mailbox->log[mailbox->log_length++];
        *entry = access;
        entry->callers = warpstep_callers(caller);
    }
    entry->count++;
    warpstep_unlock();
}

void warpstep_excuse_first_guess(uintptr_t address, size_t size) {
    enum { LOOK_BACK = 8 }; // entries, for what the new value was computed from
    if (!warpstep_link.status.wants_log || !may_be_shared(address)) return;
    warpstep_lock();
    Mailbox *mailbox = warpstep_link.mailbox;
    for (uint32_t age = 1; age <= SMALLER(mailbox->log_length, LOOK_BACK); age++) {
        HostAccess *read = &mailbox->log[mailbox->log_length - age];
        if (read->kind == ACCESS_READ && !read->is_undefined && read->address == address &&
            read->size == size)
            read->kind = ACCESS_ATOMIC_READ;
    }
    warpstep_unlock();
}
