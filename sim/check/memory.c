// Accesses that miss their object, by kernels and by the host: out-of-bounds and use-after-free.
#include "sim/check/reporter.h"

// "tile holds 32 elements (128 bytes): tile[0][0] to tile[3][7]"
static char *describe_bounds(const Array *array, uint64_t bytes) {
    const Type *element = array->element;
    while (element->kind == TYPE_ARRAY) element = element->element;
    uint64_t size = element->size, count = size ? array->count * array->element->size / size : 0;
    if (!count || array->is_single)
        return format_text("%s has %s", array->name.text, amount(bytes, "byte").text);
    return format_text("%s holds %s (%s): %s to %s", array->name.text,
                       amount(count, "element").text, amount(count * size, "byte").text,
                       array_part_name(array, array->offset, size).text,
                       array_part_name(array, array->offset + (count - 1) * size, size).text);
}

static void locate_object(const Reporter *reporter, Finding *finding, const Object *object) {
    if (object->declaration)
        LOCATE(reporter, finding, object->declaration->declared, "declared here");
    else
        LOCATE(reporter, finding, object->allocated, "allocated here");
}

static const char *cure_for_overrun(const Object *object, const Array *array, int64_t offset) {
    enum { WIDEST_HALO = 1 << 16 };
    int64_t index = offset / (int64_t)LARGER(array->element->size, 1);
    if (index < -WIDEST_HALO)
        return "the index is far below 0, as after an overflow: an int ends at 2^31 - 1, so cast "
               "one factor of a large product to long long or size_t";
    if (offset < 0) return "the index is negative: guard the first threads, or clamp it";
    if (index > INT32_MAX && index <= UINT32_MAX)
        return "an unsigned index has gone below 0 and wrapped round. threadIdx and blockIdx are "
               "unsigned: copy them to an int before you subtract";
    if (object->declaration && object->declaration->is_dynamic)
        return "the third value in <<< >>> is the size of extern __shared__ memory, in bytes";
    if (object->declaration)
        return "make the array large enough for the highest index, or guard the index";
    if (object->size % array->element->size)
        return "sizes are in bytes: allocate n * sizeof(element), not n";
    return "guard the access, as in if (i < n), and check that the allocation has n * "
           "sizeof(element) bytes";
}

// The bytes lie within their array, but the array is no part of this kernel.
static bool has_outlived_its_kernel(const Fault *fault) {
    const StaticObject *declaration = fault->object->declaration;
    return declaration && !declaration->is_dynamic && fault->offset >= 0 &&
           (uint64_t)fault->offset + fault->size <= fault->object->size;
}

static void report_stale_pointer(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_USE_AFTER_FREE, fault);
    if (!finding) return;
    Label cell = cell_name(reporter, NULL, fault->object, fault->offset, fault->size);
    finding->message =
        format_text("%s %s %s, which belongs to another kernel", actor_name(&fault->actor).text,
                    access_verb(fault->access), cell.text);
    LOCATE(reporter, finding, fault->actor.instruction->site, "used here");
    locate_object(reporter, finding, fault->object);
    finding->help = format_text("shared and local memory end with their block: pass results on "
                                "in a buffer from cudaMalloc");
}

static void report_overrun(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_OUT_OF_BOUNDS, fault);
    if (!finding) return;
    const Launch *launch = actor_launch(&fault->actor);
    const Object *object = fault->object;
    Array array = named_array(reporter, launch, object, fault->offset);
    Label thread = actor_name(&fault->actor);
    Label cell = array_part_name(&array, fault->offset, fault->size);
    bool is_dynamic = object->declaration && object->declaration->is_dynamic;
    finding->message =
        format_text("%s %s %s, %s of %s", thread.text, access_verb(fault->access), cell.text,
                    fault->offset < 0 ? "before the start" : "past the end", array.name.text);
    LOCATE(reporter, finding, fault->actor.instruction->site, "%s %s %s", thread.text,
           access_verb(fault->access), cell.text);
    if (is_dynamic)
        locate_launch(reporter, finding, launch);
    else
        locate_object(reporter, finding, object);
    finding->note =
        describe_bounds(&array, is_dynamic ? launch->config.dynamic_shared_bytes : object->size);
    finding->help = format_text("%s", cure_for_overrun(object, &array, fault->offset));
    involve_cell(finding, object, fault->offset);
}

static void describe_use_after_free(const Reporter *reporter, Finding *finding, const char *who,
                                    AccessKind access, Label cell, Site site,
                                    const Object *object) {
    finding->message =
        format_text("%s %s %s after it was freed", who, access_verb(access), cell.text);
    LOCATE(reporter, finding, site, "used here");
    LOCATE(reporter, finding, object->freed, "freed here");
    locate_object(reporter, finding, object);
    finding->help = format_text("free a buffer only after its last use");
}

static void report_use_after_free(Reporter *reporter, const Fault *fault) {
    const Actor *actor = &fault->actor;
    Cause cause = cause_at(reporter, FINDING_USE_AFTER_FREE, 0, fault->object->freed, 0);
    Finding *finding =
        report_in_kernel(reporter, cause, SEVERITY_ERROR, actor, count_lanes(actor->lanes));
    if (!finding) return;
    Label cell =
        cell_name(reporter, actor_launch(actor), fault->object, fault->offset, fault->size);
    describe_use_after_free(reporter, finding, actor_name(actor).text, fault->access, cell,
                            actor->instruction->site, fault->object);
    locate_launch(reporter, finding, actor_launch(actor));
}

static void on_fault(void *context, const Fault *fault) {
    if (fault->kind == FAULT_OUT_OF_BOUNDS && has_outlived_its_kernel(fault))
        report_stale_pointer(context, fault);
    else if (fault->kind == FAULT_OUT_OF_BOUNDS)
        report_overrun(context, fault);
    if (fault->kind == FAULT_USE_AFTER_FREE) report_use_after_free(context, fault);
}

static void report_copy_overrun(Reporter *reporter, const HostFault *fault) {
    Finding *finding = findings_add(reporter->findings,
                                    cause_at(reporter, FINDING_OUT_OF_BOUNDS, 0, fault->site, 0),
                                    SEVERITY_ERROR, fault->count);
    if (!finding) return;
    bool is_local = fault->kind == HOST_VARIABLE_OVERRUN;
    finding->counted = "calls";
    finding->message =
        format_text("%s %s %s, past the end of %s", fault->call, access_verb(fault->access),
                    amount(fault->size, "byte").text,
                    is_local ? "a variable of the host's" : "an array of the host's");
    LOCATE(reporter, finding, fault->site, "the %s has %s %s",
           fault->access == ACCESS_WRITE ? "destination" : "source", is_local ? "at most" : "only",
           amount(fault->limit, "byte").text);
    finding->help = format_text(
        "%s",
        is_local
            ? "make the array as large as the copy; if the variable is a pointer, pass it without &"
            : "copy no more than is left of the array, and allocate in bytes: n * sizeof(element)");
}

static void on_host_fault(void *context, const HostFault *fault) {
    Reporter *reporter = context;
    if (fault->kind == HOST_HEAP_OVERRUN || fault->kind == HOST_VARIABLE_OVERRUN)
        report_copy_overrun(reporter, fault);
    if (fault->kind != HOST_OUT_OF_BOUNDS && fault->kind != HOST_USE_AFTER_FREE) return;
    FindingKind kind =
        fault->kind == HOST_OUT_OF_BOUNDS ? FINDING_OUT_OF_BOUNDS : FINDING_USE_AFTER_FREE;
    Finding *finding = findings_add(reporter->findings, cause_at(reporter, kind, 0, fault->site, 0),
                                    SEVERITY_ERROR, fault->count);
    if (!finding) return;
    const char *who = fault->call ? fault->call : "the host";
    Array array = named_array(reporter, NULL, fault->object, fault->offset);
    Label cell = array_part_name(&array, fault->offset, SMALLER(fault->size, array.element->size));
    if (kind == FINDING_USE_AFTER_FREE) {
        describe_use_after_free(reporter, finding, who, fault->access, cell, fault->site,
                                fault->object);
        return;
    }
    finding->message =
        format_text("%s %s %s from %s, which is not all inside %s", who, access_verb(fault->access),
                    amount(fault->size, "byte").text, cell.text, array.name.text);
    LOCATE(reporter, finding, fault->site, "out of bounds");
    locate_object(reporter, finding, fault->object);
    finding->note = describe_bounds(&array, fault->object->size);
    finding->help = format_text("check the index against the allocation, whose size is in bytes");
}

Observer memory_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .fault = on_fault, .host_fault = on_host_fault};
}
