// The ladders: for each subject, its reference on the host and how each rung is launched.
// Block and tile sizes are the best of a sweep on an H100.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/reduction.cuh"
#include "queue.cuh"

struct Rung {
    const char *name; // the idea that it adds to the rung before
    void (*run)(Problem &);
};

struct Ladder {
    const char *subject;
    // Fills in `expected` and returns how many cells the output has.
    int (*reference)(Problem &);
    // The least that any kernel must move and compute for one input value.
    int bytes_per_value, operations_per_value;
    std::vector<Rung> rungs;
};

// The lower rungs share one shape, so that they differ by their idea alone.
constexpr int BLOCK = SMALLEST_TILE;
constexpr int BLOCK_ROWS = 4;
constexpr int QUAD_TILE = BLOCK * BLOCK_ROWS * QUAD;

// Where the next level of tile sums starts, on a 16-byte boundary.
inline unsigned *after_level(unsigned *sums, int tiles) {
    return sums + divide_up(tiles, QUAD) * QUAD;
}

inline int scan_reference(Problem &problem) {
    unsigned sum = 0;
    for (int i = 0; i < problem.n; i++) problem.expected[i] = sum += problem.host_in[i];
    return problem.n;
}

template <auto SCAN_TILES, auto ADD_SUMS, int TILE>
void scan_level(const unsigned *in, unsigned *out, unsigned *sums, int n, cudaStream_t stream) {
    int tiles = divide_up(n, TILE);
    SCAN_TILES<<<tiles, BLOCK, 0, stream>>>(in, out, sums, n);
    if (tiles == 1) return;
    scan_level<SCAN_TILES, ADD_SUMS, TILE>(sums, sums, after_level(sums, tiles), tiles, stream);
    ADD_SUMS<<<tiles - 1, BLOCK, 0, stream>>>(out, sums, n);
}

template <auto SCAN_TILES, auto ADD_SUMS, int TILE> void scan_in_levels(Problem &problem) {
    scan_level<SCAN_TILES, ADD_SUMS, TILE>(problem.in, problem.out, problem.tile_sums, problem.n,
                                           problem.stream);
}

template <int THREADS, int ROWS, int BLOCKS_PER_MULTIPROCESSOR, int SPACING, int PREFETCH_TILES = 0>
void scan_in_one_pass(Problem &problem) {
    constexpr int TILE = THREADS * ROWS * QUAD;
    static_assert(TILE >= SMALLEST_LOOK_BACK_TILE, "the problem has too few tile states");
    problem.states.launch++;
    problem.states.spacing = SPACING;
    scan_look_back<THREADS, ROWS, BLOCKS_PER_MULTIPROCESSOR, PREFETCH_TILES>
        <<<divide_up(problem.n, TILE), THREADS, 0, problem.stream>>>(problem.in, problem.out,
                                                                     problem.states, problem.n);
}

inline Ladder scan_ladder() {
    std::vector<Rung> rungs = {
        {"textbook", scan_in_levels<scan_textbook<BLOCK>, add_tile_sums, BLOCK>},
        {"warp shuffles", scan_in_levels<scan_shuffles<BLOCK>, add_tile_sums, BLOCK>},
        {"16 values a thread", scan_in_levels<scan_quads<BLOCK, BLOCK_ROWS>,
                                              add_tile_sums_quads<BLOCK, BLOCK_ROWS>, QUAD_TILE>},
        {"one pass, look-back", scan_in_one_pass<BLOCK, BLOCK_ROWS, 6, 1>},
        {"a cache line a state", scan_in_one_pass<BLOCK, BLOCK_ROWS, 6, WORDS_PER_CACHE_LINE>},
        {"64 values a thread", scan_in_one_pass<128, 16, 5, WORDS_PER_CACHE_LINE>},
        {"prefetch to L2 (Hopper)", scan_in_one_pass<128, 16, 5, WORDS_PER_CACHE_LINE, 32>},
    };
    return {"scan", scan_reference, 8, 1, rungs};
}

inline int convolution_reference(Problem &problem) {
    for (int i = 0; i < problem.n; i++) {
        unsigned sum = 0;
        for (int j = 0; j < TAP_COUNT && i + j < problem.n; j++)
            sum += problem.host_in[i + j] * problem.taps.weights[j];
        problem.expected[i] = sum;
    }
    return problem.n;
}

inline void convolve_with_taps_in_memory(Problem &problem) {
    convolve_textbook<BLOCK><<<divide_up(problem.n, BLOCK), BLOCK, 0, problem.stream>>>(
        problem.in, problem.out, problem.device_taps, problem.n);
}

template <auto KERNEL, int TILE> void convolve(Problem &problem) {
    KERNEL<<<divide_up(problem.n, TILE), BLOCK, 0, problem.stream>>>(problem.in, problem.out,
                                                                     problem.taps, problem.n);
}

inline Ladder convolution_ladder() {
    std::vector<Rung> rungs = {
        {"textbook", convolve_with_taps_in_memory},
        {"taps as constants", convolve<convolve_constant_taps<BLOCK>, BLOCK>},
        {"4 values a thread", convolve<convolve_quads<BLOCK>, BLOCK * QUAD>},
        {"halo from the L1 cache", convolve<convolve_cached<BLOCK>, BLOCK * QUAD>},
    };
    return {"convolution", convolution_reference, 8, 2 * TAP_COUNT, rungs};
}

inline int reduction_reference(Problem &problem) {
    unsigned sum = 0;
    for (int i = 0; i < problem.n; i++) sum += problem.host_in[i];
    problem.expected[0] = sum;
    return 1;
}

template <auto KERNEL, int TILE> void reduce_in_levels(Problem &problem) {
    const unsigned *in = problem.in;
    unsigned *sums = problem.tile_sums;
    int n = problem.n;
    while (n > TILE) {
        int tiles = divide_up(n, TILE);
        KERNEL<<<tiles, BLOCK, 0, problem.stream>>>(in, sums, n);
        in = sums;
        sums = after_level(sums, tiles);
        n = tiles;
    }
    KERNEL<<<1, BLOCK, 0, problem.stream>>>(in, problem.out, n);
}

// Many waves of short blocks beat one wave of long ones: no multiprocessor is left finishing alone.
template <int THREADS, int ROWS, int MOST_WAVES> void reduce_in_one_launch(Problem &problem) {
    int tiles = divide_up(problem.n, THREADS * ROWS * QUAD);
    int blocks = std::min(tiles, MOST_WAVES * problem.chip.resident_blocks(THREADS));
    reduce_one_launch<THREADS, ROWS>
        <<<blocks, THREADS, 0, problem.stream>>>(problem.in, problem.out, problem.tally, problem.n);
}

inline Ladder reduction_ladder() {
    std::vector<Rung> rungs = {
        {"textbook", reduce_in_levels<reduce_textbook<BLOCK>, BLOCK>},
        {"warp shuffles", reduce_in_levels<reduce_shuffles<BLOCK>, BLOCK>},
        {"16 values a thread", reduce_in_levels<reduce_quads<BLOCK, BLOCK_ROWS>, QUAD_TILE>},
        {"one launch", reduce_in_one_launch<512, BLOCK_ROWS, 32>},
    };
    return {"reduction", reduction_reference, 4, 1, rungs};
}

inline int jobs_reference(Problem &problem) {
    for (int i = 0; i < problem.n; i++) problem.expected[i] = problem.host_in[i] + 1;
    return problem.n;
}

inline int job_count(const Problem &problem) { return divide_up(problem.n, JOB_VALUES); }

inline void launch_in_batches(Problem &problem, int jobs_per_launch) {
    for (int job = 0; job < job_count(problem); job += jobs_per_launch)
        jobs_by_block<<<jobs_per_launch, JOB_THREADS, 0, problem.stream>>>(problem.in, problem.out,
                                                                           job, problem.n);
}

template <auto KERNEL> void launch_with_tickets(Problem &problem, int blocks, int threads) {
    MUST(cudaMemsetAsync(problem.next_ticket, 0, sizeof(unsigned), problem.stream));
    KERNEL<<<blocks, threads, 0, problem.stream>>>(problem.in, problem.out, problem.next_ticket,
                                                   problem.n);
}

inline int full_grid(const Problem &problem) { return problem.chip.resident_blocks(JOB_THREADS); }

inline void launch_each_job(Problem &problem) { launch_in_batches(problem, 1); }

inline void launch_all_jobs(Problem &problem) { launch_in_batches(problem, job_count(problem)); }

inline void ticket_each_value_in_one_block(Problem &problem) {
    launch_with_tickets<values_by_ticket>(problem, 1, 128);
}

inline void ticket_each_value(Problem &problem) {
    launch_with_tickets<values_by_ticket>(problem, full_grid(problem), JOB_THREADS);
}

inline void ticket_each_job(Problem &problem) {
    launch_with_tickets<jobs_by_ticket>(problem, full_grid(problem), JOB_THREADS);
}

inline void queue_each_job(Problem &problem) {
    Queue queue(problem, problem.chip.multiprocessors);
    for (int job = 0; job < job_count(problem); job++) queue.post(job);
    queue.close();
}

inline Ladder jobs_ladder() {
    std::vector<Rung> rungs = {
        {"a launch a job", launch_each_job},
        {"one launch, a block a job", launch_all_jobs},
        {"a ticket a value, one block", ticket_each_value_in_one_block},
        {"a ticket a value, full grid", ticket_each_value},
        {"a ticket a job, full grid", ticket_each_job},
        {"host-fed queue", queue_each_job},
    };
    return {"jobs", jobs_reference, 8, 1, rungs};
}

// Runs a rung on a poisoned output, and compares every one of its `count` cells.
inline void check_rung(const Ladder &ladder, const Rung &rung, Problem &problem, int count) {
    problem.poison_output();
    rung.run(problem);
    problem.require_output(count, ladder.subject, rung.name);
}

inline void check_ladder(const Ladder &ladder, Problem &problem) {
    int count = ladder.reference(problem);
    for (const Rung &rung : ladder.rungs) check_rung(ladder, rung, problem, count);
}
