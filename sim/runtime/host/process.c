// Where the program is in its code, and how it ends when that is not by choice.
#include "sim/runtime/host/host.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

extern const char __executable_start[], etext[];

static uintptr_t load_address;

static bool is_in_program(uintptr_t address) {
    return address >= (uintptr_t)__executable_start && address < (uintptr_t)etext;
}

// All of the program's own functions keep a frame pointer; a library's need not.
void *const *warpstep_outer_frame(void *const *frame) {
    void *const *outer = frame[0];
    return is_in_program((uintptr_t)frame[1]) && outer > frame ? outer : NULL;
}

void *const *warpstep_frame_holding(uintptr_t address, Caller caller) {
    if (address < (uintptr_t)__builtin_frame_address(0)) return NULL;
    void *const *frame = caller.frame;
    while (frame && (uintptr_t)frame < address) frame = warpstep_outer_frame(frame);
    return frame;
}

Callers warpstep_callers(Caller caller) {
    Callers callers = {0};
    uintptr_t address = caller.return_address;
    void *const *frame = caller.frame;
    for (int i = 0; i < MAX_CALLERS && frame && is_in_program(address); i++) {
        // A return address may already belong to the next line.
        callers.addresses[i] = (uint32_t)(address - 1 - load_address);
        address = (uintptr_t)frame[1];
        frame = warpstep_outer_frame(frame);
    }
    return callers;
}

void warpstep_stop(void) {
    if (!warpstep_link.is_forked) warpstep_link.mailbox->was_stopped = true;
    (void)fflush(stdout);
    _exit(EXIT_FAILURE);
}

// A crash may be deep in a library, so it takes the unwinder to find the program's line.
static _Unwind_Reason_Code note_crash_frame(struct _Unwind_Context *context, void *count_pointer) {
    int *count = count_pointer, is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    if (is_in_program(address))
        warpstep_link.mailbox->crash_callers.addresses[(*count)++] =
            (uint32_t)(address - !is_exact - load_address);
    return *count < MAX_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void note_crash(int number, siginfo_t *details, void *context) {
    (void)context;
    if (!warpstep_link.is_forked) {
        if (number == SIGSEGV) warpstep_link.mailbox->crash_address = (uintptr_t)details->si_addr;
        // What it printed tells the learner how far it got; but the signal may have come mid-print.
        if (!ftrylockfile(stdout)) (void)fflush_unlocked(stdout);
        int count = 0;
        _Unwind_Backtrace(note_crash_frame, &count);
    }
    (void)raise(number);
}

static void end_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

static int note_load_address(struct dl_phdr_info *executable, size_t size, void *context) {
    (void)size, (void)context;
    load_address = executable->dlpi_addr;
    return 1;
}

void warpstep_watch_process(void) {
    dl_iterate_phdr(note_load_address, NULL);
    end_with_parent();
    pthread_atfork(NULL, NULL, end_with_parent);

    static char spare_stack[1 << 16]; // the crash may be that the stack is full
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = note_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
}
