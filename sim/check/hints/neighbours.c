// Two of a kernel's parameters point into one allocation, and writes through the first run on into
// the second. No bound is broken, since the allocation has only one.
#include "sim/check/hints/hints.h"

// Pointers closer than this are one array, shifted or interleaved.
enum { FEWEST_ELEMENTS = 8 };

typedef struct {
    Array array, next;
    uint64_t pointer, end; // its address, and the offset at which the next begins
    bool is_written_inside;
    uint64_t farthest; // offset that was written
    Site site;         // of the first write past `end`, or 0
    unsigned thread;
    uint64_t offset;
} Part;

struct Neighbours {
    Reporter *reporter;
    const Launch *launch; // that is watched; may be NULL
    Part *parts;          // stb_ds array
    unsigned accesses;
};

static void on_access(void *context, const Access *access) {
    Neighbours *neighbours = context;
    const Actor *actor = &access->actor;
    if (++neighbours->accesses > ACCESS_BUDGET) {
        neighbours->launch = NULL;
        listen_to_accesses(neighbours->reporter->machine, neighbours, NULL);
    }
    if (actor_launch(actor) != neighbours->launch || !access_writes(access->kind) ||
        !(actor->instruction->flags & FIXED_OPERAND))
        return;
    uint64_t pointer = warp_read_64(actor->warp, actor->instruction->a, lowest_lane(actor->lanes));
    for (Part *part = neighbours->parts; part != END_OF(neighbours->parts); part++)
        FOR_EACH_LANE (lane, part->pointer == pointer ? actor->lanes : 0) {
            uint64_t offset = access->offsets[lane];
            part->is_written_inside |= offset < part->end;
            part->farthest = LARGER(part->farthest, offset);
            if (offset < part->end || part->site) continue;
            part->site = actor->instruction->site;
            part->thread = actor->warp->first_thread + lane;
            part->offset = offset;
        }
}

static uint64_t pointed_offset(const Array *array) {
    return array->offset - (uint64_t)array->first_index * array->element->size;
}

static void on_launch_begin(void *context, const Launch *launch) {
    Neighbours *neighbours = context;
    if (neighbours->accesses > ACCESS_BUDGET) return;
    arrfree(neighbours->parts);
    Array *arrays = parameter_arrays(launch);
    for (const Array *array = arrays; array != END_OF(arrays); array++)
        for (const Array *next = arrays; next != END_OF(arrays); next++) {
            uint64_t size = array->element->size, end = array->offset + array->count * size;
            if (next->object != array->object || next->offset != end ||
                end - pointed_offset(array) < FEWEST_ELEMENTS * size)
                continue;
            uint64_t address = launch->machine->memory.objects[array->object]->address;
            arrput(neighbours->parts,
                   ((Part){*array, *next, address + pointed_offset(array), .end = end}));
        }
    arrfree(arrays);
    neighbours->launch = launch;
    listen_to_accesses(neighbours->reporter->machine, neighbours,
                       neighbours->parts ? on_access : NULL);
}

static void on_launch_end(void *context, const Launch *launch) {
    Neighbours *neighbours = context;
    Reporter *reporter = neighbours->reporter;
    if (launch != neighbours->launch) return;
    for (const Part *part = neighbours->parts; part != END_OF(neighbours->parts); part++) {
        // A pointer that goes much further is meant to cover the other.
        if (!part->site || !part->is_written_inside ||
            part->farthest - part->end >= part->end - pointed_offset(&part->array))
            continue;
        Finding *hint = add_hint(reporter, FINDING_OVERLAP, part->site);
        if (!hint) continue;
        uint64_t size = part->array.element->size;
        Label cell = array_part_name(&part->array, (int64_t)part->offset, size);
        hint->message =
            format_text("%s writes %s, which is also %s", thread_name(launch, part->thread).text,
                        cell.text, array_part_name(&part->next, (int64_t)part->offset, size).text);
        LOCATE(reporter, hint, part->site, "this runs on into %s", part->next.name.text);
        locate_launch(reporter, hint, launch);
        hint->note = format_text("%s and %s point into one allocation", part->array.name.text,
                                 part->next.name.text);
        hint->help = format_text("guard the index with the part's own length, as in if (i < n)");
    }
    neighbours->launch = NULL;
}

Neighbours *watch_neighbours(Machine *machine, Reporter *reporter) {
    Neighbours *neighbours = allocate(1, sizeof *neighbours);
    neighbours->reporter = reporter;
    machine_observe(machine, (Observer){.context = neighbours,
                                        .launch_begin = on_launch_begin,
                                        .launch_end = on_launch_end});
    return neighbours;
}

void neighbours_free(Neighbours *neighbours) {
    arrfree(neighbours->parts);
    free(neighbours);
}
