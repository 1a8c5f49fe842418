// The log in which a kernel on a real GPU keeps its shared arrays. Device code writes it, and the
// host reads it when the program ends, so this file is both C and CUDA.
#ifndef GPU_RECORDER_LOG_H
#define GPU_RECORDER_LOG_H

#include <stdint.h>
#include <string.h>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define WARPSTEP_DEVICE __device__
#else
#define WARPSTEP_DEVICE
#endif

enum { WARPSTEP_MAX_ARRAYS = 64, WARPSTEP_DYNAMIC_ARRAY = INT32_MAX };

// What a launch is to record, and where. All zero: nothing.
struct warpstep_log {
    unsigned char *blocks; // block_count areas, each a warpstep_block_log and then rows
    uint64_t block_count, block_size;
    uint64_t last_barrier, largest_row;
    uint32_t dynamic_size;
};

struct warpstep_array {
    unsigned long long address; // 0 in a free slot
    uint32_t name;              // the first array of this name in the simulator's list
    uint32_t line, size;
};

struct warpstep_block_log {
    uint64_t barrier_count, rows_size;
    unsigned long long grid; // in the first block's log: which grid has claimed the launch's log
    unsigned busy;           // taken by the one thread that copies
    struct warpstep_array arrays[WARPSTEP_MAX_ARRAYS];
};

// The array's first kept_size bytes follow.
struct warpstep_row {
    uint64_t barrier;
    struct warpstep_array array;
    uint32_t barrier_line, kept_size;
};

WARPSTEP_DEVICE static inline uint64_t warpstep_row_size(uint64_t kept_size) {
    return sizeof(struct warpstep_row) + (kept_size + 7) / 8 * 8;
}

WARPSTEP_DEVICE static inline void warpstep_copy_array(const struct warpstep_log *log,
                                                       struct warpstep_block_log *block,
                                                       struct warpstep_array array, uint32_t line) {
    uint32_t kept_size = array.size < log->largest_row ? array.size : (uint32_t)log->largest_row;
    if (sizeof *block + block->rows_size + warpstep_row_size(kept_size) > log->block_size) return;
    struct warpstep_row *row = (struct warpstep_row *)((char *)(block + 1) + block->rows_size);
    row->barrier = block->barrier_count;
    row->array = array;
    row->barrier_line = line;
    row->kept_size = kept_size;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): atomicCAS claims a slot, and takes only integers
    const unsigned char *bytes = (const unsigned char *)array.address;
    memcpy(row + 1, bytes, kept_size);
    block->rows_size += warpstep_row_size(kept_size);
}

// One thread of a block calls this while the others wait.
WARPSTEP_DEVICE static inline void warpstep_copy_arrays(const struct warpstep_log *log,
                                                        struct warpstep_block_log *block,
                                                        const void *dynamic, uint32_t line) {
    if (++block->barrier_count > log->last_barrier) return;
    for (int i = 0; i < WARPSTEP_MAX_ARRAYS && block->arrays[i].address; i++)
        warpstep_copy_array(log, block, block->arrays[i], line);
    struct warpstep_array array = {(unsigned long long)dynamic, WARPSTEP_DYNAMIC_ARRAY, 0,
                                   log->dynamic_size};
    if (log->dynamic_size) warpstep_copy_array(log, block, array, line);
}

#endif
