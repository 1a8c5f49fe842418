// Rules of single instructions that a kernel can break. The words are in sim/check/misuse.c.
#ifndef SIM_VM_MISUSE_H
#define SIM_VM_MISUSE_H

// Beside each stands the number that goes with it.
typedef enum {
    // The kernel goes on.
    MISUSE_PARTIAL_WARP,     // a matrix instruction, by this many lanes
    MISUSE_BARRIER_COUNTS,   // a named barrier that others gave this other count of threads
    MISUSE_DOUBLE_FREE,      // the site of the first free
    MISUSE_FAILED_LAUNCH,    // from a thread that never asked why; its site
    MISUSE_PRIVATE_ARGUMENT, // a launch that passes a pointer to local or shared memory
    // These end the launch.
    MISUSE_BARRIER_NUMBER,    // which is 16 or more
    MISUSE_BARRIER_THREADS,   // a count that is no multiple of 32
    MISUSE_MBARRIER_SPACE,    // an mbarrier that is not in shared memory
    MISUSE_MBARRIER_UNSET,    // or was never initialised
    MISUSE_MBARRIER_ARRIVAL,  // more arrivals than the phase expects; how many it does
    MISUSE_COPY_SPACES,       // an asynchronous copy between memories that it cannot join
    MISUSE_CLUSTER_RANK,      // which is not in the cluster
    MISUSE_BLOCK_NOT_STARTED, // a use of the shared memory of the block of this rank
    MISUSE_BLOCK_ENDED,       // likewise
    MISUSE_BAD_FREE,          // of a pointer that malloc did not return
    MISUSE_ENDLESS_LAUNCHES,  // the limit that they passed
    MISUSE_NO_TEXTURE,        // a handle that is no texture or surface
    MISUSE_TEXTURE_DESTROYED, // the site of that call
    MISUSE_SURFACE_RANGE,     // a place outside the surface
    MISUSE_SURFACE_ALIGNMENT, // an x that is no multiple of this size
    MISUSE_COUNT,
    FIRST_FATAL_MISUSE = MISUSE_BARRIER_NUMBER,
} Misuse;

#endif
