// Calls and launches that failed without the program ever looking.
#include "sim/check/reporter.h"

static void on_host_fault(void *context, const HostFault *fault) {
    Reporter *reporter = context;
    if (fault->kind != HOST_UNCHECKED_ERROR) return;
    Finding *finding =
        findings_add(reporter->findings, cause_at(reporter, FINDING_API_ERROR, 0, fault->site, 0),
                     SEVERITY_ERROR, fault->count);
    if (!finding) return;
    finding->counted = "calls";
    finding->message =
        format_text("%s%s failed with %s, and the program never checks",
                    fault->is_launch ? "the launch of " : "", fault->call, fault->error);
    LOCATE(reporter, finding, fault->site, "%s",
           fault->is_launch ? "the kernel does not run" : "the result is ignored");
    if (fault->reason) finding->note = format_text("%s", fault->reason);
    finding->help = format_text(
        "%s", fault->is_launch ? "call cudaGetLastError() after each launch, and stop if "
                                 "it is not cudaSuccess"
                               : "compare each call's result with cudaSuccess, and print "
                                 "cudaGetErrorString of it");
}

Observer api_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .host_fault = on_host_fault};
}
