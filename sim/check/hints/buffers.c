// How the host treats its buffers: a fill with a value that bytes cannot make, and a loop that
// allocates and never frees.
#include "sim/check/hints/hints.h"

#include <inttypes.h>

enum { FEWEST_LEAKED = 5, MOST_FILLS = 64 };

typedef struct {
    Site site;
    int32_t value;
    const char *call;
    uint32_t object; // id
} Fill;

// The live buffers that one line has allocated, and a kernel has been given.
typedef struct {
    Site key;
    uint32_t newest; // id
    uint64_t count, bytes;
    bool is_kept; // an older one was used or freed, so the program still has the pointers
} Series;

struct Buffers {
    Reporter *reporter;
    Fill *fills;    // stb_ds array
    Series *series; // stb_ds map
};

static void on_host_fault(void *context, const HostFault *fault) {
    Buffers *buffers = context;
    if (fault->kind != HOST_FILL_VALUE || arrlen(buffers->fills) == MOST_FILLS) return;
    for (size_t i = 0; i < arrlenu(buffers->fills); i++)
        if (buffers->fills[i].site == fault->site) return;
    arrput(buffers->fills, ((Fill){fault->site, fault->value, fault->call, fault->object->id}));
}

// What the buffer holds is known only once a kernel has been given it.
static void hint_at_fill(Reporter *reporter, const Fill *fill) {
    const Array *array =
        fill->object < arrlenu(reporter->buffers) ? &reporter->buffers[fill->object] : NULL;
    // A vector such as uint4 is often only a quick way to move bytes.
    const Type *type =
        array && array->count && type_is_scalar(array->element) ? array->element : NULL;
    bool is_byte = fill->value >= INT8_MIN && fill->value <= UINT8_MAX;
    // Patterns such as 0xff, 0x7f and 0x3f are filled in on purpose, as markers or huge numbers.
    bool is_number = abs(fill->value % 256) <= 100 && fill->value != -1 && fill->value != 0x3f &&
                     fill->value != 0x55 && fill->value != 0x5a;
    bool is_repeated = (uint32_t)fill->value == (uint8_t)fill->value * 0x01010101U;
    bool is_wide = type && type->size > 1;
    if (is_byte ? !is_wide || !is_number : is_repeated) return;
    Finding *hint = add_hint(reporter, FINDING_FILL_VALUE, fill->site);
    if (!hint) return;
    uint8_t bytes[sizeof(uint64_t)];
    memset(bytes, fill->value, sizeof bytes);
    hint->message =
        format_text("%s sets bytes, so it cannot set elements to %d", fill->call, fill->value);
    if (is_wide && type->size <= sizeof bytes)
        LOCATE(reporter, hint, fill->site, "each byte becomes %#x, and each element of %s %s",
               bytes[0], array->name.text, value_label(value_load(type, bytes, NULL)).text);
    else
        LOCATE(reporter, hint, fill->site, "each byte becomes %#x", bytes[0]);
    hint->help = format_text("fill an array on the host and copy it, or write the value in a "
                             "kernel");
}

static void note_use(Buffers *buffers, const Object *object, bool is_by_kernel) {
    if (object->declaration || !object->allocated) return;
    Series *series = hmgetp_null(buffers->series, object->allocated);
    if (series && object->id < series->newest) series->is_kept = true;
    if (!is_by_kernel || (series && object->id <= series->newest)) return;
    if (!series) hmputs(buffers->series, ((Series){.key = object->allocated}));
    series = hmgetp(buffers->series, object->allocated);
    series->newest = object->id;
    series->count++;
    series->bytes += object->size;
}

static void on_launch_begin(void *context, const Launch *launch) {
    const uint8_t *arguments = launch->config.arguments;
    uint64_t word;
    for (size_t at = 0; at + sizeof word <= launch->config.kernel->argument_bytes;
         at += sizeof word) {
        memcpy(&word, arguments + at, sizeof word);
        const Object *object = memory_object_at(&launch->machine->memory, word);
        if (object) note_use(context, object, true);
    }
}

static void on_range_access(void *context, const RangeAccess *access) {
    note_use(context, access->object, false);
}

static void on_object_freed(void *context, const Object *object) {
    Buffers *buffers = context;
    Series *series = hmgetp_null(buffers->series, object->allocated);
    if (!series || !series->count) return;
    // Freeing only the last, after the loop, leaves the rest.
    series->is_kept |= object->id < series->newest;
    series->count--;
    series->bytes -= SMALLER(object->size, series->bytes);
}

static void hint_at_leak(Reporter *reporter, const Series *series) {
    if (series->is_kept || series->count < FEWEST_LEAKED) return;
    Finding *hint = add_hint(reporter, FINDING_LEAK, series->key);
    if (!hint) return;
    hint->message = format_text("%s that this line allocates are used once and never freed",
                                amount(series->count, "buffer").text);
    LOCATE(reporter, hint, series->key, "%s in all", amount(series->bytes, "byte").text);
    hint->note = format_text("a longer run would use up the device's memory");
    hint->help = format_text("call cudaFree before the next round, or allocate once before the "
                             "loop");
}

static void on_program_end(void *context, bool has_exited) {
    const Buffers *buffers = context;
    for (size_t i = 0; i < arrlenu(buffers->fills); i++)
        hint_at_fill(buffers->reporter, &buffers->fills[i]);
    for (ptrdiff_t i = 0; has_exited && i < hmlen(buffers->series); i++)
        hint_at_leak(buffers->reporter, &buffers->series[i]);
}

Buffers *watch_buffers(Machine *machine, Reporter *reporter) {
    Buffers *buffers = allocate(1, sizeof *buffers);
    buffers->reporter = reporter;
    machine_observe(machine, (Observer){.context = buffers,
                                        .host_fault = on_host_fault,
                                        .launch_begin = on_launch_begin,
                                        .range_access = on_range_access,
                                        .object_freed = on_object_freed,
                                        .program_end = on_program_end});
    return buffers;
}

void buffers_free(Buffers *buffers) {
    arrfree(buffers->fills);
    hmfree(buffers->series);
    free(buffers);
}
