// Requests to global memory. A table remembers each line that the sample has used: what the block's
// share of L1 still has of it, and what the square of blocks has had to fetch from DRAM or write
// there.
#include "sim/check/costs.h"
#include "sim/estimate/requests.h"

#include <math.h>

enum {
    LINE_SECTORS = LINE_BYTES / SECTOR_BYTES,
    SECTOR_WORDS = SECTOR_BYTES / BANK_BYTES,
    // Every block finds an object this small in L1, once an earlier one has used it.
    SMALL_OBJECT = 32 << 10,
    // From this many squares, the addresses that were seen are close to all that the launch uses.
    SQUARES_THAT_SPAN = 4,
};

typedef struct {
    uint64_t key; // its address / LINE_BYTES; 0 in a vacant entry
    uint32_t block, square;
    uint32_t last_use;      // by Traffic.fills
    uint32_t written;       // a bit for each word
    uint8_t in_l1, fetched; // a bit for each sector
    bool is_lone;           // no neighbour goes to DRAM with it
    bool has_many_writers;
    uint32_t writer; // the last block that published something in it
} CacheLine;

typedef struct {
    double lines, revisits; // of those lines, the ones that an earlier square used
    double read_cycles, write_cycles, read_bytes, write_bytes;
} DramUse;

typedef struct {
    const Object *object;
    DramUse by_corner[CORNER_COUNT];
    uint64_t first, end, block_first, block_end, widest_block;
    uint32_t block;
    bool is_read;
} ObjectUse;

typedef struct {
    uint64_t key;
    double cycles;
    uint32_t blocks, last_block;
} AtomicQueue;

struct Traffic {
    CacheLine *lines; // open addressing
    size_t line_count, capacity;
    ObjectUse *objects;        // stb_ds array
    AtomicQueue *queues;       // stb_ds map
    uint32_t fills;            // lines that L1 has taken in
    double l1_lines, l2_lines; // one block's share of each cache
    bool follows_others;       // most blocks are not the first on their multiprocessor
    uint32_t block, square, corner_blocks[CORNER_COUNT];
    Corner corner;
    // Blocks that have polled what the block before them wrote, and the most words that one polled.
    uint32_t chained_blocks, last_chained, chain_window;
    bool is_chain_crowded;
};

// The part of a request that lies in one line.
typedef struct {
    uint64_t key;
    uint32_t words;
} Piece;

Traffic *traffic_create(unsigned resident, uint64_t blocks, unsigned shared_bytes) {
    Traffic *traffic = allocate(1, sizeof *traffic);
    traffic->capacity = 1024;
    traffic->lines = allocate(traffic->capacity, sizeof(CacheLine));
    traffic->l1_lines =
        ((double)MULTIPROCESSOR_L1_AND_SHARED / resident - shared_bytes) / LINE_BYTES;
    traffic->l2_lines = CARD.l2.bytes_that_stay / LINE_BYTES /
                        fmin((double)blocks, resident * CARD_MULTIPROCESSORS);
    traffic->follows_others = blocks > 2 * (uint64_t)CARD_MULTIPROCESSORS;
    return traffic;
}

void traffic_free(Traffic *traffic) {
    free(traffic->lines);
    arrfree(traffic->objects);
    hmfree(traffic->queues);
    free(traffic);
}

void traffic_start_block(Traffic *traffic, Corner corner) {
    traffic->block++;
    traffic->square += corner == CORNER_FIRST;
    traffic->corner = corner;
    traffic->corner_blocks[corner]++;
}

unsigned traffic_squares(const Traffic *traffic) { return traffic->square; }

static CacheLine *probe(const Traffic *traffic, uint64_t key) {
    size_t mask = traffic->capacity - 1, at = key * 0x9e3779b97f4a7c15 >> 32 & mask;
    while (traffic->lines[at].key && traffic->lines[at].key != key) at = (at + 1) & mask;
    return &traffic->lines[at];
}

static CacheLine *find_line(Traffic *traffic, uint64_t key) {
    if (2 * traffic->line_count > traffic->capacity) {
        CacheLine *old = traffic->lines, *end = old + traffic->capacity;
        traffic->capacity *= 4;
        traffic->lines = allocate(traffic->capacity, sizeof *old);
        for (const CacheLine *line = old; line < end; line++)
            if (line->key) *probe(traffic, line->key) = *line;
        free(old);
    }
    CacheLine *line = probe(traffic, key);
    traffic->line_count += !line->key;
    line->key = key;
    return line;
}

static ObjectUse *find_object(Traffic *traffic, const Object *object) {
    ObjectUse *use = traffic->objects;
    while (use < END_OF(traffic->objects) && use->object != object) use++;
    if (use == END_OF(traffic->objects)) {
        arrput(traffic->objects, ((ObjectUse){.object = object, .first = object->size}));
        use = &arrlast(traffic->objects);
    }
    if (use->block != traffic->block) {
        use->block = traffic->block;
        use->block_first = object->size;
        use->block_end = 0;
    }
    return use;
}

// Returns how many there are. `first` and `end` get the offsets that they span.
static unsigned list_pieces(const WarpRequest *request, Piece *pieces, uint64_t *first,
                            uint64_t *end) {
    unsigned count = 0;
    uint32_t words = (1U << (request->size + BANK_BYTES - 1) / BANK_BYTES) - 1;
    uint32_t lowest = UINT32_MAX, highest = 0;
    FOR_EACH_LANE (lane, request->access->actor.lanes) {
        uint32_t offset = request->offsets[lane];
        uint64_t key = (request->access->object->address + offset) / LINE_BYTES;
        unsigned at = offset / LINE_BYTES > highest / LINE_BYTES ? 0 : count;
        while (at && pieces[at - 1].key != key) at--;
        if (!at) pieces[(at = ++count) - 1] = (Piece){key, 0};
        pieces[at - 1].words |= words << offset % LINE_BYTES / BANK_BYTES;
        lowest = SMALLER(lowest, offset);
        highest = LARGER(highest, offset);
    }
    *first = lowest;
    *end = (uint64_t)highest + request->size;
    return count;
}

// The sectors that have any of these words.
static unsigned sectors_of(uint32_t words) {
    unsigned sectors = 0;
    for (unsigned i = 0; i < LINE_SECTORS; i++)
        sectors |= (unsigned)((uint8_t)(words >> i * SECTOR_WORDS) != 0) << i;
    return sectors;
}

static unsigned partial_sectors(uint32_t words) { return sectors_of(words) & sectors_of(~words); }

// DRAM moves two sectors at a time, and is slower when it must open a row for them alone.
static unsigned count_bursts(unsigned sectors) { return !!(sectors & 3) + !!(sectors & 12); }

static void add_dram_use(DramUse *use, const CacheLine *line, double sign) {
    // To write a part of a sector, L2 must first fetch the rest.
    unsigned reads = count_bursts(line->fetched | partial_sectors(line->written));
    unsigned writes = count_bursts(sectors_of(line->written));
    bool is_lone = line->is_lone;
    use->read_cycles +=
        sign * (is_lone && reads == 1 ? CARD.dram.lone_read : reads * CARD.dram.burst);
    use->write_cycles +=
        sign * (is_lone && writes == 1 ? CARD.dram.lone_write : writes * CARD.dram.burst);
    use->read_bytes += sign * reads * CARD.dram.burst_bytes;
    use->write_bytes += sign * writes * CARD.dram.burst_bytes;
}

// Drops what the caches would have lost of the line since its last use.
static void age_line(Traffic *traffic, CacheLine *line, DramUse *use, bool is_lone) {
    bool is_own = line->block == traffic->block;
    double age = traffic->fills - line->last_use;
    if (line->square != traffic->square || (is_own && age > traffic->l2_lines)) {
        use->revisits += line->square != 0;
        *line = (CacheLine){.key = line->key,
                            .square = traffic->square,
                            .is_lone = is_lone,
                            .has_many_writers = line->has_many_writers,
                            .writer = line->writer};
        use->lines++;
    }
    if (line->block != traffic->block || age > traffic->l1_lines) {
        line->in_l1 = 0;
        traffic->fills++;
    }
    line->last_use = traffic->fills;
}

typedef enum { LEVEL_L1, LEVEL_L2, LEVEL_UNKNOWN } Level;

static void charge_l2(const WarpRequest *request, uint32_t words, unsigned missed) {
    double *demand = request->demand, sectors = __builtin_popcount(missed);
    bool is_partial = partial_sectors(words) || request->access->kind == ACCESS_ATOMIC_UPDATE;
    request->counts->l2_bytes += sectors * SECTOR_BYTES;
    if (request->access->object->space == SPACE_PINNED)
        demand[UNIT_PCIE] += sectors * SECTOR_BYTES / CARD.host.pinned_rate *
                             CYCLES_PER_MICROSECOND * CARD_MULTIPROCESSORS;
    if (!access_writes(request->access->kind)) {
        demand[UNIT_LINK] += 1;
        demand[UNIT_L2] += LARGER(CARD.l2.line, sectors * CARD.l2.read_sector);
        return;
    }
    demand[UNIT_LINK] += sectors + is_partial;
    demand[UNIT_L2] +=
        CARD.l2.line + sectors * (is_partial ? CARD.l2.partial_sector : CARD.l2.write_sector);
}

static void follow_chain(Traffic *traffic, const Access *access, CacheLine *line) {
    const Instruction *instruction = access->actor.instruction;
    if (instruction->opcode != OP_ATOMIC && !(instruction->flags & IS_VOLATILE)) return;
    if (access_writes(access->kind)) {
        line->has_many_writers |= line->writer && line->writer != traffic->block;
        line->writer = traffic->block;
        return;
    }
    // Where states share a line, the block's own may be the latest write there.
    bool follows = line->writer && (line->writer + 1 == traffic->block || line->has_many_writers);
    if (!follows || !access->actor.warp->block->launch->config.kernel->polls) return;
    traffic->chained_blocks += traffic->last_chained != traffic->block;
    traffic->last_chained = traffic->block;
    traffic->is_chain_crowded |= line->has_many_writers;
    unsigned window = count_addresses(access->offsets, access->actor.lanes);
    traffic->chain_window = LARGER(traffic->chain_window, window);
}

// Returns how far a read of the piece has to go.
static Level serve_piece(Traffic *traffic, const WarpRequest *request, Piece piece, DramUse *use,
                         bool is_lone) {
    const Access *access = request->access;
    CacheLine *line = find_line(traffic, piece.key);
    age_line(traffic, line, use, is_lone);
    bool was_own = line->block == traffic->block;
    line->block = traffic->block;
    follow_chain(traffic, access, line);
    unsigned sectors = sectors_of(piece.words);
    request->counts->sectors += __builtin_popcount(sectors);
    bool reads = access->kind != ACCESS_WRITE && access->kind != ACCESS_ATOMIC_WRITE;
    bool uses_l1 = access->kind == ACCESS_READ && !(access->actor.instruction->flags & IS_VOLATILE);
    unsigned missed = uses_l1 ? sectors & ~line->in_l1 : sectors;
    if (!missed) return LEVEL_L1;
    line->in_l1 |= sectors;

    unsigned unseen = reads ? missed & ~line->fetched & sectors_of(~line->written) : 0;
    double before = use->read_cycles + use->write_cycles;
    add_dram_use(use, line, -1);
    line->fetched |= unseen;
    if (access_writes(access->kind)) line->written |= piece.words;
    add_dram_use(use, line, 1);
    request->demand[UNIT_DRAM] += use->read_cycles + use->write_cycles - before;
    if (uses_l1 && traffic->follows_others && access->object->size <= SMALL_OBJECT) return LEVEL_L1;
    charge_l2(request, piece.words, missed);
    if (!reads || (was_own && !unseen)) return LEVEL_L2;
    request->counts->first_lines++;
    return LEVEL_UNKNOWN;
}

// L2 does the atomics on a few neighbouring lines one sector at a time, and those on one word one
// lane at a time. The compiler merges a warp's integer atomics if it sees that they have one
// address.
static void queue_atomics(Traffic *traffic, const WarpRequest *request) {
    const Access *access = request->access;
    const uint32_t *offsets = request->offsets;
    bool is_float = access->actor.instruction->variant >= WARPSTEP_ATOMIC_ADD_FLOAT;
    for (LaneMask rest = access->actor.lanes, lanes; rest; rest &= ~lanes) {
        uint32_t sector = offsets[lowest_lane(rest)] / SECTOR_BYTES;
        lanes = 0;
        FOR_EACH_LANE (lane, rest)
            lanes |= (LaneMask)(offsets[lane] / SECTOR_BYTES == sector) << lane;
        bool is_merged = !is_float && request->decoded->has_fixed_address;
        unsigned passes = is_merged ? 1 : most_at_one_address(offsets, lanes);
        bool is_chain = is_float && lanes == access->actor.lanes;
        double cycles = passes * (is_chain ? CARD.l2.float_atomic : CARD.l2.atomic);
        uint64_t key = (access->object->address + (uint64_t)sector * SECTOR_BYTES) /
                       (uint64_t)CARD.l2.atomic_bytes;
        if (hmgeti(traffic->queues, key) < 0) hmputs(traffic->queues, (AtomicQueue){.key = key});
        AtomicQueue *queue = hmgetp(traffic->queues, key);
        queue->cycles += cycles;
        queue->blocks += queue->last_block != traffic->block;
        queue->last_block = traffic->block;
        request->demand[UNIT_HOT_ATOMICS] += cycles;
    }
}

// L1 has the banks of shared memory, and looks up a few lines in each pass.
static double count_l1_passes(const WarpRequest *request, unsigned lines) {
    const Access *access = request->access;
    unsigned passes =
        count_bank_passes(request->offsets, access->actor.lanes, request->size, BANKS_WRITTEN)
            .total;
    return fmax(passes, ceil(lines / CARD.multiprocessor.lines_per_pass));
}

Cycles serve_global(Traffic *traffic, const WarpRequest *request) {
    const Access *access = request->access;
    Piece pieces[MAX_LANES];
    uint64_t first, end;
    unsigned count = list_pieces(request, pieces, &first, &end);
    ObjectUse *use = find_object(traffic, access->object);
    use->is_read |= access->kind != ACCESS_WRITE;
    use->first = SMALLER(use->first, first);
    use->end = LARGER(use->end, end);
    use->block_first = SMALLER(use->block_first, first);
    use->block_end = LARGER(use->block_end, end);
    use->widest_block = LARGER(use->widest_block, use->block_end - use->block_first);

    bool is_lone = end - first > 2ULL * count * LINE_BYTES;
    Level level = LEVEL_L1;
    for (unsigned i = 0; i < count; i++) {
        DramUse *dram = &use->by_corner[traffic->corner];
        Level each = serve_piece(traffic, request, pieces[i], dram, is_lone);
        level = LARGER(level, each);
    }
    if (access->kind == ACCESS_ATOMIC_UPDATE) queue_atomics(traffic, request);
    double passes = count_l1_passes(request, count), extra = CARD.latency.per_pass * (passes - 1);
    request->demand[UNIT_L1] += passes;
    request->counts->asked_bytes += count_lanes(access->actor.lanes) * request->size;
    double warm = extra + (level == LEVEL_L1 ? CARD.latency.l1 : CARD.latency.l2);
    return (Cycles){warm, level == LEVEL_UNKNOWN ? extra + CARD.latency.dram : warm};
}

// A queue that most of the sampled blocks use is taken to be one that all blocks use.
double traffic_hot_atomics(const Traffic *traffic) {
    double most = 0;
    uint32_t needed = traffic->block == 1 ? 1 : traffic->block / 2 + 1;
    for (ptrdiff_t i = 0; i < hmlen(traffic->queues); i++)
        if (traffic->queues[i].blocks >= needed) most = LARGER(most, traffic->queues[i].cycles);
    return most;
}

// News goes down a chain of blocks one handover at a time, each as far as a block looks back. Where
// flags share a line, each block also waits while the others' writes take it away.
Chain traffic_chain(const Traffic *traffic) {
    if (2 * traffic->chained_blocks < traffic->block) return (Chain){0};
    return (Chain){CARD.latency.handover / traffic->chain_window,
                   traffic->is_chain_crowded ? CARD.latency.crowded_handover
                                             : CARD.latency.handover};
}

static WorkingSet working_set_of(const Traffic *traffic, const ObjectUse *use,
                                 const double *weights) {
    const Object *object = use->object;
    WorkingSet set = {object->id,      use->is_read, object->address,
                      object->version, use->first,   .end = use->end};
    double sampled_lines = 0, revisits = 0;
    for (Corner corner = 0, seen = 0; corner < CORNER_COUNT; corner++) {
        sampled_lines += use->by_corner[corner].lines;
        revisits += use->by_corner[corner].revisits;
        if (traffic->corner_blocks[corner]) seen = corner;
        const DramUse *dram = &use->by_corner[seen];
        double scale = weights[corner] / traffic->corner_blocks[seen];
        set.lines += scale * dram->lines;
        set.read_cycles += scale * fmax(dram->read_cycles, 0);
        set.write_cycles += scale * fmax(dram->write_cycles, 0);
        set.read_bytes += scale * fmax(dram->read_bytes, 0);
        set.write_bytes += scale * fmax(dram->write_bytes, 0);
    }
    // The blocks that were not sampled reach further, unless all blocks cover the same range.
    double span = (double)(use->end - use->first);
    if (span > 1.1 * (double)use->widest_block || traffic->block == 1) {
        // Blocks that take their places by ticket fill a range from its start, wherever they are.
        bool is_packed = 4 * revisits < sampled_lines && 2 * sampled_lines * LINE_BYTES > span;
        double margin = traffic->square >= SQUARES_THAT_SPAN && !is_packed
                            ? span / traffic->square
                            : set.lines * LINE_BYTES - span;
        set.first = (uint64_t)fmax((double)use->first - fmax(margin, 0), 0);
        set.end = (uint64_t)fmin((double)use->end + fmax(margin, 0), (double)object->size);
    }
    set.unique_lines = fmin(set.lines, ceil((double)(set.end - set.first) / LINE_BYTES));
    return set;
}

WorkingSet *traffic_working_sets(const Traffic *traffic, const double weights[CORNER_COUNT]) {
    WorkingSet *sets = NULL;
    for (const ObjectUse *use = traffic->objects; use < END_OF(traffic->objects); use++)
        if (use->object->space != SPACE_PINNED) arrput(sets, working_set_of(traffic, use, weights));
    return sets;
}
