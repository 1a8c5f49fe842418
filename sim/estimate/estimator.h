// How long an H100 would take over a program's launches and copies. docs/estimate.md has the model.
//
//   decode.c      turns a second, optimised load of a kernel into the card's instructions
//   rehearsal.c   runs a sample of a launch's blocks, and makes a profile of what they need:
//                 pipeline.c follows their waits, shared.c and global.c their requests
//   l2.c          says how much of the profile's data comes from DRAM
//   model.c       turns all that into a time
#ifndef SIM_ESTIMATE_ESTIMATOR_H
#define SIM_ESTIMATE_ESTIMATOR_H

#include "sim/estimate/model.h"
#include "sim/front/load.h"

typedef struct Estimator Estimator;

// It does nothing costly until it is asked for a launch's time. `loaded` is what the machine's
// module came from.
Estimator *estimator_create(Machine *machine, const LoadOptions *loaded);
void estimator_free(Estimator *estimator);

// Call it when memory is as the launch will find it.
LaunchEstimate estimate_launch(Estimator *estimator, const LaunchConfig *config);
// For a launch whose time nobody wants: what its arguments point at is taken to pass through L2.
void estimator_skip_launch(Estimator *estimator, const LaunchConfig *config);
// The microseconds for which work that streams through these ranges keeps the device's memory busy.
double estimate_streaming(Estimator *estimator, const WorkingSet *ranges, size_t count);

enum { BLAMED_LINES = 3 };

typedef struct {
    Place place;
    double share; // of the demand on what limits the kernel
} Blame;

typedef struct {
    const Kernel *kernel; // of the machine's module
    uint64_t launches;
    double microseconds; // of all of them
    // The last launch of those with the limit that took most of that time.
    LaunchEstimate launch;
    Blame blamed[BLAMED_LINES];
    unsigned blamed_count;
} KernelEstimate;

// An stb_ds array, which the caller frees, in order of first estimate. The estimator may be NULL.
KernelEstimate *estimates_by_kernel(const Estimator *estimator);

#endif
