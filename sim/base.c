#include <stddef.h>

static void *reallocate(void *memory, size_t size);
#define STBDS_REALLOC(context, memory, size) reallocate(memory, size)
#define STBDS_FREE(context, memory) free(memory)
#define STB_DS_IMPLEMENTATION
#include "sim/base.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// Version 0.65, which Debian 11 has, lacks this macro, and its hmgetp_null() finds the wrong entry.
#ifndef stbds_arraddnindex
#error "this stb_ds.h is too old: warpstep needs version 0.67 or later"
#endif

void run_out_of_memory(void) {
    (void)fputs("warpstep: the simulator has run out of memory; try the program with smaller "
                "sizes, or with --no-checks\n",
                stderr);
    _exit(2);
}

static void *reallocate(void *memory, size_t size) {
    void *moved = realloc(memory, size);
    if (!moved) run_out_of_memory();
    return moved;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(LARGER(count, 1), LARGER(size, 1));
    if (!memory) run_out_of_memory();
    return memory;
}

void *allocate_aligned(size_t size) {
    size = round_up(LARGER(size, 1), CACHE_LINE);
    void *memory = aligned_alloc(CACHE_LINE, size);
    if (!memory) run_out_of_memory();
    return memset(memory, 0, size);
}

void *duplicate(const void *bytes, size_t size) {
    void *copy = malloc(LARGER(size, 1));
    if (!copy) run_out_of_memory();
    return size ? memcpy(copy, bytes, size) : copy;
}

char *format_text_list(const char *format, va_list arguments) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) run_out_of_memory();
    (void)vfprintf(stream, format, arguments);
    if (fclose(stream)) run_out_of_memory();
    return text;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

void append_bytes(char **text, const void *bytes, size_t size) {
    char *end = arraddnptr(*text, size + 1);
    if (size) memcpy(end, bytes, size);
    end[size] = '\0';
    (void)arrpop(*text);
}

void append_text(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *piece = format_text_list(format, arguments);
    va_end(arguments);
    append_bytes(text, piece, strlen(piece));
    free(piece);
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char *bytes = NULL, chunk[1 << 14];
    while (!feof(file) && !ferror(file))
        append_bytes(&bytes, chunk, fread(chunk, 1, sizeof chunk, file));
    int failure = ferror(file) ? errno : 0;
    (void)fclose(file);
    char *result = failure ? NULL : duplicate(bytes, arrlenu(bytes) + 1);
    if (size) *size = arrlenu(bytes);
    arrfree(bytes);
    errno = failure;
    return result;
}

static bool replace_file(const char *path, const void *bytes, size_t size, bool waits_for_disk) {
    char *draft = format_text("%s.%ld.new", path, (long)getpid());
    FILE *file = fopen(draft, "wb");
    bool written = file && (!size || fwrite(bytes, size, 1, file) == 1) && !fflush(file) &&
                   (!waits_for_disk || !fsync(fileno(file)));
    if (file) written = !fclose(file) && written && !rename(draft, path);
    int failure = errno;
    if (!written) unlink(draft);
    free(draft);
    errno = failure;
    return written;
}

bool write_file(const char *path, const void *bytes, size_t size) {
    return replace_file(path, bytes, size, true);
}

bool write_scratch_file(const char *path, const void *bytes, size_t size) {
    return replace_file(path, bytes, size, false);
}

uint64_t next_random(uint64_t *state) {
    uint64_t value = *state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}
