// A host that polls gives the device its turns. One that polls in vain for long is deadlocked.
#include "sim/runtime/host/host.h"

enum { RECENT_ADDRESSES = 1021, EAGER_POLLS = 16, CLOCK_INTERVAL = 1024 };
enum { STORES_IN_STEP = 2, MOST_STORES_AHEAD = 4096, LOOKS_BEFORE_WAITING = 3 };

static uint64_t recent[RECENT_ADDRESSES];
static uint64_t idle_polls; // since anything changed
static double idle_since;
static unsigned store_count, looks_since_store;

void warpstep_note_progress(void) { idle_polls = 0; }

// Whether the host's loop has a way out of its own, such as a timer, cannot be seen from here.
static bool is_out_of_patience(void) {
    if (idle_polls > CLOCK_INTERVAL * 8 && idle_polls % CLOCK_INTERVAL) return false;
    double now = monotonic_seconds();
    if (idle_polls == EAGER_POLLS) idle_since = now;
    if ((now - idle_since) * 1000 < warpstep_link.mailbox->patience_ms) return false;
    idle_since = now;
    return !warpstep_has_other_threads();
}

WaitMode warpstep_polling_wait_mode(uint64_t address) {
    // Walking through an array is not waiting.
    if (recent[address % RECENT_ADDRESSES] != address) idle_polls = 0;
    recent[address % RECENT_ADDRESSES] = address;
    if (++idle_polls < EAGER_POLLS) return WAIT_ONE_TURN;
    if (is_out_of_patience()) return WAIT_OR_DEADLOCK;
    // Stalled kernels need another turn only if a library has written something behind our back.
    return idle_polls & (idle_polls - 1) ? WAIT_NEVER : WAIT_ONE_TURN;
}

// The device keeps up with the host's first stores, and then the host goes on alone until it has to
// wait. So a queue is seen both empty and full, and the mistakes of either state can show.
static bool runs_ahead(uint64_t address, AccessKind kind) {
    bool is_ahead = store_count >= STORES_IN_STEP;
    if (kind == ACCESS_ATOMIC_WRITE) {
        store_count = (store_count + 1) % MOST_STORES_AHEAD;
        looks_since_store = 0;
        return is_ahead;
    }
    bool is_first_look = recent[address % RECENT_ADDRESSES] != address;
    if (is_first_look || ++looks_since_store > LOOKS_BEFORE_WAITING) store_count = 0;
    return store_count >= STORES_IN_STEP;
}

void warpstep_poll(uint64_t address, AccessKind kind, Caller caller) {
    if (warpstep_link.is_called_back || warpstep_link.is_forked) return;
    bool is_ahead = runs_ahead(address, kind);
    WaitMode wait_mode = warpstep_polling_wait_mode(address);
    if (is_ahead && idle_polls < EAGER_POLLS) return;
    if (wait_mode == WAIT_NEVER || (wait_mode == WAIT_ONE_TURN && !warpstep_link.status.is_busy))
        return;
    Request request = {.call = CALL_POLL, .wait_mode = wait_mode, .address = address};
    if (warpstep_exchange(&request, caller).error) warpstep_stop();
}
