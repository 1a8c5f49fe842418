// Sees that kernels do the computing, by keeping the device's *data* from the host. That is the
// inputs, and any memory that a kernel or a copy of data has written.
//
// A copy to the host, and a load that the compiler gave a hook, are seen as they happen. Other
// loads are not: those of the C library, say. So data in managed or pinned memory is *withheld*: it
// is put aside while the host runs, and an answer that reads it anyway goes wrong.
#ifndef LESSONS_COURSE_HOST_WATCH_H
#define LESSONS_COURSE_HOST_WATCH_H

#include "sim/runtime/session.h"

typedef struct {
    Object *object;
    uint8_t *bytes;
} Withheld;

// Starts with its first three fields, and zeros.
typedef struct {
    Machine *machine;
    uint64_t allowed_bytes; // that the host may read
    bool withholds;

    char *first_read; // the place of the first read past that, or NULL; the caller frees it
    bool has_withheld;

    uint64_t read_bytes;
    bool *holds_data;   // stb_ds array, by object
    RangeAccess copy;   // a copy's read of data, until its write to the device is seen
    Withheld *withheld; // stb_ds array
} HostWatch;

// Returns the hooks that the session needs.
SessionHooks host_watch_attach(HostWatch *watch);
void host_watch_mark_data(HostWatch *watch, const Object *object);
// After the session, and before it is freed.
void host_watch_finish(HostWatch *watch);

#endif
