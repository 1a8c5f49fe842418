// Where the program is in its code, and how it ends when that is not by choice.
#include "sim/runtime/host/host.h"

#include "sim/runtime/start.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

// The executable, or a shared library that we compiled.
typedef struct {
    uintptr_t base, start, end; // where it is loaded, and the span of its code and variables
} Image;

static Image images[MAX_IMAGES];
static unsigned image_count;
static bool has_plain_code;

// The address as Callers has it, or 0 if it is not in the program.
static uint32_t locate(uintptr_t address) {
    for (unsigned i = 0; i < image_count; i++)
        if (address >= images[i].start && address < images[i].end)
            return i << IMAGE_SHIFT | (uint32_t)(address - images[i].base);
    return 0;
}

bool warpstep_is_in_program(uintptr_t address) { return locate(address) != 0; }

// Code that we compiled keeps a frame pointer. Another compiler's may have anything in that
// register.
static bool may_be_frame(void *const *frame) {
    if (!has_plain_code) return frame != NULL;
    static _Thread_local void *bottom;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!bottom && !pthread_getattr_np(pthread_self(), &attributes)) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    uintptr_t at = (uintptr_t)frame;
    return at % sizeof *frame == 0 && at > (uintptr_t)__builtin_frame_address(0) &&
           at > (uintptr_t)bottom && at < (uintptr_t)bottom + size - sizeof *frame;
}

void *const *warpstep_outer_frame(void *const *frame) {
    if (!may_be_frame(frame)) return NULL;
    void *const *outer = frame[0];
    return locate((uintptr_t)frame[1]) && outer > frame && may_be_frame(outer) ? outer : NULL;
}

void *const *warpstep_frame_holding(uintptr_t address, Caller caller) {
    if (has_plain_code || address < (uintptr_t)__builtin_frame_address(0)) return NULL;
    void *const *frame = caller.frame;
    while (frame && (uintptr_t)frame < address) frame = warpstep_outer_frame(frame);
    return frame;
}

static bool is_listed(const Callers *callers, int count, uint32_t address) {
    for (int i = 0; i < count; i++)
        if (callers->addresses[i] == address) return true;
    return false;
}

// Only the innermost of the user's lines is ever shown, so a call is listed once. A recursive
// function would otherwise make a new site of every path that it takes.
Callers warpstep_callers(Caller caller) {
    // A return address may already belong to the next line.
    Callers callers = {{locate(caller.return_address - 1)}};
    void *const *frame = caller.frame;
    int count = callers.addresses[0] != 0;
    for (int depth = 1; count && depth < MAX_CALLERS && may_be_frame(frame); depth++) {
        uint32_t address = locate((uintptr_t)frame[1] - 1);
        if (!address) break;
        if (!is_listed(&callers, count, address)) callers.addresses[count++] = address;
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
    uint32_t located = locate(address - !is_exact);
    if (located) warpstep_link.mailbox->crash_callers.addresses[(*count)++] = located;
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

// The first that the loader lists is the executable, and has no name.
static int find_image(struct dl_phdr_info *loaded, size_t size, void *path) {
    (void)size;
    char *real = path ? realpath(loaded->dlpi_name, NULL) : NULL;
    bool is_wanted = !path || (real && !strcmp(real, path));
    free(real);
    Image *image = &images[image_count];
    for (int i = 0; is_wanted && i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD) continue;
        uintptr_t start = loaded->dlpi_addr + segment->p_vaddr;
        *image = (Image){loaded->dlpi_addr, image->start ? image->start : start,
                         start + segment->p_memsz};
    }
    return is_wanted;
}

static void find_images(const char *paths) {
    for (; *paths == '\n' && image_count < MAX_IMAGES; image_count++) {
        size_t length = strcspn(++paths, "\n");
        char *path = image_count ? strndup(paths, length) : NULL;
        dl_iterate_phdr(find_image, path);
        free(path);
        paths += length;
    }
}

void warpstep_add_image(const char *path, unsigned number) {
    char *real = realpath(path, NULL);
    if (real && number >= image_count && number < MAX_IMAGES) {
        image_count = number;
        dl_iterate_phdr(find_image, real);
        image_count++;
    }
    free(real);
}

void warpstep_watch_process(const char *image_paths, bool is_partly_plain) {
    find_images(image_paths);
    has_plain_code = is_partly_plain;
    end_with_parent();
    pthread_atfork(NULL, NULL, end_with_parent);

    static char spare_stack[1 << 16]; // the crash may be that the stack is full
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = note_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    // A terminal sends Ctrl-C to this process too, unless a shell has chosen to ignore it.
    if (signal(SIGINT, SIG_IGN) != SIG_IGN) sigaction(SIGINT, &action, NULL);
}
