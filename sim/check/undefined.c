// Undefined values flow through a kernel unremarked. This speaks up where one comes to matter, and
// points back at where it came from.
#include "sim/check/reporter.h"

#include <inttypes.h>

// One mistake can reach many uses, so the origin is the cause.
static Cause cause_of(Reporter *reporter, const Origin *origin, Severity severity, Site use) {
    FindingKind kind =
        origin->kind == ORIGIN_ABSENT_LANE ? FINDING_WARP_MASK : FINDING_UNINITIALIZED;
    return cause_at(reporter, kind, FAULT_UNDEFINED_BRANCH << 8 | severity,
                    origin->source ? origin->source : use, 0);
}

static void blame_shuffle(const Reporter *reporter, Finding *finding, const Origin *origin,
                          const char *use) {
    finding->message = format_text("thread %u shuffles a value from lane %u, which does not take "
                                   "part; then %s",
                                   origin->thread, origin->offset, use);
    LOCATE(reporter, finding, origin->source, "lane %u is absent", origin->offset);
    finding->note = format_text("a lane that has exited, or is not in the mask, gives an undefined "
                                "value, not 0");
    finding->help =
        format_text("let every lane of the warp reach the shuffle, with a neutral value "
                    "if it has no data");
}

static const char *cure_for_memory(const Object *object) {
    if (object->space == SPACE_SHARED)
        return "shared memory starts with whatever was left in it: write every cell that is read, "
               "then call __syncthreads()";
    if (object->space == SPACE_LOCAL) return "give it a first value, as in = {0}";
    return "a new buffer is not zeroed: fill it with cudaMemset or cudaMemcpy first";
}

// A buffer may lack its values because of an earlier mistake, which is then the thing to cure.
// Returns whether it has given that as the help.
static bool blame_history(const Reporter *reporter, Finding *finding, const Object *object,
                          uint64_t offset) {
    if (object->declaration) return false;
    if (arrlen(reporter->failed_calls)) {
        const FailedCall *call = &arrlast(reporter->failed_calls);
        if (call->is_launch || call->is_transfer) {
            LOCATE(reporter, finding, call->site, "this failed, and wrote nothing");
            finding->help =
                format_text("cure the failed %s first", call->is_launch ? "launch" : "call");
            return true;
        }
    }
    if (object->id >= arrlenu(reporter->uploads)) return false;
    Upload upload = reporter->uploads[object->id];
    if (!upload.size || offset < upload.size) return false;
    uint64_t element = named_array(reporter, NULL, object, 0).element->size;
    LOCATE(reporter, finding, upload.site, "this fills only %s of %" PRIu64,
           amount(upload.size, "byte").text, object->size);
    if (upload.size * element != object->size && upload.size != sizeof(void *)) return false;
    finding->help =
        format_text("the size of a copy or fill is in bytes: n * sizeof(element), not n "
                    "and not the sizeof of a pointer");
    return true;
}

static void on_range_access(void *context, const RangeAccess *access) {
    Reporter *reporter = context;
    if (access->kind != ACCESS_WRITE || access->operation->stream == HOST_STREAM) return;
    while (arrlenu(reporter->uploads) <= access->object->id) arrput(reporter->uploads, (Upload){0});
    reporter->uploads[access->object->id] =
        (Upload){access->site, access->offset ? 0 : access->size};
}

static Label scalar_name(const Reporter *reporter, const Launch *launch, const Object *object,
                         int64_t offset) {
    Array array = named_array(reporter, launch, object, offset);
    return array_part_name(&array, offset, type_is_scalar(array.element) ? array.element->size : 1);
}

// Fills in the message, for a use such as "thread 3 branches on it", and all locations but the
// use's.
static void blame_origin(const Reporter *reporter, Finding *finding, const Launch *launch,
                         const Origin *origin, const char *use) {
    if (origin->kind == ORIGIN_VARIABLE) {
        const char *name = origin->name ? origin->name : "a variable";
        finding->message = format_text("%s a value that comes from %s%s, which was never set", use,
                                       origin->is_field ? "a field of " : "", name);
        LOCATE(reporter, finding, origin->source, "declared with no value");
        finding->help = format_text("give %s%s a value where it is declared",
                                    origin->is_field ? "every field of " : "", name);
    } else if (origin->kind == ORIGIN_MEMORY) {
        const Object *object = reporter->machine->memory.objects[origin->object];
        Label cell = scalar_name(reporter, launch, object, origin->offset);
        finding->message =
            format_text("%s a value that comes from %s, which was never written", use, cell.text);
        LOCATE(reporter, finding, origin->source, "%s is undefined when %s reads it", cell.text,
               origin->name ? origin->name : label_format("thread %u", origin->thread).text);
        if (!object->declaration) LOCATE(reporter, finding, object->allocated, "allocated here");
        if (!blame_history(reporter, finding, object, origin->offset))
            finding->help = format_text("%s", cure_for_memory(object));
    } else if (origin->kind == ORIGIN_HOST) {
        finding->message =
            format_text("%s a value that comes from host memory which was never written", use);
        LOCATE(reporter, finding, origin->source, "copied to the device here");
        finding->help = format_text("malloc, new and local arrays start with whatever was left in "
                                    "them: fill all of the host's array before the copy, or clear "
                                    "it with calloc or = {}");
    } else {
        finding->message = format_text("%s an undefined value", use);
    }
}

static void describe(const Reporter *reporter, Finding *finding, const Launch *launch,
                     const Origin *origin, const char *use, Site site, const char *label) {
    bool is_shuffle = origin->kind == ORIGIN_ABSENT_LANE;
    if (is_shuffle)
        blame_shuffle(reporter, finding, origin, label_format("%s the result", use).text);
    LOCATE(reporter, finding, site, "%s", label);
    if (!is_shuffle) blame_origin(reporter, finding, launch, origin, use);
    if (origin->stored && origin->stored != origin->source)
        LOCATE(reporter, finding, origin->stored, "the undefined value is stored here");
    finding->counted = "uses";
}

// A library may well work on the unset end of a tile, and drop the result. A look-back scan does
// the same with the unset states before its first tile, which lie in the buffer that its blocks
// poll.
static bool is_users_data(const Reporter *reporter, const Origin *origin) {
    if (origin->kind != ORIGIN_MEMORY) return false;
    const Object *object = reporter->machine->memory.objects[origin->object];
    return !object->declaration && !object->is_polled;
}

static void on_fault(void *context, const Fault *fault) {
    Reporter *reporter = context;
    const char *verb = fault->kind == FAULT_UNDEFINED_BRANCH    ? "branches on"
                       : fault->kind == FAULT_UNDEFINED_ADDRESS ? "makes an address from"
                       : fault->kind == FAULT_UNDEFINED_PRINTF  ? "prints"
                                                                : NULL;
    if (!verb) return;
    const Actor *actor = &fault->actor;
    const Origin *origin = &reporter->machine->origins.entries[fault->origin];
    if (origin->kind == ORIGIN_COPY_IN_FLIGHT) return; // reported as a race, where it was read
    if (!is_users_data(reporter, origin) && is_library_site(reporter, origin->source)) return;
    Site site = actor->instruction->site;
    Finding *finding = report_in_kernel(reporter, cause_of(reporter, origin, SEVERITY_ERROR, site),
                                        SEVERITY_ERROR, actor, count_lanes(actor->lanes));
    if (!finding) return;
    describe(reporter, finding, actor_launch(actor), origin,
             label_format("%s %s", actor_name(actor).text, verb).text, site, "it matters here");
}

static void describe_unwritten(const Reporter *reporter, Finding *finding, const HostFault *fault) {
    finding->message = format_text(
        "the host reads %s, which was never written",
        cell_name(reporter, NULL, fault->object, fault->offset, LARGER(fault->size, 1)).text);
    LOCATE(reporter, finding, fault->site, "read by the host");
    LOCATE(reporter, finding, fault->object->allocated, "allocated here");
    if (blame_history(reporter, finding, fault->object, (uint64_t)fault->offset)) return;
    // A lone value is usually a flag or a counter that is written only sometimes.
    finding->help =
        format_text("%s", fault->object->size <= sizeof(uint64_t)
                              ? "a new buffer is not zeroed: give it a first value, and check that "
                                "the kernel ran"
                              : "check that the kernel ran, and that its threads cover every "
                                "element that the host reads");
}

static void on_host_fault(void *context, const HostFault *fault) {
    Reporter *reporter = context;
    if (fault->kind != HOST_UNDEFINED_LOAD) return;
    const Origin *origin = &reporter->machine->origins.entries[fault->origin];
    if (origin->kind == ORIGIN_COPY_IN_FLIGHT) return; // reported as a race, where it was read
    Severity severity = origin->kind == ORIGIN_ABSENT_LANE ? SEVERITY_ERROR : SEVERITY_WARNING;
    Site use = fault->other_site ? fault->other_site : fault->site;
    Finding *finding = findings_add(reporter->findings, cause_of(reporter, origin, severity, use),
                                    severity, fault->count);
    if (!finding) return;
    if (fault->origin == NEVER_WRITTEN) {
        describe_unwritten(reporter, finding, fault);
    } else {
        Label cell =
            cell_name(reporter, NULL, fault->object, fault->offset, LARGER(fault->size, 1));
        describe(reporter, finding, NULL, origin, "the host reads", fault->site,
                 label_format("%s is undefined", cell.text).text);
    }
    LOCATE(reporter, finding, fault->other_site, "copied to the host here");
}

Observer undefined_observer(Reporter *reporter) {
    return (Observer){.context = reporter,
                      .fault = on_fault,
                      .host_fault = on_host_fault,
                      .range_access = on_range_access};
}
