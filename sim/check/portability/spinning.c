// Lanes that spin until another lane of their own warp writes. NVIDIA's GPUs since Volta let that
// lane run, as the simulator does. On AMD's, a warp has one program counter: the lane that has left
// the loop waits for the others to leave it too, and they wait for its write.
#include "sim/check/portability/portability.h"

// What a warp last read in a loop that waits.
typedef struct {
    const Warp *warp;
    const Object *object;
    uint32_t offset;
    const Loop *loop;
    Site site;
} Poll;

struct Spinning {
    Reporter *reporter;
    Poll polls[MAX_BLOCK_THREADS / 32]; // by the warp's place in its block
};

static bool is_inside(const Loop *loop, uint32_t pc) {
    return pc >= loop->code.first && pc < loop->code.end;
}

static const Loop *waiting_loop_around(const Kernel *kernel, uint32_t pc) {
    const Loop *innermost = NULL;
    for (const Loop *loop = kernel->loops; loop != END_OF(kernel->loops); loop++)
        if (is_inside(loop, pc) && kernel->code[loop->code.end - 1].flags & POLLS) innermost = loop;
    return innermost;
}

static void warn_of_hang(Reporter *reporter, const Poll *poll, const Actor *writer) {
    Cause cause = cause_at(reporter, FINDING_PORTABILITY, 0, poll->site, 0);
    Finding *finding = report_in_kernel(reporter, cause, SEVERITY_WARNING, writer, 1);
    if (!finding) return;
    unsigned spinner = writer->warp->first_thread + lowest_lane(writer->warp->resting);
    finding->message =
        format_text("%s spins until %s of its own warp writes, which can hang an AMD GPU",
                    thread_name(actor_launch(writer), spinner).text, actor_name(writer).text);
    LOCATE(reporter, finding, poll->site, "some lanes spin here");
    LOCATE(reporter, finding, writer->instruction->site, "so this one may never get here");
    finding->note = format_text("a warp's lanes leave a loop together there");
    finding->help = format_text("use an atomic in place of the lock, or let only one lane of each "
                                "warp take it or wait");
    finding->counted = "times";
    involve_thread(finding, writer->warp->block->index, spinner);
}

static void on_access(void *context, const Access *access) {
    Spinning *spinning = context;
    const Actor *actor = &access->actor;
    const Warp *warp = actor->warp;
    const Kernel *kernel = actor_launch(actor)->config.kernel;
    uint32_t pc = (uint32_t)(actor->instruction - kernel->code);
    uint32_t offset = access->offsets[lowest_lane(actor->lanes)];
    Poll *poll = &spinning->polls[warp->index];
    if (access_writes(access->kind) && warp->resting && poll->warp == warp &&
        poll->object == access->object && poll->offset == offset && !is_inside(poll->loop, pc) &&
        is_inside(poll->loop, warp->parked_at[lowest_lane(warp->resting)]))
        warn_of_hang(spinning->reporter, poll, actor);
    bool polls = actor->instruction->opcode == OP_ATOMIC || actor->instruction->flags & POLLS;
    const Loop *loop = polls ? waiting_loop_around(kernel, pc) : NULL;
    if (loop) *poll = (Poll){warp, access->object, offset, loop, actor->instruction->site};
}

static void on_launch_begin(void *context, const Launch *launch) {
    Spinning *spinning = context;
    const Kernel *kernel = launch->config.kernel;
    bool can_hang = kernel->polls && is_for_amd(launch->machine, kernel);
    if (can_hang) memset(spinning->polls, 0, sizeof spinning->polls);
    listen_to_accesses(spinning->reporter->machine, spinning, can_hang ? on_access : NULL);
}

Spinning *watch_spinning(Machine *machine, Reporter *reporter) {
    Spinning *spinning = allocate(1, sizeof *spinning);
    spinning->reporter = reporter;
    machine_observe(machine, (Observer){.context = spinning, .launch_begin = on_launch_begin});
    return spinning;
}

void spinning_free(Spinning *spinning) { free(spinning); }
