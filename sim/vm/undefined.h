// Where undefined values come from. They flow through registers and memory with an origin's
// number, so that a finding far downstream can point back at the cause.
#ifndef SIM_VM_UNDEFINED_H
#define SIM_VM_UNDEFINED_H

#include "sim/vm/memory.h"

typedef enum {
    ORIGIN_UNKNOWN,        // the table was full
    ORIGIN_VARIABLE,       // declared at `source` with no value
    ORIGIN_MEMORY,         // read at `source` from a part of `object` that nobody had written
    ORIGIN_ABSENT_LANE,    // shuffled at `source` from a lane that did not take part
    ORIGIN_HOST,           // copied at `source` from host memory that nobody had written
    ORIGIN_COPY_IN_FLIGHT, // the asynchronous copy at `source` has yet to bring it
} OriginKind;

typedef struct {
    OriginKind kind;
    Site source;
    Site stored;      // the last store that put it in memory, or 0
    uint32_t object;  // id, for ORIGIN_MEMORY
    const char *name; // for ORIGIN_VARIABLE; may be NULL
    bool is_field;    // of that variable, whose other fields may well have values
    // The first example seen. Origins that differ only in these are one.
    uint32_t offset; // in the object; or the absent lane
    uint32_t thread;
    uint64_t block;
} Origin;

// Numbers 2 to 254; 1 is ORIGIN_UNKNOWN.
typedef struct {
    Origin entries[DEFINED];
    uint8_t count, last_found;
    uint64_t stores;    // how often an undefined value has been put in memory
    bool are_forgotten; // by a store, which then leaves a defined value: see sim/native/pool.h
} Origins;

uint8_t origins_intern(Origins *origins, Origin origin);
// The number for the same origin, once the store at `site` has put the value in memory.
uint8_t origins_stored(Origins *origins, uint8_t number, Site site);

#endif
