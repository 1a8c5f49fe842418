// The host's half of the recorder, without any vendor call. It follows the simulator's trace,
// which says what to record and what the bytes mean, and lays all of it out in one arena of
// device memory. Nothing is allocated or waited for between launches: that would hang a host that
// feeds a running kernel.
#ifndef GPU_RECORDER_CAPTURE_H
#define GPU_RECORDER_CAPTURE_H

#include "gpu/recorder/log.h"
#include "gpu/trace/trace.h"

struct capture;

// `reference` must outlive the capture. NULL if there is no memory.
struct capture *capture_start(const struct trace *reference);
void capture_free(struct capture *capture);

// The arena starts as zeros. The launches made so far fill its first capture_used_size() bytes.
size_t capture_arena_size(const struct capture *capture);
size_t capture_used_size(const struct capture *capture);

void capture_add_allocation(struct capture *capture, const void *address, size_t size);

// The log for the next launch; block_count is 0 if it has no barriers to record.
struct warpstep_log capture_next_log(const struct capture *capture, unsigned char *arena,
                                     uint32_t dynamic_size);
bool capture_is_full(const struct capture *capture);

// Counts a launch that succeeded, and calls `copy` for each buffer to be kept after it.
typedef bool capture_copier(void *context, size_t arena_offset, const void *buffer, size_t size);
void capture_add_launch(struct capture *capture, const uint32_t grid[3], const uint32_t threads[3],
                        capture_copier *copy, void *context);

// Turns a host copy of the arena into a trace. The caller frees it.
struct trace capture_to_trace(const struct capture *capture, const unsigned char *arena,
                              uint32_t lanes);

#endif
