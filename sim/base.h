// What every file needs: memory, text, and the growable arrays and maps of stb_ds.
#ifndef SIM_BASE_H
#define SIM_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <stb/stb_ds.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// Past the last element of an stb_ds array, which may be NULL.
#define END_OF(array) ((array) ? (array) + arrlen(array) : NULL)
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

// Says so, and exits.
_Noreturn void run_out_of_memory(void);

// Zeroed memory for bookkeeping, or else the above. Sizes that a user's program chooses go
// to calloc instead, so that they can be refused.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
enum { CACHE_LINE = 64 };
__attribute__((returns_nonnull)) void *allocate_aligned(size_t size); // to a cache line
__attribute__((returns_nonnull)) void *duplicate(const void *bytes, size_t size);

// A new string, which the caller frees.
PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);
PRINTF_LIKE(1, 0) char *format_text_list(const char *format, va_list arguments);

// Appends to an stb_ds array of char. A NUL follows the text but is not counted in its length.
PRINTF_LIKE(2, 3) void append_text(char **text, const char *format, ...);
void append_bytes(char **text, const void *bytes, size_t size);

// A file's bytes and a NUL, which the caller frees; or NULL, with errno set. `size` may be NULL.
char *read_file(const char *path, size_t *size);

// Replaces a file in one step, so that a full disk or a kill leaves the old one whole.
bool write_file(const char *path, const void *bytes, size_t size);
// The same for a file that can be made again, so that nobody need wait until it is on the disk.
bool write_scratch_file(const char *path, const void *bytes, size_t size);

// The next number of a repeatable sequence (SplitMix64).
uint64_t next_random(uint64_t *state);

static inline double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static inline uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

#endif
