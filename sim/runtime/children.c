// Launches that kernels make. They belong to the Work of the launch that the host made, which is
// not over until they all are. They run one at a time, once their parent has ended, and each with
// all of its own descendants before the next.
//
// For the race checker each is an operation of its own, which follows its parent, and the earlier
// ones in its stream. A tail launch follows all of its parent's other descendants.
#include "sim/runtime/runtime.h"

// Operations need streams, and a few serve for all: sharing one only orders more than need be.
enum { CHILD_STREAMS = 8 };

// One launch's children. In these clocks a child counts together with its descendants.
struct Family {
    ChildLaunch *children;
    size_t started;
    bool is_in_order;
    Clock parent, all_children; // the second covers the parent too
    struct {
        uint64_t key;
        Clock value;
    } *streams;
};

static bool is_tail(const ChildLaunch *child) { return child->stream == WARPSTEP_TAIL_STREAM; }

static int by_number(const void *first, const void *second) {
    const ChildLaunch *a = first, *b = second;
    if (is_tail(a) != is_tail(b)) return is_tail(a) - is_tail(b);
    return (a->number > b->number) - (a->number < b->number);
}

static void adopt_children(Work *work, Clock finished) {
    Family family = {work->launch->children, .is_in_order = work->launch->orders_all_children};
    work->launch->children = NULL;
    qsort(family.children, arrlenu(family.children), sizeof *family.children, by_number);
    clock_join(&family.parent, finished);
    clock_join(&family.all_children, finished);
    arrput(work->families, family);
}

static void family_free(Family *family) {
    for (size_t i = family->started; i < arrlenu(family->children); i++)
        free((void *)family->children[i].config.arguments);
    arrfree(family->children);
    arrfree(family->parent);
    arrfree(family->all_children);
    for (ptrdiff_t i = 0; i < hmlen(family->streams); i++) arrfree(family->streams[i].value);
    hmfree(family->streams);
}

void families_free(Work *work) {
    for (ptrdiff_t i = 0; i < arrlen(work->families); i++) family_free(&work->families[i]);
    arrfree(work->families);
}

static uint32_t choose_stream(Session *session) {
    if (!session->first_child_stream) {
        session->first_child_stream = (uint32_t)arrlen(session->streams);
        for (unsigned i = 0; i < CHILD_STREAMS; i++)
            arrput(session->streams, ((Stream){.flags = cudaStreamNonBlocking}));
    }
    return session->first_child_stream + session->child_launches++ % CHILD_STREAMS;
}

static LaunchConfig issue_child(Session *session, Family *family) {
    ChildLaunch child = family->children[family->started++];
    uint32_t stream = choose_stream(session);
    Clock *clock = &session->streams[stream].clock;
    clock_join(clock,
               family->is_in_order || is_tail(&child) ? family->all_children : family->parent);
    clock_join(clock, hmget(family->streams, child.stream));
    Site call = session->site;
    session->site = child.site;
    child.config.operation = issue_operation(session, stream, child.config.kernel->name);
    session->site = call;
    return child.config;
}

static void note_child_done(Family *family, const uint32_t *finished) {
    Clock clock = hmget(family->streams, family->children[family->started - 1].stream);
    clock_join(&clock, finished);
    hmput(family->streams, family->children[family->started - 1].stream, clock);
    clock_join(&family->all_children, finished);
}

static void note_work_done(Session *session, const Operation *first, const uint32_t *finished) {
    Stream *stream = &session->streams[first->stream];
    if (!stream->first_parent) stream->first_parent = first->sequence;
    clock_join(&stream->descendants, finished);
    find_issued(session, first->sequence)->finish_time = finish_time(session, finished);
}

bool take_next_child(Session *session, Work *work, LaunchConfig *next) {
    if (!work->families && !work->launch->children) return false;
    Clock finished = NULL;
    clock_join(&finished, work->config.operation->follows);
    clock_raise(&finished, work->config.operation->stream, work->config.operation->sequence);
    if (work->launch->children) adopt_children(work, finished);
    for (; arrlen(work->families); (void)arrpop(work->families)) {
        Family *family = &arrlast(work->families);
        if (family->started) note_child_done(family, finished);
        if (family->started < arrlenu(family->children)) break;
        clock_join(&finished, family->all_children);
        family_free(family);
    }
    bool has_next = arrlen(work->families);
    if (has_next) {
        *next = issue_child(session, &arrlast(work->families));
        find_issued(session, next->operation->sequence)->operation.ancestor =
            work->operation->sequence;
    } else {
        note_work_done(session, work->operation, finished);
    }
    arrfree(finished);
    return has_next;
}

void follow_descendants(const Session *session, Clock *clock) {
    for (uint32_t i = 0; session->first_child_stream && i < arrlenu(*clock); i++)
        if (session->streams[i].first_parent && (*clock)[i] >= session->streams[i].first_parent)
            clock_join(clock, session->streams[i].descendants);
}
