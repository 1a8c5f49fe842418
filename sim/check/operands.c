// A library such as cuBLAS is handed memory that its kernels could not use.
#include "sim/check/reporter.h"

#include <inttypes.h>

static FindingKind kind_of(FaultKind problem) {
    switch (problem) {
    case FAULT_HOST_POINTER: return FINDING_HOST_POINTER;
    case FAULT_USE_AFTER_FREE: return FINDING_USE_AFTER_FREE;
    case FAULT_MISALIGNED: return FINDING_MISALIGNED;
    default: return FINDING_OUT_OF_BOUNDS;
    }
}

static void describe_overrun(Finding *finding, const HostFault *fault) {
    finding->note = format_text("that takes %" PRIu64 " bytes from offset %" PRId64
                                ", and the allocation has %" PRIu64,
                                fault->size, fault->offset, fault->object->size);
    finding->help = format_text(
        "%s", strstr(fault->reason, "leading")
                  ? "cuBLAS stores a matrix column by column: the leading dimension is the "
                    "distance between two columns, counted in elements"
                  : "the library counts elements, and cudaMalloc counts bytes");
}

static void on_host_fault(void *context, const HostFault *fault) {
    if (fault->kind != HOST_BAD_OPERAND) return;
    Reporter *reporter = context;
    FaultKind problem = (FaultKind)fault->value;
    Finding *finding =
        findings_add(reporter->findings, cause_at(reporter, kind_of(problem), 0, fault->site, 0),
                     SEVERITY_ERROR, 1);
    if (!finding) return;
    const char *what = "which is null, or points to no allocation";
    if (problem == FAULT_OUT_OF_BOUNDS) {
        what = "which does not fit in its allocation";
        describe_overrun(finding, fault);
    } else if (problem == FAULT_HOST_POINTER) {
        what = "which is in the host's memory";
        finding->help = format_text("the library works on the device: pass memory from cudaMalloc");
    } else if (problem == FAULT_USE_AFTER_FREE) {
        what = "which has been freed";
        finding->help = format_text("free a buffer only after its last use");
    } else if (problem == FAULT_MISALIGNED) {
        what = "whose address is no multiple of an element's size";
        finding->help = format_text("count offsets in elements, not in bytes");
    } else {
        finding->help = format_text("allocate it with cudaMalloc first");
    }
    finding->counted = "calls";
    finding->message =
        format_text("%s %s %s, %s", fault->call, access_verb(fault->access), fault->reason, what);
    LOCATE(reporter, finding, fault->site, "called here");
    if (!fault->object) return;
    if (fault->object->is_freed) LOCATE(reporter, finding, fault->object->freed, "freed here");
    LOCATE(reporter, finding, fault->object->allocated, "allocated here");
}

Observer operand_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .host_fault = on_host_fault};
}
