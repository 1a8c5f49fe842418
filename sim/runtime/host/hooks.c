// Host code is compiled as if for two sanitizers, so it calls one of these before each load and
// store, and in place of each atomic operation. ThreadSanitizer's hooks follow shared memory, and
// AddressSanitizer's undefined bytes in ordinary memory. Nearly all calls return after one test.
#include "sim/runtime/host/host.h"

// A loop that waits on plain memory is a race, but it must come to an end to be reported.
enum { PLAIN_ACCESSES_PER_TURN = 1 << 16 };

// This thread's last atomic or volatile read of shared memory.
static _Thread_local struct {
    uintptr_t address;
    size_t size;
    uint64_t turn;
    bool is_volatile;
} last_read;

static void repeat_last_read(Caller caller) {
    if (last_read.address && (!is_device_address(last_read.address) ||
                              warpstep_definedness(last_read.address, last_read.size)))
        warpstep_use_shared(last_read.address, last_read.size, ACCESS_ATOMIC_READ, WARPSTEP_CLASSIC,
                            caller);
    last_read.address = 0;
}

static void use_plainly(uintptr_t address, size_t size, AccessKind kind, Caller caller) {
    static _Thread_local unsigned count;
    if (kind == ACCESS_WRITE) warpstep_note_progress();
    if (warpstep_link.status.is_busy && ++count % PLAIN_ACCESSES_PER_TURN == 0 &&
        !warpstep_link.is_called_back)
        warpstep_exchange(&(Request){.call = CALL_POLL, .wait_mode = WAIT_ONE_TURN}, caller);
    warpstep_use_shared(address, size, kind, WARPSTEP_RELAXED, caller);
}

void warpstep_note(const volatile void *pointer, size_t size, AccessKind kind, Caller caller) {
    uintptr_t address = (uintptr_t)pointer;
    if (may_be_shared(address) && warpstep_is_shared(address, size, kind, caller)) {
        // A volatile read happens after its hook, when another thread may have let the device move.
        if (last_read.is_volatile && last_read.turn != warpstep_link.turns) {
            last_read.is_volatile = false;
            if (warpstep_has_other_threads()) repeat_last_read(caller);
        }
        use_plainly(address, size, kind, caller);
        if (kind == ACCESS_READ) warpstep_check_shared_load(address, caller);
    } else if (kind == ACCESS_WRITE) {
        warpstep_untrack(address, size);
    }
}

// Most loops over managed memory run while the device is idle, and meet only defined values.
static inline bool is_quickly_noted(uintptr_t address, size_t size, AccessKind kind) {
    if (kind >= ACCESS_ATOMIC_READ || warpstep_link.status.wants_log) return false;
    uint8_t *definedness = warpstep_definedness(address, size);
    if (definedness && kind == ACCESS_WRITE) {
        memset(definedness, DEFINED, size);
        warpstep_note_progress();
    }
    return definedness && *definedness == DEFINED;
}

// An atomic or volatile access stands between these two. The device has a turn first.
static bool begin_atomic(const volatile void *pointer, size_t size, AccessKind kind,
                         Caller caller) {
    uintptr_t address = (uintptr_t)pointer;
    if (!may_be_shared(address) || !warpstep_is_shared(address, size, kind, caller)) {
        if (kind == ACCESS_ATOMIC_READ) return false;
        if (warpstep_link.is_called_back) warpstep_link.mailbox->callback_signalled = 1;
        warpstep_untrack(address, size);
        return false;
    }
    warpstep_lock();
    warpstep_poll(address, kind, caller);
    if (kind != ACCESS_ATOMIC_WRITE) warpstep_check_shared_load(address, caller);
    return true;
}

static void end_atomic(const volatile void *pointer, size_t size, AccessKind kind, int order,
                       bool changes, Caller caller) {
    uintptr_t address = (uintptr_t)pointer;
    if (changes) warpstep_note_progress();
    warpstep_use_shared(address, size, kind, (WarpstepOrder)order, caller);
    if (kind != ACCESS_ATOMIC_WRITE) {
        last_read.address = address;
        last_read.size = size;
        last_read.turn = warpstep_link.turns;
        last_read.is_volatile = order == WARPSTEP_CLASSIC;
    }
    warpstep_unlock();
}

static void note_volatile(const void *pointer, size_t size, AccessKind kind, Caller caller) {
    if (begin_atomic(pointer, size, kind, caller))
        end_atomic(pointer, size, kind, WARPSTEP_CLASSIC, kind == ACCESS_ATOMIC_WRITE, caller);
}

static void *move(void *to, const void *from, size_t size, Caller caller) {
    if (!size) return to;
    uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    if (may_be_shared(source) && warpstep_is_shared(source, size, ACCESS_READ, caller))
        use_plainly(source, size, ACCESS_READ, caller);
    const uint8_t *source_definedness = warpstep_definedness(source, size);
    uint8_t *target_definedness = warpstep_definedness(target, size);
    bool is_shared =
        may_be_shared(target) && warpstep_is_shared(target, size, ACCESS_WRITE, caller);
    if (source_definedness && target_definedness) {
        warpstep_note_progress();
        memmove(target_definedness, source_definedness, size);
        if (warpstep_link.status.wants_log)
            warpstep_log((HostAccess){.address = target, .size = size, .kind = ACCESS_WRITE},
                         caller);
    } else if (is_shared) {
        use_plainly(target, size, ACCESS_WRITE, caller);
    }
    memmove(to, from, size);
    if (!is_shared) warpstep_track_copy(target, source, size, caller);
    return to;
}

// Nobody but the compiler calls these, so each is declared where it is defined.
#define HOOK(type, name, ...)                                                                      \
    type __##name(__VA_ARGS__);                                                                    \
    type __##name(__VA_ARGS__)

#define ACCESS_HOOK(name, size, note, kind)                                                        \
    HOOK(void, tsan_##name, const void *pointer) {                                                 \
        uintptr_t address = (uintptr_t)pointer;                                                    \
        if (UNLIKELY(may_be_shared(address)) && !is_quickly_noted(address, size, kind))            \
            note(pointer, size, kind, HERE);                                                       \
    }

#define ACCESS_HOOKS(prefix, size)                                                                 \
    ACCESS_HOOK(prefix##read##size, size, warpstep_note, ACCESS_READ)                              \
    ACCESS_HOOK(prefix##write##size, size, warpstep_note, ACCESS_WRITE)                            \
    ACCESS_HOOK(prefix##volatile_read##size, size, note_volatile, ACCESS_ATOMIC_READ)              \
    ACCESS_HOOK(prefix##volatile_write##size, size, note_volatile, ACCESS_ATOMIC_WRITE)

#define UPDATE_HOOK(bits, name, builtin)                                                           \
    HOOK(uint##bits##_t, tsan_atomic##bits##_##name, uint##bits##_t *pointer,                      \
         uint##bits##_t value, int order) {                                                        \
        bool is_shared = begin_atomic(pointer, sizeof value, ACCESS_ATOMIC_UPDATE, HERE);          \
        uint##bits##_t old = builtin(pointer, value, __ATOMIC_SEQ_CST);                            \
        if (is_shared)                                                                             \
            end_atomic(pointer, sizeof value, ACCESS_ATOMIC_UPDATE, order, *pointer != old, HERE); \
        return old;                                                                                \
    }

#define ATOMIC_HOOKS(bits)                                                                         \
    HOOK(uint##bits##_t, tsan_atomic##bits##_load, const uint##bits##_t *pointer, int order) {     \
        bool is_shared = begin_atomic(pointer, sizeof *pointer, ACCESS_ATOMIC_READ, HERE);         \
        uint##bits##_t value = __atomic_load_n(pointer, __ATOMIC_SEQ_CST);                         \
        if (is_shared) end_atomic(pointer, sizeof value, ACCESS_ATOMIC_READ, order, false, HERE);  \
        return value;                                                                              \
    }                                                                                              \
    HOOK(void, tsan_atomic##bits##_store, uint##bits##_t *pointer, uint##bits##_t value,           \
         int order) {                                                                              \
        bool is_shared = begin_atomic(pointer, sizeof value, ACCESS_ATOMIC_WRITE, HERE);           \
        bool changes = __atomic_exchange_n(pointer, value, __ATOMIC_SEQ_CST) != value;             \
        if (is_shared)                                                                             \
            end_atomic(pointer, sizeof value, ACCESS_ATOMIC_WRITE, order, changes, HERE);          \
    }                                                                                              \
    HOOK(uint##bits##_t, tsan_atomic##bits##_compare_exchange_val, uint##bits##_t *pointer,        \
         uint##bits##_t expected, uint##bits##_t value, int order, int failure_order) {            \
        warpstep_excuse_first_guess((uintptr_t)pointer, sizeof value);                             \
        bool is_shared = begin_atomic(pointer, sizeof value, ACCESS_ATOMIC_UPDATE, HERE);          \
        bool swaps = __atomic_compare_exchange_n(pointer, &expected, value, false,                 \
                                                 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);              \
        if (is_shared)                                                                             \
            end_atomic(pointer, sizeof value, swaps ? ACCESS_ATOMIC_UPDATE : ACCESS_ATOMIC_READ,   \
                       swaps ? order : failure_order, swaps &&value != expected, HERE);            \
        return expected;                                                                           \
    }                                                                                              \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

ACCESS_HOOKS(, 1)
ACCESS_HOOKS(, 2)
ACCESS_HOOKS(, 4)
ACCESS_HOOKS(, 8)
ACCESS_HOOKS(, 16)
ACCESS_HOOKS(unaligned_, 2)
ACCESS_HOOKS(unaligned_, 4)
ACCESS_HOOKS(unaligned_, 8)
ACCESS_HOOKS(unaligned_, 16)
ACCESS_HOOK(vptr_read, sizeof(void *), warpstep_note, ACCESS_READ)
ACCESS_HOOK(vptr_update, sizeof(void *), warpstep_note, ACCESS_WRITE)
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

HOOK(void, tsan_atomic_thread_fence, int order) {
    atomic_thread_fence(memory_order_seq_cst);
    // It counts as an atomic in the log, so that no access is moved across it.
    if (warpstep_link.status.wants_log)
        warpstep_log((HostAccess){.kind = ACCESS_ATOMIC_UPDATE, .order = order, .is_fence = true},
                     HERE);
}

HOOK(void, tsan_atomic_signal_fence, int order) { (void)order; }
HOOK(void, tsan_init, void) {}
HOOK(void *, tsan_memcpy, void *to, const void *from, size_t size) {
    return move(to, from, size, HERE);
}
HOOK(void *, tsan_memmove, void *to, const void *from, size_t size) {
    return move(to, from, size, HERE);
}

HOOK(void *, tsan_memset, void *to, int value, size_t size) {
    if (size) warpstep_note(to, size, ACCESS_WRITE, HERE);
    return memset(to, value, size);
}

#define LOAD_HOOK(name)                                                                            \
    HOOK(void, asan_##name, uintptr_t address) {                                                   \
        if (UNLIKELY(may_be_undefined(address))) warpstep_check_load(address, HERE);               \
    }

#define UNDEFINED_HOOKS(size)                                                                      \
    LOAD_HOOK(load##size)                                                                          \
    HOOK(void, asan_store##size, uintptr_t address) {                                              \
        if (UNLIKELY(may_be_undefined(address) || may_be_undefined(address + (size) - 1)))         \
            warpstep_untrack(address, size);                                                       \
    }

UNDEFINED_HOOKS(1)
UNDEFINED_HOOKS(2)
UNDEFINED_HOOKS(4)
UNDEFINED_HOOKS(8)
UNDEFINED_HOOKS(16)
LOAD_HOOK(loadN)
HOOK(void, asan_storeN, uintptr_t address, size_t size) { warpstep_untrack(address, size); }
HOOK(void, asan_handle_no_return, void) {}
