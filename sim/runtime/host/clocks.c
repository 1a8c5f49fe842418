// A program that reads the host's clock, launches a kernel and reads the clock again has timed the
// simulator, and is told so. These stand in front of the libraries' clocks, and change no reading.
#include "sim/runtime/host/host.h"

#include <dlfcn.h>
#include <sys/select.h>

static _Atomic unsigned readings;
static _Atomic bool has_launched, has_timed;

void warpstep_note_launch(void) { has_launched = true; }

// Readings come in pairs, and launches between two pairs have not been timed. But one more reading
// after a pair is taken for the end of a second lap, unless yet another follows.
static void note_reading(const void *return_address) {
    if (!warpstep_is_in_program((uintptr_t)return_address)) return;
    unsigned count = ++readings;
    bool spans_launch = atomic_exchange(&has_launched, false) && count > 1;
    if (spans_launch && count % 2 == 0) has_timed = true;
    if (warpstep_link.mailbox && !warpstep_link.is_forked)
        warpstep_link.mailbox->timed_simulator = has_timed || spans_launch;
}

#define STAND_IN(Result, name, parameters, arguments)                                              \
    Result name parameters {                                                                       \
        static __typeof__(name) *real;                                                             \
        if (!real) *(void **)&real = dlsym(RTLD_NEXT, #name);                                      \
        note_reading(__builtin_return_address(0));                                                 \
        return real arguments;                                                                     \
    }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
// std::chrono's steady_clock::now, and system_clock::now, which is also high_resolution_clock's.
int64_t _ZNSt6chrono3_V212steady_clock3nowEv(void);
int64_t _ZNSt6chrono3_V212system_clock3nowEv(void);
// Not from <sys/time.h>, where the type of its second parameter depends on glibc's version.
int gettimeofday(struct timeval *time, void *zone);

STAND_IN(clock_t, clock, (void), ())
STAND_IN(int, clock_gettime, (clockid_t which, struct timespec *time), (which, time))
STAND_IN(int, timespec_get, (struct timespec * time, int base), (time, base))
STAND_IN(int, gettimeofday, (struct timeval * time, void *zone), (time, zone))

static int64_t nanoseconds(clockid_t which) {
    struct timespec time;
    clock_gettime(which, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

// These two cannot pass the call on: a linker that finds them here may leave the C++ library out.
int64_t _ZNSt6chrono3_V212steady_clock3nowEv(void) {
    note_reading(__builtin_return_address(0));
    return nanoseconds(CLOCK_MONOTONIC);
}

int64_t _ZNSt6chrono3_V212system_clock3nowEv(void) {
    note_reading(__builtin_return_address(0));
    return nanoseconds(CLOCK_REALTIME);
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
