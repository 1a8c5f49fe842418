// Calls and launches that failed without the program ever looking.
#include "sim/check/reporter.h"

static Finding *report_call(Reporter *reporter, const HostFault *fault) {
    Finding *finding =
        findings_add(reporter->findings, cause_at(reporter, FINDING_API_ERROR, 0, fault->site, 0),
                     SEVERITY_ERROR, fault->count);
    if (finding) finding->counted = "calls";
    return finding;
}

static void remember_failure(Reporter *reporter, const HostFault *fault) {
    FailedCall call = {fault->site, fault->sequence, arrlenu(reporter->findings->list),
                       fault->is_launch,
                       strstr(fault->call, "Memcpy") || strstr(fault->call, "Memset")};
    if (arrlen(reporter->failed_calls) < MAX_FINDINGS) arrput(reporter->failed_calls, call);
}

static void report_unchecked(Reporter *reporter, const HostFault *fault) {
    Finding *finding = report_call(reporter, fault);
    if (!finding) return;
    finding->message =
        format_text("%s%s failed with %s, and the program never checks",
                    fault->is_launch ? "the launch of " : "", fault->call, fault->error);
    LOCATE(reporter, finding, fault->site, "%s",
           fault->is_launch ? "the kernel does not run" : "the result is ignored");
    if (fault->reason) finding->note = format_text("%s", fault->reason);
    const char *check = fault->is_launch ? "call cudaGetLastError() after each launch"
                                         : "compare each call's result with cudaSuccess";
    // The statuses of cuBLAS and cuRAND start with the library's name in capitals.
    bool is_library = starts_with(fault->error, "CU");
    finding->help =
        is_library
            ? format_text("compare each call's result with %.6s_STATUS_SUCCESS", fault->error)
        : fault->cure ? format_text("%s. To hear of such failures, %s", fault->cure, check)
                      : format_text("%s, and print cudaGetErrorString of it", check);
    for (ptrdiff_t i = arrlen(reporter->failed_calls) - 1; i >= 0; i--)
        if (reporter->failed_calls[i].sequence == fault->sequence)
            finding->true_position = reporter->failed_calls[i].earlier_findings + 1;
}

static void report_unconfigured(Reporter *reporter, const HostFault *fault) {
    Finding *finding = report_call(reporter, fault);
    if (!finding) return;
    finding->message =
        format_text("the kernel %s is called like a function, with no <<< >>>", fault->call);
    LOCATE(reporter, finding, fault->site, "the kernel does not run");
    finding->note = format_text("the last error is now cudaErrorMissingConfiguration");
    finding->help = format_text("a pointer to a kernel is launched as the kernel is: "
                                "pointer<<<blocks, threads>>>(arguments)");
}

static void on_host_fault(void *context, const HostFault *fault) {
    if (fault->kind == HOST_CALL_FAILED) remember_failure(context, fault);
    if (fault->kind == HOST_UNCHECKED_ERROR) report_unchecked(context, fault);
    if (fault->kind == HOST_UNCONFIGURED_CALL) report_unconfigured(context, fault);
}

Observer api_observer(Reporter *reporter) {
    return (Observer){.context = reporter, .host_fault = on_host_fault};
}
