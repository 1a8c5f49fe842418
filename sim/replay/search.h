// Finds moments by replaying: the next breakpoint, or whoever wrote a cell. Both spoil any Scene.
#ifndef SIM_REPLAY_SEARCH_H
#define SIM_REPLAY_SEARCH_H

#include "sim/replay/position.h"

// Some bytes of memory. If they are shared, those of one block of one launch.
typedef struct {
    uint32_t object;
    uint64_t offset, size;
    bool is_shared;
    size_t launch;
    uint64_t block;
} Watch;

// The array's cell, as seen from a position.
Watch watch_cell(const Array *array, uint64_t index, Position position);

typedef struct {
    Place *breakpoints; // stb_ds arrays
    Watch *watches;
    // These make a breakpoint of any line, each time that it really does such a thing.
    bool on_exchanges, on_atomics;
} Triggers;

// Indices, or -1.
ptrdiff_t find_breakpoint(const Triggers *triggers, Place line);
ptrdiff_t find_watch(const Triggers *triggers, Watch cell);
// Whether a breakpoint on this line could ever stop the kernel.
bool kernel_has_line(const Machine *machine, const Kernel *kernel, Place line);

typedef enum {
    STOP_NOTHING, // the end of the recording, or its start
    STOP_INTERRUPTED,
    STOP_BREAKPOINT,
    STOP_WRITE,
    STOP_HOST_WRITE,
    STOP_FINDING,
    STOP_PROBE,
} StopKind;

typedef struct {
    StopKind kind;
    Position position;
    size_t index;    // of the watch, host write or finding
    unsigned thread; // that wrote, or that a probe picked
    Site site;       // of the write
} Stop;

// The nearest breakpoint, write to a watched cell or finding, other than at `from`.
Stop search_stop(Recording *recording, Position from, Direction direction, const Triggers *triggers,
                 Progress progress);

#define EVERY_BLOCK UINT64_MAX

// Looks at each move from both sides, and picks the lanes at which to stop.
typedef struct {
    void *context;
    size_t launch; // only this block of this launch; or, with EVERY_BLOCK, all of every launch
    uint64_t block;
    LaneMask (*before)(void *context, const Block *block, const PlayedMove *move);
    // Chooses among the lanes that `before` picked, if it picked any.
    LaneMask (*after)(void *context, const Block *block, const PlayedMove *move, LaneMask lanes);
    // These may be NULL.
    bool (*concerns)(void *context, const Kernel *kernel);
    void (*access)(void *context, const Access *access); // of local memory too
} Probe;

// The nearest move, other than at `from`, of which the probe picks a lane: the lowest has just run
// it. Returns `best`, which may be STOP_NOTHING, if that is as near.
Stop search_probe(Recording *recording, Position from, Direction direction, const Probe *probe,
                  Stop best, Progress progress);

// The last write to the cell, at `from` or before: STOP_WRITE, STOP_HOST_WRITE (whose position is
// the start of the launch that came next), STOP_NOTHING or STOP_INTERRUPTED.
Stop search_writer(Recording *recording, Position from, Watch cell, Progress progress);

#endif
