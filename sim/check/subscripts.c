// An index that leaves its row or its field, but stays within the object. A GPU carries out the
// access, and so does the simulator: it lands in the next row, or in another field.
#include "sim/check/reporter.h"
#include "sim/vm/address.h"

static AccessKind kind_of(const Instruction *access) {
    if (access->opcode == OP_ATOMIC) return ACCESS_ATOMIC_UPDATE;
    return access->opcode == OP_LOAD ? ACCESS_READ : ACCESS_WRITE;
}

static void on_check(void *context, const Actor *actor) {
    Reporter *reporter = context;
    const Instruction *check = actor->instruction, *access = check;
    if (check->variant != WARPSTEP_CHECK_SUBSCRIPT) return;
    while (access->opcode == OP_CHECK) access++;
    unsigned lane = lowest_lane(actor->lanes);
    uint64_t address = lane_address(actor->warp, access, lane);
    const Object *object = memory_object_at(&reporter->machine->memory, address);
    if (!object || object->is_freed) return;
    const Launch *launch = actor_launch(actor);
    uint64_t offset = address - object->address;
    if (object->space == SPACE_LOCAL) offset %= 1 << CALL_DEPTH_SHIFT;
    // An access that leaves the object as well is reported as that.
    if (offset + access->size > block_storage(actor->warp->block, object, 0, 0).size) return;

    Cause cause = cause_at(reporter, FINDING_OUT_OF_BOUNDS, FAULT_OUT_OF_BOUNDS, access->site, 0);
    Finding *finding =
        report_in_kernel(reporter, cause, SEVERITY_ERROR, actor, count_lanes(actor->lanes));
    if (!finding) return;
    int32_t index = (int32_t)warp_row(actor->warp, check->a)[lane];
    Label cell = cell_name(reporter, launch, object, (int64_t)offset, access->size);
    const char *verb = access_verb(kind_of(access));
    finding->message =
        format_text("%s uses index %d in a row of %d elements, and so %s %s",
                    actor_name(actor).text, index, (int)check->immediate, verb, cell.text);
    LOCATE(reporter, finding, access->site, "index %d is not in 0 to %d", index,
           (int)check->immediate - 1);
    if (object->declaration)
        LOCATE(reporter, finding, object->declaration->declared, "declared here");
    finding->note = format_text("rows and fields lie side by side, so a GPU does not notice");
    finding->help = format_text(
        "%s", index < 0 ? "guard the first column, or leave room for a halo and add its width to "
                          "every index"
                        : "guard the index, or make the row wide enough for it; and check that the "
                          "indices are in the order of the declaration");
    involve_cell(finding, object, (int64_t)offset);
    finding->causes_races = true;
}

Observer subscript_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .check = on_check};
}
