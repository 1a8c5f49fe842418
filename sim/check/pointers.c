// Pointers that cannot be used at all. A GPU ends the launch for these, and so does the simulator.
#include "sim/check/reporter.h"

#include <inttypes.h>

enum { NULL_PAGE_BYTES = 1 << 28 }; // an address below this is most likely null plus an index

// The pointer parameter that the address most likely came from, or NULL.
static const Parameter *likely_parameter(const Launch *launch, uint64_t address) {
    const Kernel *kernel = launch->config.kernel;
    const Parameter *nearest = NULL;
    uint64_t distance = NULL_PAGE_BYTES;
    for (size_t i = 0; i < arrlenu(kernel->parameters); i++) {
        const Parameter *parameter = &kernel->parameters[i];
        if (!parameter->name || !parameter->type || parameter->type->kind != TYPE_POINTER) continue;
        uint64_t value =
            value_load(parameter->type, launch->config.arguments + parameter->offset, NULL).bits;
        if (address - value >= distance) continue;
        distance = address - value;
        nearest = parameter;
    }
    return nearest;
}

static void report_stray_pointer(Reporter *reporter, const Fault *fault) {
    bool is_host = fault->kind == FAULT_HOST_POINTER, is_null = fault->address < NULL_PAGE_BYTES;
    Finding *finding =
        report_fault(reporter, is_host ? FINDING_HOST_POINTER : FINDING_OUT_OF_BOUNDS, fault);
    if (!finding) return;
    const Launch *launch = actor_launch(&fault->actor);
    const Parameter *parameter = likely_parameter(launch, fault->address);
    bool calls = fault->actor.instruction->opcode == OP_CALL;
    const char *what = is_host   ? "points into the host's memory"
                       : is_null ? "is null"
                                 : "points into no allocation";
    finding->message = format_text("%s %s through %s%s %s", actor_name(&fault->actor).text,
                                   calls ? "calls" : access_verb(fault->access),
                                   parameter ? parameter->name : "a pointer",
                                   parameter ? ", which" : " that", what);
    LOCATE(reporter, finding, fault->actor.instruction->site, "the launch ends here");
    locate_launch(reporter, finding, launch);
    const char *help = is_null ? "give the pointer a buffer with cudaMalloc, and check that it "
                                 "succeeded"
                               : "check where the pointer comes from, and the index";
    if (is_host) {
        finding->note = format_text("a GPU cannot use memory from malloc, new or the host's stack");
        help = parameter ? "pass a buffer from cudaMalloc or cudaMallocManaged, and copy the data "
                           "into it"
                         : "copying a struct does not copy what it points at: give each pointer "
                           "a buffer from cudaMalloc";
    } else if (!is_null) {
        finding->note = format_text("the address is %#" PRIx64, fault->address);
    }
    finding->help = format_text("%s", help);
}

static void report_misaligned(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_MISALIGNED, fault);
    if (!finding) return;
    const Launch *launch = actor_launch(&fault->actor);
    unsigned alignment = fault->alignment;
    Label cell = cell_name(reporter, launch, fault->object, fault->offset, 1);
    finding->message = format_text("%s %s %u bytes at %s, whose address is not a multiple of %u",
                                   actor_name(&fault->actor).text, access_verb(fault->access),
                                   alignment, cell.text, alignment);
    LOCATE(reporter, finding, fault->actor.instruction->site, "the launch ends here");
    locate_launch(reporter, finding, launch);
    finding->note = format_text("the address is %s past the start of its %s",
                                amount(fault->offset, "byte").text,
                                fault->object->declaration ? "array" : "allocation");
    finding->help = format_text("use the narrower type for data that does not start at a multiple "
                                "of %u bytes, or pad it so that it does",
                                alignment);
    involve_cell(finding, fault->object, fault->offset);
}

static void report_write_to_constant(Reporter *reporter, const Fault *fault) {
    Finding *finding = report_fault(reporter, FINDING_OUT_OF_BOUNDS, fault);
    if (!finding) return;
    Label cell =
        cell_name(reporter, actor_launch(&fault->actor), fault->object, fault->offset, fault->size);
    finding->message = format_text("%s writes %s, which is in constant memory",
                                   actor_name(&fault->actor).text, cell.text);
    LOCATE(reporter, finding, fault->actor.instruction->site, "the launch ends here");
    finding->help = format_text("only the host can set it, with cudaMemcpyToSymbol; a kernel can "
                                "write a __device__ variable");
}

static void on_fault(void *context, const Fault *fault) {
    switch (fault->kind) {
    case FAULT_WILD_POINTER:
    case FAULT_HOST_POINTER: report_stray_pointer(context, fault); break;
    case FAULT_MISALIGNED: report_misaligned(context, fault); break;
    case FAULT_WRITE_TO_CONSTANT: report_write_to_constant(context, fault); break;
    default: break;
    }
}

static void describe_wrong_free(const Reporter *reporter, Finding *finding,
                                const HostFault *fault) {
    finding->message = format_text("the host uses free or delete on a buffer that the GPU's "
                                   "runtime allocated");
    LOCATE(reporter, finding, fault->site, "the program ends here");
    LOCATE(reporter, finding, fault->object->allocated, "allocated here");
    finding->help = format_text("release it with %s",
                                fault->object->space == SPACE_PINNED ? "cudaFreeHost" : "cudaFree");
}

static void on_host_fault(void *context, const HostFault *fault) {
    Reporter *reporter = context;
    if (fault->kind != HOST_DEVICE_POINTER && fault->kind != HOST_WRONG_FREE) return;
    Finding *finding = findings_add(reporter->findings,
                                    cause_at(reporter, FINDING_DEVICE_POINTER, 0, fault->site, 0),
                                    SEVERITY_ERROR, fault->count);
    if (!finding) return;
    if (fault->kind == HOST_WRONG_FREE) {
        describe_wrong_free(reporter, finding, fault);
        return;
    }
    const Object *object = fault->object;
    Label cell = object ? cell_name(reporter, NULL, object, fault->offset, LARGER(fault->size, 1))
                        : label_format("a buffer");
    finding->message = format_text("the host %s %s, which is in the device's memory",
                                   access_verb(fault->access), cell.text);
    LOCATE(reporter, finding, fault->site, "host code");
    if (object && object->declaration) {
        LOCATE(reporter, finding, object->declaration->declared, "declared for the device");
        finding->help = format_text("use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare "
                                    "it __managed__");
        return;
    }
    if (object) LOCATE(reporter, finding, object->allocated, "allocated on the device");
    finding->help = format_text("copy it with cudaMemcpy, or allocate it with cudaMallocManaged");
}

Observer pointer_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .fault = on_fault, .host_fault = on_host_fault};
}
