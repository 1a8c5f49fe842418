// The parts of the race checker that its own files share.
#ifndef SIM_CHECK_RACE_CHECKER_H
#define SIM_CHECK_RACE_CHECKER_H

#include "sim/check/race/race.h"
#include "sim/check/race/shadow.h"
#include "sim/vm/cluster.h"

// Past this the checker starts afresh, so that a time always fits in an epoch.
enum { MAX_TIME = END_OF_TIME - (1 << 24) };

struct RaceChecker {
    Timeline timeline;
    const Block *block; // the running one, or NULL
    RaceListener listener;
    Shadow **shadows; // stb_ds array by Object.id; NULL until used, and for shared objects
    struct {
        const Block *key;
        Shadow **value;
    } *cluster_shadows; // stb_ds map: see clusters.c
    size_t list_bytes;
    uint32_t host_signalled; // the host's last operation that had an atomic or volatile access
};

// A batch of accesses on its way through the checker.
typedef struct {
    Batch batch;
    Shadow *shadow;
    const Object *object;
    const Access *access; // NULL for the host, a copy or a fill
    bool lanes_may_race;  // with each other
} Check;

// One slot of one class, for every cell.
typedef struct {
    Epoch *epochs;
    AccessClass class;
} SlotArray;

// checker.c
void switch_to_block(RaceChecker *checker, const Block *block);
void switch_to_operation(RaceChecker *checker, const Operation *operation);
Shadow *make_shadow(RaceChecker *checker, Shadow ***shadows, size_t index, uint64_t size,
                    bool is_shared);
// The entry of a vector clock that stands for the strong writes to this byte's word.
ClockKey word_key(const RaceChecker *checker, const Object *object, uint32_t offset);

// A block is noticed when it first does something, so one that does nothing costs nothing.
INLINED void enter_block(RaceChecker *checker, const Block *block) {
    if (UNLIKELY(checker->block != block || checker->timeline.now > MAX_TIME))
        switch_to_block(checker, block);
}

// `block` is the running one, or NULL for the host, a copy or a fill, which have no shared memory.
INLINED Shadow *shadow_of(RaceChecker *checker, const Object *object, const Block *block) {
    Shadow ***shadows = &checker->shadows;
    size_t index = object->id;
    uint64_t size = object->size;
    bool is_shared = block && object->space == SPACE_SHARED;
    if (is_shared) {
        // Every `extern __shared__` array is the same memory.
        bool is_dynamic = object->declaration->is_dynamic;
        shadows = &checker->timeline.block->shadows;
        index = is_dynamic ? 0 : index + 1;
        if (is_dynamic) size = block->launch->config.dynamic_shared_bytes;
    }
    Shadow *shadow = index < arrlenu(*shadows) ? (*shadows)[index] : NULL;
    if (UNLIKELY(!shadow || shadow->size < size))
        return make_shadow(checker, shadows, index, size, is_shared);
    return shadow;
}

// Over PCIe, an NVIDIA GPU's atomic on host memory is a read and then a write, and the host's own
// write can come between them. AMD's GPUs use the bus's atomic operations.
static inline bool updates_over_the_bus(const Object *object, const Machine *machine) {
    return object->space == SPACE_PINNED && !machine->uses_hip;
}

// clusters.c
Shadow *cluster_shadow_of(RaceChecker *checker, const Access *access);
// Those of one block; or if that is NULL, of all blocks of the launch; or if both are, all.
void free_cluster_shadows(RaceChecker *checker, const Launch *launch, const Block *block);

// accesses.c: two callbacks of the observer, whose context is the checker.
void race_on_access(void *context, const Access *access);
void race_on_range_access(void *context, const RangeAccess *access);

// conflict.c
// Compares a batch with the epochs of these classes (a bit for each), reports its races, and then
// records it.
void compare_and_record(RaceChecker *checker, const Check *check, unsigned classes);
// Reports the lanes of a read-only load whose cells the running launch has written.
void check_read_only(RaceChecker *checker, const Access *access, Shadow *shadow);
RaceSide race_side(Timeline *timeline, AccessClass class, Epoch epoch);

// fast_warp.c. True only if every epoch in these arrays happens before the thread that uses its
// cell.
bool batch_is_surely_ordered(const Check *check, const SlotArray *arrays, unsigned count);

#endif
