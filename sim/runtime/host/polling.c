// A host that polls gives the device its turns. One that polls in vain for long is deadlocked.
#include "sim/runtime/host/host.h"

enum { RECENT_ADDRESSES = 1021, EAGER_POLLS = 16, CLOCK_INTERVAL = 1024 };

static uint64_t recent[RECENT_ADDRESSES];
static uint64_t idle_polls; // since anything changed
static double idle_since;

void warpstep_note_progress(void) { idle_polls = 0; }

// Whether the host's loop has a way out of its own, such as a timer, cannot be seen from here.
static bool is_out_of_patience(void) {
    if (idle_polls > CLOCK_INTERVAL * 8 && idle_polls % CLOCK_INTERVAL) return false;
    double now = seconds_now();
    if (idle_polls == EAGER_POLLS) idle_since = now;
    if ((now - idle_since) * 1000 < warpstep_link.mailbox->patience_ms) return false;
    idle_since = now;
    return !warpstep_has_other_threads();
}

Effort warpstep_polling_effort(uint64_t address) {
    // Walking through an array is not waiting.
    if (recent[address % RECENT_ADDRESSES] != address) idle_polls = 0;
    recent[address % RECENT_ADDRESSES] = address;
    if (++idle_polls < EAGER_POLLS) return EFFORT_TURN;
    if (is_out_of_patience()) return EFFORT_GIVE_UP;
    // Stalled kernels need another turn only if a library has written something behind our back.
    return idle_polls & (idle_polls - 1) ? EFFORT_LOOK : EFFORT_TURN;
}

void warpstep_poll(uint64_t address, Caller caller) {
    if (warpstep_link.is_called_back || warpstep_link.is_forked) return;
    Effort effort = warpstep_polling_effort(address);
    if (effort == EFFORT_LOOK || (effort == EFFORT_TURN && !warpstep_link.status.is_busy)) return;
    Request request = {.call = CALL_POLL, .effort = effort, .address = address};
    if (warpstep_exchange(&request, caller).error) warpstep_stop();
}
