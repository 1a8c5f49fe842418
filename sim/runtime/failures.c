// Calls that fail. A failure is the program's own business if it looks at the result or asks for
// the last error, so whether to report one is known only at the end.
#include "sim/runtime/runtime.h"

static const char *error_name(cudaError_t error, bool uses_hip) {
    switch (error) {
#define X(name, hip_name, number, text)                                                            \
    case name: return uses_hip ? #hip_name : #name;
        WARPSTEP_ERRORS(X)
#undef X
    }
    return "an unknown error";
}

cudaError_t fail_call(Session *session, cudaError_t error, const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    free(session->reason);
    session->reason = format_text_list(reason, arguments);
    va_end(arguments);
    return error;
}

static void take_status(Session *session, HostFault *fault) {
    char *reason = strchr(session->reason, ' ');
    if (!reason) return;
    *reason++ = '\0';
    fault->error = keep_name(session, session->reason);
    memmove(session->reason, reason, strlen(reason) + 1);
}

void remember_failure(Session *session, cudaError_t error) {
    FailureEntry *earlier = hmgetp_null(session->unchecked, session->site);
    if (earlier) {
        earlier->value.count++;
        free(session->reason);
    } else {
        HostFault fault = {.kind = HOST_UNCHECKED_ERROR,
                           .site = session->site,
                           .count = 1,
                           .sequence = session->accessor->sequence,
                           .call = session->call_name,
                           .is_launch = session->request.error_channel == BY_LAST_ERROR,
                           .error = error_name(error, session->request.uses_hip),
                           .reason = session->reason,
                           .cure = session->cure};
        if ((int)error == LIBRARY_FAILURE) take_status(session, &fault);
        hmput(session->unchecked, session->site, fault);
        fault.kind = HOST_CALL_FAILED;
        NOTIFY(session->machine, host_fault, &fault);
    }
    session->reason = NULL;
}

void forget_failures(Session *session) {
    for (ptrdiff_t i = 0; i < hmlen(session->unchecked); i++)
        free((char *)session->unchecked[i].value.reason);
    hmfree(session->unchecked);
}

void report_host_fault(Session *session, HostFault fault) {
    fault.site = first_site_like(session, fault.site);
    fault.other_site = first_site_like(session, fault.other_site);
    fault.count = LARGER(fault.count, 1);
    NOTIFY(session->machine, host_fault, &fault);
}

void report_unchecked_failures(Session *session) {
    // A program that was cut short might have been about to look.
    for (ptrdiff_t i = 0; !session->is_cut_short && i < hmlen(session->unchecked); i++) {
        HostFault fault = session->unchecked[i].value;
        Place place = fault.is_launch ? (Place){0} : find_host_place(session, fault.site);
        if (fault.is_launch ||
            (place.file && program_ignores_result(session->options.program, place)))
            report_host_fault(session, fault);
    }
    forget_failures(session);
}

cudaError_t serve_note_failure(Session *session, Answer *answer) {
    (void)answer;
    char *reason = child_text(session);
    cudaError_t error = fail_call(session, (cudaError_t)session->request.error, "%.200s", reason);
    free(reason);
    return error;
}

cudaError_t refuse_program(Session *session, const char *words) {
    Place place = find_host_place(session, session->site);
    char *text = place.file ? format_text("%s:%d:%d: error: %s %.200s", place.file, place.line,
                                          place.column, session->call_name, words)
                            : format_text("error: %s %.200s", session->call_name, words);
    session->outcome.end = SESSION_REFUSED;
    session->outcome.refusal = keep_name(session, text);
    session->is_cut_short = true;
    free(text);
    return cudaErrorNotSupported;
}

cudaError_t serve_refuse(Session *session, Answer *answer) {
    (void)answer;
    char *words = child_text(session);
    cudaError_t error = refuse_program(session, words);
    free(words);
    return error;
}

cudaError_t serve_forgive(Session *session, Answer *answer) {
    (void)answer;
    forget_failures(session);
    return cudaSuccess;
}
