// The parts of the race checker that its own files share.
#ifndef SIM_CHECK_RACE_CHECKER_H
#define SIM_CHECK_RACE_CHECKER_H

#include "sim/check/race/race.h"
#include "sim/check/race/shadow.h"

// Past either, the checker forgets all accesses so far, which bounds its clock and its memory.
enum { MAX_TIME = END_OF_TIME - (1 << 24), MAX_SLICES = 1 << 22 };

struct RaceChecker {
    Timeline timeline;
    const Block *block; // whose turn it is, or NULL
    const Kernel *kernel;
    bool *seeds; // see find_seeds
    RaceListener listener;
    Shadow **shadows; // stb_ds array by Object.id; NULL until used, and for shared objects
    size_t list_bytes;
    uint32_t host_signalled; // the host's last operation that had an atomic or volatile access
};

// An access, on its way through the checker.
typedef struct {
    Touch touch;
    Shadow *shadow;
    const Object *object;
    const Access *access; // NULL for the host, a copy or a fill
    bool meets_itself;    // its own lanes may race
} Visit;

// The key by which knowledge of the atomic writes to this byte's word is kept.
Key word_key(const RaceChecker *checker, const Object *object, uint32_t offset);

// Compares an access with the stamps in these planes (a bit for each), reports races, and stamps
// it.
void compare_and_stamp(RaceChecker *checker, const Visit *visit, unsigned planes);

// A compare-exchange loop starts with a plain load of the word that others are updating. The CUDA
// guide itself writes it so, and a stale value only costs a retry. Returns, for each instruction,
// whether it is such a load; or NULL if none is. The caller frees it.
bool *find_seeds(const Kernel *kernel);

#endif
