// The buffers for one input size, and the check that every rung must pass on them.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/convolution.cuh"
#include "kernels/jobs.cuh"
#include "kernels/look_back.cuh"

#define MUST(call) require_success(call, #call)

inline void require_success(cudaError_t status, const char *call) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "error: %s: %s\n", call, cudaGetErrorString(status));
    exit(1);
}

template <typename Cell> Cell *device_zeros(size_t count) {
    Cell *cells;
    MUST(cudaMalloc(&cells, count * sizeof(Cell)));
    MUST(cudaMemset(cells, 0, count * sizeof(Cell)));
    return cells;
}

template <typename Cell> Cell *pinned_cells(size_t count) {
    void *cells;
    MUST(cudaHostAlloc(&cells, count * sizeof(Cell), cudaHostAllocMapped));
    return static_cast<Cell *>(cells);
}

// What sizes the grids of the kernels that stay resident.
struct Chip {
    int multiprocessors;
    int threads_per_multiprocessor;

    int resident_blocks(int threads) const {
        return multiprocessors * (threads_per_multiprocessor / threads);
    }
};

constexpr int SMALLEST_TILE = 256;
constexpr int SMALLEST_LOOK_BACK_TILE = 4096;
// Cells after the input, which must not count, and after the output, which must not change.
constexpr int GUARD_CELLS = 64;
constexpr int POISON_BYTE = 0xa5;
constexpr unsigned POISON = POISON_BYTE * 0x01010101u;

// Values use all 32 bits and sums wrap, so results compare exactly and any lost value shows.
inline unsigned scrambled(unsigned seed) {
    unsigned bits = (seed + 1) * 2654435761u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return bits ^ bits >> 13;
}

struct Problem {
    Chip chip;
    int n;
    Taps taps;
    cudaStream_t stream;
    // In host memory.
    unsigned *host_in, *host_out, *expected;
    QueueSlot *slots;
    // In device memory.
    unsigned *in, *out, *device_taps, *tile_sums, *next_ticket;
    unsigned long long *tally;
    TileStates states;

    Problem(Chip target, int count) : chip(target), n(count) {
        MUST(cudaStreamCreate(&stream));
        host_in = pinned_cells<unsigned>(n + GUARD_CELLS);
        host_out = pinned_cells<unsigned>(n + GUARD_CELLS);
        expected = new unsigned[n];
        slots = pinned_cells<QueueSlot>(QUEUE_SLOTS);
        in = device_zeros<unsigned>(n + GUARD_CELLS);
        out = device_zeros<unsigned>(n + GUARD_CELLS);
        device_taps = device_zeros<unsigned>(TAP_COUNT);
        // All the levels of sums above the first take less room than the first, but for padding.
        tile_sums = device_zeros<unsigned>(2 * divide_up(n, SMALLEST_TILE) + GUARD_CELLS);
        next_ticket = device_zeros<unsigned>(1);
        tally = device_zeros<unsigned long long>(1);
        int state_words = divide_up(n, SMALLEST_LOOK_BACK_TILE) * WORDS_PER_CACHE_LINE;
        states = {device_zeros<unsigned long long>(state_words), device_zeros<unsigned>(1), 0, 1};

        for (int i = 0; i < n + GUARD_CELLS; i++) host_in[i] = scrambled(n + i);
        for (int j = 0; j < TAP_COUNT; j++) taps.weights[j] = scrambled(j);
        MUST(cudaMemcpy(in, host_in, bytes(n + GUARD_CELLS), cudaMemcpyHostToDevice));
        MUST(cudaMemcpy(device_taps, taps.weights, sizeof taps, cudaMemcpyHostToDevice));
    }

    Problem(const Problem &) = delete;

    ~Problem() {
        void *on_device[] = {in,          out,   device_taps,  tile_sums,
                             next_ticket, tally, states.words, states.next_tile};
        for (void *cells : on_device) MUST(cudaFree(cells));
        void *pinned[] = {host_in, host_out, slots};
        for (void *cells : pinned) MUST(cudaFreeHost(cells));
        delete[] expected;
        MUST(cudaStreamDestroy(stream));
    }

    static size_t bytes(int count) { return count * sizeof(unsigned); }

    void poison_output() {
        MUST(cudaMemsetAsync(out, POISON_BYTE, bytes(n + GUARD_CELLS), stream));
    }

    // Ends the program unless `out` holds `count` expected cells and then untouched poison.
    void require_output(int count, const char *subject, const char *rung) {
        MUST(cudaGetLastError());
        MUST(cudaMemcpy(host_out, out, bytes(count + GUARD_CELLS), cudaMemcpyDeviceToHost));
        for (int i = 0; i < count + GUARD_CELLS; i++) {
            unsigned wanted = i < count ? expected[i] : POISON;
            if (host_out[i] == wanted) continue;
            fprintf(stderr, "error: %s, \"%s\", %d values: out[%d] is %u, not %u\n", subject, rung,
                    n, i, host_out[i], wanted);
            exit(1);
        }
    }
};
