#include "sim/estimate/occupancy.h"

#include "sim/estimate/card.h"

const char *const OCCUPANCY_LIMIT_NAMES[] = {
#define X(name, text) text,
    OCCUPANCY_LIMITS(X)
#undef X
};

Occupancy find_occupancy(unsigned threads, uint64_t shared_bytes, unsigned registers) {
    // The count of registers is a guess, and a kernel that was launched has room for one block.
    unsigned most_registers = REGISTERS_PER_MULTIPROCESSOR / threads;
    registers = SMALLER(round_up(registers, REGISTER_GRANULE),
                        most_registers / REGISTER_GRANULE * REGISTER_GRANULE);
    const unsigned room[] = {
        [FULL_OF_THREADS] = THREADS_PER_MULTIPROCESSOR / threads,
        [FULL_OF_BLOCKS] = BLOCKS_PER_MULTIPROCESSOR,
        [FULL_OF_SHARED] =
            MULTIPROCESSOR_SHARED / round_up(shared_bytes + RESERVED_BLOCK_SHARED, SHARED_GRANULE),
        [FULL_OF_REGISTERS] = most_registers / LARGER(registers, 1),
    };
    OccupancyLimit limit = FULL_OF_THREADS;
    for (OccupancyLimit each = 0; each < COUNT_OF(room); each++)
        if (room[each] < room[limit]) limit = each;
    return (Occupancy){room[limit], room[limit] * threads, registers, limit};
}
