// The one card that warpstep describes: an NVIDIA H100 SXM (80 GB HBM3). The estimate, the device's
// properties and the occupancy calls all read this file. docs/estimate.md says where each number is
// from: NVIDIA's documents, or a row of `make bench-card`.
#ifndef SIM_ESTIMATE_CARD_H
#define SIM_ESTIMATE_CARD_H

// From NVIDIA's documents.
enum {
    CARD_MULTIPROCESSORS = 132,
    CARD_KILOHERTZ = 1980000,
    CARD_MEMORY_KILOHERTZ = 2619000,
    CARD_MEMORY_BUS_BITS = 5120,
    CARD_L2_BYTES = 50 << 20,

    SCHEDULERS = 4, // in a multiprocessor; each issues one instruction of one warp a cycle
    TENSOR_OPERATIONS_PER_CYCLE = 1024, // of a scheduler
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    REGISTERS_PER_MULTIPROCESSOR = 64 << 10,
    MAX_THREAD_REGISTERS = 255,
    REGISTER_GRANULE = 8,

    MULTIPROCESSOR_SHARED = 228 << 10,
    MULTIPROCESSOR_L1_AND_SHARED = 256 << 10,
    DEFAULT_BLOCK_SHARED = 48 << 10,
    MAX_BLOCK_SHARED = 227 << 10,
    RESERVED_BLOCK_SHARED = 1 << 10,
    SHARED_GRANULE = 128,

    BANKS = 32,
    BANK_BYTES = 4,
    SECTOR_BYTES = 32,
    LINE_BYTES = 128,
};

#define CARD_NAME "H100"
#define CYCLES_PER_MICROSECOND (CARD_KILOHERTZ / 1e3)

// Measured. Times on the device are in cycles. A rate of the whole card is given as the cycles that
// one multiprocessor spends while all of them ask at once.
static const struct {
    struct {
        double shared, l1, l2, dram, constant, per_pass, per_constant;
        double float_atomic, fence, barrier, barrier_per_warp, grid_barrier;
        double branch, loop, block_start, handover, crowded_handover;
    } latency;
    struct {
        double barrier, constant, float_atomic, lines_per_pass;
    } multiprocessor;
    struct {
        double read_sector, line, write_sector, partial_sector;
        double bytes_that_stay, bytes_that_leave;  // below one all is kept, above the other nothing
        double atomic, float_atomic, atomic_bytes; // of the card, and the bytes that share a queue
    } l2;
    struct {
        double burst, burst_bytes, lone_read, lone_write;
    } dram;
    double block_dispatch; // of the card
    // In microseconds, and bytes a microsecond.
    struct {
        double launch, launch_gap, record, wait;
        double copy, pinned_rate, pageable_rate;
    } host;
} CARD = {
    .latency = {.shared = 27,
                .l1 = 35,
                .l2 = 296,
                .dram = 701,
                .constant = 24,
                .per_pass = 2,
                .per_constant = 10.7,
                .float_atomic = 94,
                .fence = 665,
                .barrier = 14,
                .barrier_per_warp = 2,
                .grid_barrier = 2203,
                .branch = 13,
                .loop = 13,
                .block_start = 301,
                .handover = 541,
                .crowded_handover = 2949},
    .multiprocessor = {.barrier = 2.1, .constant = 2, .float_atomic = 3, .lines_per_pass = 4},
    .l2 = {.read_sector = 1.05,
           .line = 1.9,
           .write_sector = 1.6,
           .partial_sector = 2.15,
           .bytes_that_stay = 32 << 20,
           .bytes_that_leave = 42 << 20,
           .atomic = 1.44,
           .float_atomic = 3.47,
           .atomic_bytes = 512},
    .dram = {.burst = 5.5, .burst_bytes = 64, .lone_read = 8, .lone_write = 10},
    .block_dispatch = 1.19,
    .host = {.launch = 4.0,

             .launch_gap = 1.8,
             .record = 1.3,
             .wait = 2.9,
             .copy = 2,
             .pinned_rate = 40e3,
             .pageable_rate = 9e3},
};

#endif
