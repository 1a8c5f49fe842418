// Work that has been issued and has not finished. It runs as soon as all that it follows is done,
// so the queue is nearly always empty: only a kernel that waits for someone holds it up.
#include "sim/runtime/runtime.h"

enum { MOVES_BETWEEN_GLANCES = 1 << 16 };

#define CALL_HOOK(session, name, argument)                                                         \
    ((session)->options.hooks.name                                                                 \
         ? (session)->options.hooks.name((session)->options.hooks.context, argument)               \
         : (void)0)

static cudaError_t error_for(FaultKind failure) {
    switch (failure) {
    case FAULT_MISALIGNED: return cudaErrorMisalignedAddress;
    case FAULT_ASSERT: return cudaErrorAssert;
    case FAULT_FATAL_MISUSE:
    case FAULT_TRAP: return cudaErrorLaunchFailure;
    case FAULT_DEADLOCK:
    case FAULT_STEP_LIMIT: return cudaErrorLaunchTimeout;
    default: return cudaErrorIllegalAddress;
    }
}

void print_device_output(Session *session) {
    char *output = session->machine->output;
    for (size_t done = 0; done < arrlenu(output); done += WINDOW_BYTES) {
        size_t part = SMALLER(arrlenu(output) - done, WINDOW_BYTES);
        memcpy(session->child.mailbox->window, output + done, part);
        if (!child_run_upcall(session, (Upcall){.kind = UPCALL_PRINT, .size = part})) return;
    }
    arrfree(session->machine->output);
}

static void discard_launch(Session *session, Work *work) {
    if (work->launch) {
        CALL_HOOK(session, launch_ended, work->launch);
        launch_free(work->launch);
    }
    free((void *)work->config.arguments);
}

static void discard(Session *session, Work *work) {
    discard_launch(session, work);
    families_free(work);
    free(work->copy.staged);
    free(work->routine);
}

static void discard_all(Session *session) {
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++) discard(session, &session->pending[i]);
    arrfree(session->pending);
}

static void note_cut_launch(Session *session, const Launch *launch) {
    SessionOutcome *outcome = &session->outcome;
    outcome->kernel = launch->config.kernel;
    outcome->blocks = extent_volume(launch->config.grid);
    outcome->blocks_done = launch->blocks_started - arrlenu(launch->resident);
    const Block *block = launch->current;
    for (unsigned i = 0; block && i < block->warp_count && !outcome->site; i++) {
        const Warp *warp = &block->warps[i];
        if (warp->path_count)
            outcome->site = outcome->kernel->code[warp->paths[warp->path_count - 1].pc].site;
    }
}

static LaunchState run_turn(Session *session, Launch *launch) {
    const SessionHooks *hooks = &session->options.hooks;
    uint64_t changes = launch->changes;
    LaunchState state;
    CALL_HOOK(session, turn_begin, launch);
    do {
        uint64_t until =
            session->machine->deadline > 0 ? launch->moves + MOVES_BETWEEN_GLANCES : TO_THE_END;
        state = hooks->run ? hooks->run(hooks->context, launch, until) : launch_run(launch, until);
    } while (state == LAUNCH_RUNNING && !must_end(session));
    CALL_HOOK(session, turn_end, launch);
    if (state < LAUNCH_FINISHED && must_end(session)) note_cut_launch(session, launch);
    session->has_moved |= state != LAUNCH_STALLED || launch->changes != changes;
    return state;
}

// Whether it has ended.
static bool run_grid(Session *session, Work *work) {
    // What a library writes in the host is not seen, so any of these may have changed.
    for (ptrdiff_t i = 0; i < arrlen(session->shared); i++) session->shared[i].object->version++;
    if (!work->launch) {
        work->config.heap = heap_for(session, work->config.kernel);
        work->launch = launch_create(session->machine, &work->config);
        CALL_HOOK(session, launch_created, work->launch);
    }
    LaunchState state = run_turn(session, work->launch);
    if (state == LAUNCH_FAILED) session->failure = error_for(work->launch->failure);
    return state == LAUNCH_FINISHED || state == LAUNCH_FAILED;
}

static void announce_launch(Session *session, const LaunchConfig *config) {
    session->outcome.launches++;
    if (session->options.hooks.output) child_collect_output(session);
    CALL_HOOK(session, launch_issued, config);
}

// Whether it has ended, with all the launches that it led to.
static bool run_launch(Session *session, Work *work) {
    for (LaunchConfig child; run_grid(session, work);) {
        if (session->failure || !take_next_child(session, work, &child)) return true;
        discard_launch(session, work);
        work->launch = NULL;
        work->config = child;
        if (!lower_for_launch(session, child.kernel)) return true;
        announce_launch(session, &child);
        time_work(session,
                  &(Work){WORK_LAUNCH, child.operation, child, .issued_at = work->issued_at});
        NOTIFY(session->machine, operation_begin, child.operation);
    }
    return false;
}

static void run_callback(Session *session, const Work *work) {
    const Operation *host = session->accessor;
    print_device_output(session);
    push_mirrors(session);
    session->accessor = work->operation;
    session->child.mailbox->callback_signalled = 0;
    child_run_upcall(session, (Upcall){.kind = UPCALL_CALL_BACK, .address = work->callback});
    session->accessor = host;
    // Host threads count as one, so if any may have been told, all come after the function.
    if (session->child.mailbox->callback_signalled) host_follow_operation(session, work->operation);
}

static bool run_work(Session *session, Work *work) {
    pull_mirrors(session);
    if (!work->launch) {
        follow_descendants(session,
                           &find_issued(session, work->operation->sequence)->operation.follows);
        time_work(session, work);
        session->has_moved = true;
        NOTIFY(session->machine, operation_begin, work->operation);
    }
    switch (work->kind) {
    case WORK_LAUNCH: return run_launch(session, work);
    case WORK_CALLBACK: run_callback(session, work); break;
    case WORK_FREE: release_object(session, work->freed, work->operation->site); break;
    case WORK_ROUTINE: run_routine(session, work->routine, work->operation); break;
    case WORK_COPY: run_copy(session, &work->copy, work->operation); break;
    }
    return true;
}

bool is_unfinished(const Session *session, const uint32_t *clock) {
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++)
        if (clock_covers(clock, session->pending[i].operation)) return true;
    return false;
}

// One turn for all that can run, oldest first. Whether any of it got anywhere, or still might.
static bool take_turns(Session *session) {
    bool had_moved = session->has_moved;
    session->has_moved = false;
    for (ptrdiff_t i = 0;
         i < arrlen(session->pending) && !session->failure && !must_end(session);) {
        Work *work = &session->pending[i];
        if (is_unfinished(session, work->operation->follows) || !run_work(session, work)) {
            i++;
            continue;
        }
        discard(session, work);
        arrdel(session->pending, i);
    }
    if (session->failure) discard_all(session);
    bool has_moved = session->has_moved;
    session->has_moved |= had_moved;
    return has_moved;
}

void submit(Session *session, uint32_t stream, Work work) {
    if (session->request.graph_use == GRAPH_TRIAL) {
        discard(session, &work);
        return;
    }
    const char *name = work.kind == WORK_LAUNCH ? work.config.kernel->name : session->call_name;
    work.operation = work.config.operation = issue_operation(session, stream, name);
    if (work.kind == WORK_LAUNCH) announce_launch(session, &work.config);
    work.issued_at = time_issue(session);
    arrput(session->pending, work);
    take_turns(session);
    host_follow(session, NULL);
}

static void declare_deadlock(Session *session) {
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++)
        if (session->pending[i].launch) {
            launch_declare_deadlock(session->pending[i].launch);
            session->failure = error_for(FAULT_DEADLOCK);
        }
    discard_all(session);
}

cudaError_t await(Session *session, const uint32_t *clock) {
    WaitMode wait_mode = session->request.wait_mode;
    while (is_unfinished(session, clock)) {
        if (wait_mode == WAIT_NEVER) return cudaErrorNotReady;
        bool has_moved = take_turns(session);
        if (!is_unfinished(session, clock)) break;
        if (must_end(session) || wait_mode == WAIT_ONE_TURN ||
            (!has_moved && wait_mode != WAIT_OR_DEADLOCK))
            return cudaErrorNotReady;
        if (!has_moved) declare_deadlock(session);
    }
    session->failure_is_known = session->failure != cudaSuccess;
    return session->failure;
}

cudaError_t wait_and_follow(Session *session, const uint32_t *clock) {
    cudaError_t error = await(session, clock);
    if (error == cudaErrorNotReady) return error;
    if (!host_has_waited_for(session, clock)) {
        time_wait(session, clock);
        host_follow(session, clock);
    }
    if (error) print_device_output(session);
    return error;
}

cudaError_t synchronize(Session *session, const uint32_t *clock) {
    cudaError_t error = wait_and_follow(session, clock);
    bool is_query =
        session->request.wait_mode == WAIT_NEVER || session->request.wait_mode == WAIT_ONE_TURN;
    if (!error && !is_query) print_device_output(session);
    return error;
}

cudaError_t serve_poll(Session *session, Answer *answer) {
    (void)answer;
    if (take_turns(session) || session->request.wait_mode != WAIT_OR_DEADLOCK || must_end(session))
        return cudaSuccess;
    uint64_t address = device_address_of(session, session->request.address);
    const Object *object = memory_object_at(&session->machine->memory, address);
    declare_deadlock(session);
    report_host_fault(session, (HostFault){HOST_DEADLOCK, session->site, .object = object,
                                           .offset = (uint32_t)address, .size = 1});
    session->host_has_strayed = true;
    return cudaErrorLaunchTimeout;
}

void close_queue(Session *session, bool runs_on) {
    while (runs_on && take_turns(session)) continue;
    for (ptrdiff_t i = 0; i < arrlen(session->pending); i++)
        session->outcome.unfinished += session->pending[i].kind == WORK_LAUNCH;
    discard_all(session);
}
