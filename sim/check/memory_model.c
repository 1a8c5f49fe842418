// How a GPU serves one request: from shared memory's banks, or from global memory's sectors.
#include "sim/check/costs.h"

#include "sim/vm/fragment.h"
#include "sim/vm/library.h"

// A lane's bytes are never in more than five words.
enum { MAX_PIECES = 5 * MAX_LANES };

// Lists the different `piece`-byte pieces of memory that the lanes use, and returns how many.
static unsigned list_pieces(const uint32_t *offsets, LaneMask lanes, unsigned size, unsigned piece,
                            uint32_t *pieces) {
    unsigned count = 0;
    uint32_t highest = 0;
    FOR_EACH_LANE (lane, lanes)
        for (uint32_t each = offsets[lane] / piece; each * piece < offsets[lane] + size; each++) {
            unsigned seen = each > highest ? 0 : count;
            while (seen && pieces[seen - 1] != each) seen--;
            if (!seen) pieces[count++] = each;
            highest = LARGER(highest, each);
        }
    return count;
}

unsigned count_sectors(const uint32_t *offsets, LaneMask lanes, unsigned size) {
    uint32_t sectors[MAX_PIECES];
    return list_pieces(offsets, lanes, size, SECTOR_BYTES, sectors);
}

LaneMask lanes_at_offset(const uint32_t *offsets, LaneMask lanes, uint32_t offset) {
    LaneMask found = 0;
    FOR_EACH_LANE (lane, lanes) found |= (LaneMask)(offsets[lane] == offset) << lane;
    return found;
}

// In one pass each bank gives one word, to any number of lanes; but atomics on one word take turns.
// Accesses are aligned, so two lanes whose first words do not clash have no other words that do.
static unsigned count_group_passes(const uint32_t *offsets, LaneMask lanes, bool takes_turns) {
    uint32_t words[BANKS][BANKS];
    uint8_t loads[BANKS] = {0};
    unsigned passes = 0;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t word = offsets[lane] / BANK_BYTES, bank = word % BANKS;
        unsigned seen = takes_turns ? 0 : loads[bank];
        while (seen && words[bank][seen - 1] != word) seen--;
        if (!seen) words[bank][loads[bank]++] = word;
        passes = LARGER(passes, loads[bank]);
    }
    return passes;
}

// Whether every lane reads what the lane at this distance does, if that one reads at all.
static bool read_in_pairs(const uint32_t *offsets, LaneMask lanes, unsigned distance) {
    FOR_EACH_LANE (lane, lanes)
        if (has_lane(lanes, lane ^ distance) && offsets[lane] != offsets[lane ^ distance])
            return false;
    return true;
}

// Wide accesses are served in groups of lanes that could fill the banks once: 16 lanes of doubles,
// 8 of float4s. If neighbouring lanes read the same values, a group is twice that.
BankPasses count_bank_passes(const uint32_t *offsets, LaneMask lanes, unsigned size, BankUse use) {
    unsigned group = BANKS * BANK_BYTES / LARGER(size, BANK_BYTES);
    if (use == BANKS_READ && size > BANK_BYTES &&
        (read_in_pairs(offsets, lanes, 1) || read_in_pairs(offsets, lanes, 2)))
        group *= 2;
    BankPasses passes = {0};
    for (unsigned first = 0; first < MAX_LANES && lanes >> first; first += group) {
        unsigned count =
            count_group_passes(offsets, lanes & first_lanes(group) << first, use == BANKS_UPDATED);
        passes.total += count;
        passes.conflicts += count - (count > 0);
    }
    return passes;
}

static bool holds_one(const Kernel *kernel, Row row) {
    for (const Constant *each = kernel->constants; each < END_OF(kernel->constants); each++)
        if (each->row == row) return each->value == 1;
    return false;
}

// For atomicAdd(p, 1) there is an instruction that counts the lanes at each word, and adds that.
BankUse bank_use(const Kernel *kernel, const Instruction *instruction, AccessKind kind) {
    if (instruction->opcode != OP_ATOMIC || instruction->variant <= WARPSTEP_ATOMIC_STORE)
        return access_writes(kind) ? BANKS_WRITTEN : BANKS_READ;
    bool counts = instruction->variant == WARPSTEP_ATOMIC_ADD && instruction->size == BANK_BYTES &&
                  holds_one(kernel, instruction->c);
    return counts ? BANKS_WRITTEN : BANKS_UPDATED;
}

// A float4 comes in pieces. Its first stands for the whole request, and the others give 0.
unsigned request_size(const Access *access) {
    const Instruction *instruction = access->actor.instruction;
    if (instruction->flags & CONTINUES_REQUEST) return 0;
    bool copies = instruction->opcode == OP_COPY || instruction->opcode == OP_COPY_ASYNC ||
                  instruction->opcode == OP_FILL;
    if (!copies && !(instruction[1].flags & CONTINUES_REQUEST)) return access->size;
    bool is_source = copies && access->kind == ACCESS_READ;
    unsigned alignment = is_source ? instruction->variant : instruction->alignment;
    unsigned size = SMALLER(LARGER(access->size, alignment), WIDEST_REQUEST);
    return copies && access->offsets[lowest_lane(access->actor.lanes)] % size ? 0 : size;
}

unsigned count_flops(const Instruction *instruction) {
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT)
        return OPCODE_SHAPES[instruction->opcode].flops;
    if (instruction->opcode == OP_MMA && matrices_of(instruction).types[WARPSTEP_D] != WARPSTEP_S32)
        return mma_operations(instruction) / MATRIX_LANES;
    if (instruction->opcode == OP_LIBRARY)
        return library_function((int)instruction->immediate)->flops;
    return instruction->opcode == OP_ATOMIC && instruction->variant == WARPSTEP_ATOMIC_ADD_FLOAT;
}
