// The program's side of optimising its hot loops: see sim/front/plugin/loops.hpp.
#include "sim/runtime/hot_loops.h"

#include "sim/runtime/host/host.h"

#include <dlfcn.h>
#include <errno.h>

// By whether the accesses are watched.
struct HotState {
    _Atomic(HotLoop **) loops[2];
    bool has_failed[2];
};

static HotLoop **load_nest(const HotNest *nest, const char *path, unsigned image) {
    void *library = dlopen(path, RTLD_NOW);
    void *addresses = library ? dlsym(library, HOT_ADDRESSES_SYMBOL) : NULL;
    if (!addresses) return NULL;
    memcpy(addresses, (const void *)nest->addresses, nest->address_count * sizeof(void *));
    warpstep_add_image(path, image);
    return (HotLoop **)dlsym(library, HOT_LOOPS_SYMBOL);
}

static void ask_for_nest(HotNest *nest, bool is_watched, Caller caller) {
    warpstep_lock();
    if (!nest->state) nest->state = calloc(1, sizeof *nest->state);
    struct HotState *state = nest->state;
    if (state && !state->loops[is_watched] && !state->has_failed[is_watched]) {
        Request request = {.call = CALL_COMPILE_NEST,
                           .address = (uintptr_t)nest->bitcode,
                           .size = nest->bitcode_size,
                           .nest = 2 * nest->index + is_watched};
        Answer answer = warpstep_exchange(&request, caller);
        bool is_ready = !answer.error && answer.value == NEST_READY;
        if (is_ready)
            state->loops[is_watched] = load_nest(nest, (const char *)warpstep_link.mailbox->window,
                                                 (unsigned)answer.address);
        state->has_failed[is_watched] = answer.error || answer.value != NEST_COMPILING;
    }
    warpstep_unlock();
}

HotLoop *__warpstep_hot_loop(HotNest *nest, uint32_t index);
HotLoop *__warpstep_hot_loop(HotNest *nest, uint32_t index) {
    // While a kernel waits, the hooks are what gives it its turns.
    bool may_enter = !warpstep_link.status.is_busy;
    bool is_watched = warpstep_shares_memory() || warpstep_tracked.start < warpstep_tracked.end;
    if (may_enter && !(nest->state && nest->state->loops[is_watched]) &&
        !warpstep_link.is_called_back) {
        int program_errno = errno;
        ask_for_nest(nest, is_watched, HERE);
        errno = program_errno;
    }
    HotLoop **loops = may_enter && nest->state ? nest->state->loops[is_watched] : NULL;
    nest->countdown = loops ? 0 : ROUNDS_BETWEEN_REQUESTS;
    return loops ? loops[index] : NULL;
}

// Where an access may begin without a further call.
typedef struct {
    uintptr_t start, count;
} Starts;

Starts __warpstep_hot_access(const void *pointer, size_t size, HotAccess access);
Starts __warpstep_hot_access(const void *pointer, size_t size, HotAccess access) {
    uintptr_t address = (uintptr_t)pointer;
    Addresses quiet = warpstep_untracked_around(address, warpstep_unshared_around(address));
    if (quiet.start <= address && address + size <= quiet.end)
        return (Starts){quiet.start, quiet.end - quiet.start - size + 1};
    if (!size) return (Starts){0};
    if (access == HOT_COPY_FROM && may_be_shared(address) &&
        warpstep_is_shared(address, size, ACCESS_READ, HERE))
        warpstep_use_shared(address, size, ACCESS_READ, WARPSTEP_RELAXED, HERE);
    if (access != HOT_COPY_FROM)
        warpstep_note(pointer, size, access == HOT_STORE ? ACCESS_WRITE : ACCESS_READ, HERE);
    if (access == HOT_LOAD && may_be_undefined(address)) warpstep_check_load(address, HERE);
    return (Starts){0};
}
