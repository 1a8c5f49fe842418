#include "sim/runtime/runtime.h"

#include <errno.h>
#include <sys/wait.h>

static Handler *const HANDLERS[CALL_COUNT] = {
    [CALL_POLL] = serve_poll,
    [CALL_REGISTER_VARIABLE] = serve_register_variable,
    [CALL_NOTE_FAILURE] = serve_note_failure,
    [CALL_REFUSE] = serve_refuse,
    [CALL_FORGIVE] = serve_forgive,
    [CALL_FIND_KERNEL] = serve_find_kernel,
    [CALL_COMPILE_NEST] = serve_compile_nest,
    [CALL_RESET] = serve_reset,
    [CALL_LAUNCH] = serve_launch,
    [CALL_OCCUPANCY] = serve_occupancy,
    [CALL_COPY] = serve_copy,
    [CALL_FILL] = serve_fill,
    [CALL_ROUTINE] = serve_routine,
    [CALL_ALLOCATE] = serve_allocate,
    [CALL_FREE] = serve_free,
    [CALL_ALLOCATE_FOR] = serve_allocate_for,
    [CALL_DESTROY_TEXTURE] = serve_destroy_texture,
    [CALL_LIMIT_HEAP] = serve_limit_heap,
    [CALL_FREE_LATER] = serve_free_later,
    [CALL_REGISTER_MEMORY] = serve_register_memory,
    [CALL_UNREGISTER_MEMORY] = serve_unregister_memory,
    [CALL_FIND_VARIABLE] = serve_find_variable,
    [CALL_FIND_MEMORY] = serve_find_memory,
    [CALL_MAP_MEMORY] = serve_map_memory,
    [CALL_MEMORY_LEFT] = serve_memory_left,
    [CALL_CREATE_STREAM] = serve_create_stream,
    [CALL_DESCRIBE_STREAM] = serve_describe_stream,
    [CALL_DESTROY_STREAM] = serve_destroy_stream,
    [CALL_CREATE_EVENT] = serve_create_event,
    [CALL_DESTROY_EVENT] = serve_destroy_event,
    [CALL_RECORD_EVENT] = serve_record_event,
    [CALL_FOLLOW_EVENT] = serve_follow_event,
    [CALL_TIME_EVENT] = serve_time_event,
    [CALL_ADD_CALLBACK] = serve_add_callback,
    [CALL_WAIT_FOR_DEVICE] = serve_wait_for_device,
    [CALL_WAIT_FOR_STREAM] = serve_wait_for_stream,
    [CALL_WAIT_FOR_EVENT] = serve_wait_for_event,
};

bool must_end(Session *session) {
    if (session->is_cut_short) return true;
    if (!machine_must_stop(session->machine)) return false;
    const volatile sig_atomic_t *interrupt = session->machine->interrupt;
    session->outcome.end = interrupt && *interrupt ? SESSION_INTERRUPTED : SESSION_TIMED_OUT;
    return session->is_cut_short = true;
}

const char *keep_name(Session *session, const char *name) {
    if (shgeti(session->names, name) < 0) shput(session->names, name, true);
    return shgetp(session->names, name)->key;
}

// The library knows its functions by CUDA's names only.
static const char *name_of_call(Session *session) {
    char *name = session->request.name;
    name[sizeof session->request.name - 1] = '\0';
    if (session->request.uses_hip && !strncmp(name, "cuda", 4)) {
        if (!strcmp(name, "cudaHostAlloc")) return "hipHostMalloc";
        if (!strcmp(name, "cudaFreeHost")) return "hipHostFree";
        name[1] = 'h', name[2] = 'i', name[3] = 'p';
        name++;
    }
    return keep_name(session, name);
}

static void serve(Session *session) {
    Mailbox *mailbox = session->child.mailbox;
    forget_old_operations(session);
    session->request = mailbox->request;
    session->site = host_site(session, session->request.callers);
    session->call_name = name_of_call(session);
    session->has_moved = false;
    session->cure = NULL;
    session->machine->uses_hip = session->request.uses_hip;

    Call call = session->request.call;
    Answer answer = {0};
    if (call >= FIRST_PROGRAM_CALL && session->failure_is_known)
        answer.error = session->failure;
    else if (call < CALL_COUNT && HANDLERS[call])
        answer.error = HANDLERS[call](session, &answer);
    if (session->reason) remember_failure(session, answer.error);
    push_mirrors(session);
    mailbox->answer = answer;
    mailbox->upcall.kind = UPCALL_NONE;
}

static void work_out_end(Session *session, int status) {
    const Mailbox *mailbox = session->child.mailbox;
    SessionOutcome *outcome = &session->outcome;
    if (mailbox->start_error) {
        outcome->end = SESSION_NOT_STARTED;
        outcome->status = mailbox->start_error;
    } else if (WIFEXITED(status) && !mailbox->was_stopped) {
        outcome->status = WEXITSTATUS(status);
    } else {
        // A library has no hooks, so it meets a device pointer with a plain segmentation fault.
        HostAccess crash = {mailbox->crash_address, 1, 1, .callers = mailbox->crash_callers};
        if (is_device_address(crash.address)) judge_host_access(session, &crash);
        bool is_explained =
            session->host_has_strayed && (mailbox->was_stopped || is_device_address(crash.address));
        int number = WIFSIGNALED(status) ? WTERMSIG(status) : SIGSEGV;
        outcome->end = is_explained        ? SESSION_STOPPED
                       : number == SIGXCPU ? SESSION_TIMED_OUT
                                           : SESSION_CRASHED;
        outcome->signal = outcome->end == SESSION_CRASHED ? number : 0;
        outcome->site = host_site(session, crash.callers);
    }
}

static void finish(Session *session) {
    Site stopped_at = session->is_cut_short ? child_stop(session) : 0;
    if (!session->outcome.kernel) session->outcome.site = stopped_at;
    int status = child_end(session);
    read_access_log(session);
    if (!session->is_cut_short) work_out_end(session, status);
    close_queue(session, session->outcome.end == SESSION_EXITED);
    session->outcome.timed_simulator = session->child.mailbox->timed_simulator;
    report_unchecked_failures(session);
    NOTIFY(session->machine, program_end, session->outcome.end == SESSION_EXITED);
    session->outcome.unprinted = arrlenu(session->machine->output);
}

static SessionOptions with_defaults(SessionOptions options) {
    if (!options.max_output) options.max_output = DEFAULT_MAX_OUTPUT;
    if (!options.max_memory) options.max_memory = DEFAULT_MAX_MEMORY;
    if (!options.max_threads) options.max_threads = DEFAULT_MAX_THREADS;
    if (!options.patience_ms) options.patience_ms = DEFAULT_PATIENCE_MS;
    return options;
}

Session *session_run(Machine *machine, const SessionOptions *options) {
    Session *session = allocate(1, sizeof *session);
    session->machine = machine;
    session->options = with_defaults(*options);
    if (options->max_seconds > 0) machine->deadline = monotonic_seconds() + options->max_seconds;
    session->estimator = estimator_create(machine, &options->program->loaded);
    session->outcome.estimator = session->estimator;
    session->wants_estimates = options->wants_estimates;
    sh_new_arena(session->names);
    machine->find_host_place = find_host_place;
    machine->host_context = session;
    for (int stream = HOST_STREAM; stream <= DEFAULT_STREAM; stream++)
        arrput(session->streams, (Stream){0});
    host_follow(session, NULL);

    if (child_start(session)) {
        lower_ahead(session);
        while (child_take_turns(session)) serve(session);
        finish(session);
    } else {
        session->outcome = (SessionOutcome){.end = SESSION_NOT_STARTED, .status = errno};
    }
    session->outcome.output = session->captured ? session->captured : "";
    session->outcome.output_size = arrlenu(session->captured);
    return session;
}

const SessionOutcome *session_outcome(const Session *session) { return &session->outcome; }

void session_free(Session *session) {
    if (!session) return;
    forget_all_operations(session);
    for (ptrdiff_t i = 0; i < arrlen(session->streams); i++) arrfree(session->streams[i].clock);
    for (ptrdiff_t i = 0; i < arrlen(session->events); i++) arrfree(session->events[i].clock);
    for (ptrdiff_t i = 0; i < arrlen(session->ranges); i++) free(session->ranges[i].agreed);
    arrfree(session->spare_events);
    estimator_free(session->estimator);
    arrfree(session->streams);
    arrfree(session->events);
    arrfree(session->pending);
    arrfree(session->ranges);
    arrfree(session->undefined_copies);
    arrfree(session->captured);
    shfree(session->names);
    shared_objects_free(session);
    hot_loops_free(session->hot_loops);
    host_sites_free(&session->sites);
    child_free(&session->child);
    free(session);
}
