// Every `extern __shared__` array starts at the same address. That is a mistake when a value is
// stored under one name, overwritten under another before anyone has read it, and then read under
// the first.
#include "sim/check/aliases.h"

struct AliasedByte {
    const Object *writer; // the array through which it was last written, while that is unread
    const Object *loser;  // and the one whose unread value that write replaced
    Site written, lost;
};

static void report_alias(Aliases *aliases, const Access *access, unsigned lane, AliasedByte byte) {
    Reporter *reporter = aliases->reporter;
    Actor actor = {access->actor.warp, access->actor.instruction, LANE_BIT(lane)};
    const char *reader = machine_place(reporter->machine, byte.lost).function,
               *writer = machine_place(reporter->machine, byte.written).function;
    // Two functions may each have their own name for the same data.
    if (!reader || !writer || strcmp(reader, writer) != 0) return;
    Cause cause =
        cause_at(reporter, FINDING_ALIASED_SHARED, 0, byte.loser->declaration->declared, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_ERROR, &actor, 1);
    if (!finding) return;
    finding->counted = "bytes";
    const Launch *launch = actor_launch(&actor);
    Label cell = cell_name(reporter, launch, byte.loser, access->offsets[lane], access->size);
    Array first = named_array(reporter, launch, byte.loser, 0);
    Array second = named_array(reporter, launch, byte.writer, 0);
    finding->message = format_text("%s reads %s, but a write to %s has replaced it",
                                   actor_name(&actor).text, cell.text, second.name.text);
    LOCATE(reporter, finding, byte.written, "this overwrites %s", cell.text);
    LOCATE(reporter, finding, byte.lost, "%s is written here", cell.text);
    LOCATE(reporter, finding, actor.instruction->site, "and read here");
    finding->note = format_text("all extern __shared__ arrays start at the same address");
    finding->help =
        format_text("declare one array and point into it, as in `T *%s = (T *)&%s[n];`, "
                    "and launch with room for both",
                    second.name.text, first.name.text);
    involve_cell(finding, byte.loser, access->offsets[lane]);
    finding->causes_races = true;
}

static void note_use(Aliases *aliases, const Access *access, unsigned lane, AliasedByte *byte) {
    const Object *object = access->object;
    if (access->kind == ACCESS_WRITE) {
        bool replaces = byte->writer && byte->writer != object;
        *byte = (AliasedByte){object, replaces ? byte->writer : NULL,
                              access->actor.instruction->site, byte->written};
    } else if (byte->loser == object) {
        report_alias(aliases, access, lane, *byte);
    } else if (!byte->loser) {
        byte->writer = NULL;
    }
}

static void on_access(void *context, const Access *access) {
    Aliases *aliases = context;
    const StaticObject *declaration = access->object->declaration;
    if (access->actor.warp->block != aliases->block || access->owner || !declaration ||
        !declaration->is_dynamic)
        return;
    FOR_EACH_LANE (lane, access->actor.lanes) {
        size_t end = SMALLER(access->offsets[lane] + access->size, arrlenu(aliases->bytes));
        for (size_t at = access->offsets[lane]; at < end; at++)
            note_use(aliases, access, lane, &aliases->bytes[at]);
    }
}

static unsigned count_dynamic_arrays(const Launch *launch) {
    const uint32_t *objects = launch->config.kernel->shared_objects;
    unsigned count = 0;
    for (size_t i = 0; i < arrlenu(objects); i++)
        count +=
            memory_static_object(&launch->machine->memory, objects[i])->declaration->is_dynamic;
    return count;
}

// Blocks lay out their memory alike, so the first will do. Kernels with a single such array cost
// nothing.
static void on_block_begin(void *context, const Block *block) {
    Aliases *aliases = context;
    size_t count = block->launch->config.dynamic_shared_bytes;
    aliases->block =
        count && block->launch->blocks_started == 1 && count_dynamic_arrays(block->launch) > 1
            ? block
            : NULL;
    listen_to_accesses(aliases->reporter->machine, aliases, aliases->block ? on_access : NULL);
    if (!aliases->block) return;
    arrsetlen(aliases->bytes, count);
    memset(aliases->bytes, 0, count * sizeof *aliases->bytes);
}

Observer alias_observer(Aliases *aliases) {
    return (Observer){.context = aliases, .block_begin = on_block_begin};
}

void aliases_free(Aliases *aliases) { arrfree(aliases->bytes); }
