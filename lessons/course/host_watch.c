#include "lessons/course/host_watch.h"

#include "sim/files.h"

enum { BLANK = 0xa5 }; // what the host finds in place of each withheld byte

static bool holds_data(const HostWatch *watch, const Object *object) {
    return object->id < arrlenu(watch->holds_data) && watch->holds_data[object->id];
}

void host_watch_mark_data(HostWatch *watch, const Object *object) {
    while (arrlenu(watch->holds_data) <= object->id) arrput(watch->holds_data, false);
    watch->holds_data[object->id] = true;
}

// ---- Withholding

static void withhold(void *context) {
    HostWatch *watch = context;
    Object **live = watch->machine->memory.live;
    for (ptrdiff_t i = 0; i < arrlen(live); i++) {
        Object *object = live[i];
        if ((object->space != SPACE_MANAGED && object->space != SPACE_PINNED) || !object->bytes ||
            !holds_data(watch, object))
            continue;
        arrput(watch->withheld, ((Withheld){object, duplicate(object->bytes, object->size)}));
        memset(object->bytes, BLANK, object->size);
        object->version++;
        watch->has_withheld = true;
    }
}

// What the host has written meanwhile stays.
static void give_back(void *context) {
    HostWatch *watch = context;
    for (const Withheld *each = watch->withheld; each < END_OF(watch->withheld); each++) {
        Object *object = each->object;
        for (uint64_t i = 0; !object->is_freed && i < object->size; i++)
            if (object->bytes[i] == BLANK) object->bytes[i] = each->bytes[i];
        object->version++;
        free(each->bytes);
    }
    arrfree(watch->withheld);
}

// The host may happen to write a blank.
static void note_host_write(HostWatch *watch, const RangeAccess *access) {
    for (const Withheld *each = watch->withheld; each < END_OF(watch->withheld); each++)
        if (each->object == access->object)
            memset(each->bytes + access->offset, BLANK, access->size);
}

// ---- Reads that are seen

static void note_host_read(HostWatch *watch, const RangeAccess *access) {
    watch->read_bytes += access->size;
    if (watch->first_read || watch->read_bytes <= watch->allowed_bytes) return;
    Place place = machine_place(watch->machine, access->site);
    const char *name =
        access->operation->stream == HOST_STREAM ? "a load" : access->operation->name;
    watch->first_read = place.file
                            ? format_text("%s at %s:%d", name, path_name(place.file), place.line)
                            : format_text("%s", name);
}

static void finish_copy(HostWatch *watch) {
    if (watch->copy.operation) note_host_read(watch, &watch->copy);
    watch->copy.operation = NULL;
}

// A copy to the host is a read that no write to the device follows.
static void on_range(void *context, const RangeAccess *access) {
    HostWatch *watch = context;
    bool writes = access_writes(access->kind), is_host = access->operation->stream == HOST_STREAM;
    if (writes && access->operation == watch->copy.operation) {
        host_watch_mark_data(watch, access->object);
        if (access->object->space != SPACE_PINNED) watch->copy.operation = NULL;
    }
    if (access->operation != watch->copy.operation || writes) finish_copy(watch);
    if (writes && is_host) note_host_write(watch, access);
    bool reads = !writes || access->kind == ACCESS_ATOMIC_UPDATE;
    if (!reads || !access->size || !holds_data(watch, access->object)) return;
    if (is_host)
        note_host_read(watch, access);
    else if (watch->copy.operation)
        watch->copy.size += access->size; // another row, or another operand of a cuBLAS routine
    else
        watch->copy = *access;
}

static void on_access(void *context, const Access *access) {
    if (access_writes(access->kind) && access->object->space != SPACE_SHARED)
        host_watch_mark_data(context, access->object);
}

SessionHooks host_watch_attach(HostWatch *watch) {
    machine_observe(watch->machine,
                    (Observer){.context = watch, .access = on_access, .range_access = on_range});
    if (!watch->withholds) return (SessionHooks){0};
    return (SessionHooks){watch, .device_takes_memory = give_back, .host_takes_memory = withhold};
}

void host_watch_finish(HostWatch *watch) {
    finish_copy(watch);
    for (ptrdiff_t i = 0; i < arrlen(watch->withheld); i++) free(watch->withheld[i].bytes);
    arrfree(watch->withheld);
    arrfree(watch->holds_data);
}
