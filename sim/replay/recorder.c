// Makes a recording: runs the program once, in slices, and takes checkpoints between them.
#include "sim/replay/recording.h"

#include "sim/replay/tracer.h"

enum {
    // A seek replays about this many moves, which takes a few milliseconds.
    CHECKPOINT_INTERVAL = 1 << 14,
    // Looking for changed pages must not take longer than the moves in between.
    COMPARED_BYTES_PER_MOVE = 256,
    TURNS_PER_CHECKPOINT = 8,
    MAX_HOST_WRITES = 1 << 18,
};

typedef struct {
    const Instruction *key; // a barrier
    const Variable *value;
} CounterEntry;

typedef struct {
    uint32_t operation; // Operation.sequence
    uint64_t trace_number;
} IssuedLaunch;

typedef struct {
    Recording *recording;
    const RecordOptions *options;
    uint64_t budget, interval;
    uint64_t own_bytes;     // of launches and indexes, beside the archive's
    uint64_t thinning_size; // at which every other checkpoint goes
    unsigned turns_since_checkpoint;

    IssuedLaunch *issued;    // by launch number
    uint64_t traced;         // how many of them a trace would list
    RecordedLaunch *running; // NULL between turns, and once the budget is spent
    uint64_t *versions;      // of every live object, when the turn began
    uint64_t memory_age;     // when the last turn ended
    CounterEntry *counters;
    bool (*sampler_takes_blocks)(void *sampler, Launch *launch);
} Recorder;

static uint64_t used_bytes(const Recorder *recorder) {
    return recorder->own_bytes + recorder->recording->archive.bytes;
}

static uint64_t launch_bytes(const Launch *launch) {
    uint64_t bytes = sizeof *launch;
    for (ptrdiff_t i = 0; i < arrlen(launch->resident); i++)
        bytes += launch->resident[i]->storage_size;
    return bytes;
}

static void thin_checkpoints(Recorder *recorder) {
    Recording *recording = recorder->recording;
    uint64_t before = used_bytes(recorder);
    for (ptrdiff_t i = 0; i < arrlen(recording->launches); i++) {
        Checkpoint *checkpoints = recording->launches[i].checkpoints;
        size_t kept = 0;
        for (size_t j = 0; j < arrlenu(checkpoints); j++) {
            if (j % 2 == 0) {
                checkpoints[kept++] = checkpoints[j];
                continue;
            }
            recorder->own_bytes -= launch_bytes(checkpoints[j].launch);
            launch_free(checkpoints[j].launch);
            snapshot_free(&recording->archive, &checkpoints[j].memory);
        }
        arrsetlen(recording->launches[i].checkpoints, kept);
    }
    if (before - used_bytes(recorder) > recorder->budget / 32) recorder->interval *= 2;
    recorder->thinning_size =
        LARGER(recorder->budget / 4, used_bytes(recorder) + recorder->budget / 8);
}

// Whether one more snapshot is sure to fit. Once one does not, the recording is over.
static bool make_room(Recorder *recorder, const Launch *launch) {
    Recording *recording = recorder->recording;
    if (recording->out_of_history) return false;
    if (used_bytes(recorder) > recorder->thinning_size) thin_checkpoints(recorder);
    uint64_t pending = archive_pending_bytes(&recording->archive, &launch->machine->memory);
    if (used_bytes(recorder) + 2 * pending + launch_bytes(launch) > recorder->budget)
        recording->out_of_history = true;
    return !recording->out_of_history;
}

static void add_checkpoint(Recorder *recorder, RecordedLaunch *recorded, const Launch *launch) {
    Recording *recording = recorder->recording;
    Checkpoint checkpoint = {launch_clone(launch, recording->stage),
                             snapshot_take(&recording->archive, &launch->machine->memory)};
    checkpoint.launch->config.operation = NULL;
    arrput(recorded->checkpoints, checkpoint);
    recorder->own_bytes += launch_bytes(checkpoint.launch);
    recorder->turns_since_checkpoint = 0;
}

// ---- Turns

static void note_issue(void *context, const LaunchConfig *config) {
    Recorder *recorder = context;
    uint64_t trace_number = trace_lists(config->operation) ? recorder->traced++ : UINT64_MAX;
    arrput(recorder->issued, ((IssuedLaunch){config->operation->sequence, trace_number}));
    const SessionHooks *hooks = &recorder->options->session.hooks;
    if (hooks->launch_issued) hooks->launch_issued(hooks->context, config);
}

static RecordedLaunch *find_or_add_launch(Recorder *recorder, const Launch *launch) {
    Recording *recording = recorder->recording;
    uint32_t operation = launch->config.operation->sequence;
    for (ptrdiff_t i = arrlen(recording->launches) - 1; launch->blocks_started > 0 && i >= 0; i--)
        if (recording->launches[i].operation == operation) return &recording->launches[i];

    RecordedLaunch recorded = {.operation = operation, .number = arrlenu(recorder->issued) - 1};
    while (recorder->issued[recorded.number].operation != operation) recorded.number--;
    recorded.trace_number = recorder->issued[recorded.number].trace_number;
    add_checkpoint(recorder, &recorded, launch);
    recorded.config = recorded.checkpoints[0].launch->config;
    arrput(recording->launches, recorded);
    return &arrlast(recording->launches);
}

// Changes whenever memory does. The high half counts allocations and frees.
static uint64_t memory_age(const Memory *memory) {
    uint64_t age = (2 * arrlenu(memory->objects) - arrlenu(memory->live)) << 32;
    for (ptrdiff_t i = 0; i < arrlen(memory->live); i++) age += memory->live[i]->version;
    return age;
}

static void begin_turn(void *context, Launch *launch) {
    Recorder *recorder = context;
    Recording *recording = recorder->recording;
    const Memory *memory = &launch->machine->memory;
    if (!make_room(recorder, launch)) return;
    RecordedLaunch *recorded = recorder->running = find_or_add_launch(recorder, launch);
    arrsetlen(recorder->versions, arrlenu(memory->live));
    for (ptrdiff_t i = 0; i < arrlen(memory->live); i++)
        recorder->versions[i] = memory->live[i]->version;

    size_t index = (size_t)(recorded - recording->launches);
    if (arrlen(recording->turns) > 0 && arrlast(recording->turns).launch == index &&
        memory_age(memory) == recorder->memory_age)
        return; // nobody did anything meanwhile, so the last turn goes on
    Turn turn = {.launch = index,
                 .started = launch->moves,
                 .memory = snapshot_take(&recording->archive, memory),
                 .host_writes = arrlenu(recording->host_writes)};
    arrput(recorded->turns, arrlenu(recording->turns));
    arrput(recording->turns, turn);
    recorder->own_bytes += sizeof turn;
    if (++recorder->turns_since_checkpoint > TURNS_PER_CHECKPOINT)
        add_checkpoint(recorder, recorded, launch);
}

static void end_turn(void *context, Launch *launch) {
    Recorder *recorder = context;
    if (!recorder->running) return;
    const Memory *memory = &launch->machine->memory;
    Turn *turn = &arrlast(recorder->recording->turns);
    turn->ended = recorder->running->moves = launch->moves;
    recorder->running->state = launch->state;
    for (size_t i = 0; i < arrlenu(recorder->versions); i++) {
        const Object *object = memory->live[i];
        if (object->version != recorder->versions[i] && !turn_wrote(turn, object->id))
            arrput(turn->written, object->id);
    }
    recorder->memory_age = memory_age(memory);
    recorder->running = NULL;
}

// Blocks outside the sample cannot be played again, so to the recording they are like the host:
// they change memory between two turns, and make no moves.
static bool take_blocks(void *context, Launch *launch) {
    Recorder *recorder = context;
    uint64_t moves = launch->moves;
    if (!recorder->sampler_takes_blocks(recorder->recording->sampler, launch)) return false;
    launch->moves = moves;
    if (!recorder->running) return true;
    end_turn(recorder, launch);
    recorder->memory_age = 0; // a new turn, even if those blocks wrote nothing
    begin_turn(recorder, launch);
    if (recorder->running) arrlast(recorder->recording->turns).next_block = launch->blocks_started;
    return true;
}

static void attach_sampler(Recorder *recorder, SamplerOptions options) {
    Recording *recording = recorder->recording;
    Machine *machine = recording->original;
    options.findings = &recording->findings;
    recording->sampler = sampler_attach(machine, options);
    if (!machine->take_blocks) return;
    recorder->sampler_takes_blocks = machine->take_blocks;
    machine->take_blocks = take_blocks;
    machine->sampler = recorder;
}

static void consider_checkpoint(Recorder *recorder, Launch *launch) {
    uint64_t since = launch->moves - arrlast(recorder->running->checkpoints).launch->moves;
    uint64_t pending =
        archive_pending_bytes(&recorder->recording->archive, &launch->machine->memory);
    if (since < recorder->interval || since < pending / COMPARED_BYTES_PER_MOVE) return;
    if (make_room(recorder, launch))
        add_checkpoint(recorder, recorder->running, launch);
    else
        end_turn(recorder, launch);
}

static LaunchState run_slice(void *context, Launch *launch, uint64_t until) {
    Recorder *recorder = context;
    LaunchState state = launch_run(launch, SMALLER(until, launch->moves + recorder->interval));
    if (recorder->running && state < LAUNCH_FINISHED) consider_checkpoint(recorder, launch);
    const Progress *progress = &recorder->options->progress;
    if (progress->report)
        progress->report(progress->context,
                         label_format("Running %s", kernel_label(launch->config.kernel).text).text,
                         (double)launch->blocks_started /
                             (double)extent_volume(launch->config.grid));
    return state;
}

// ---- What the timeline needs

static void note_block_begin(void *context, const Block *block) {
    Recorder *recorder = context;
    if (!recorder->running) return;
    RecordedBlock recorded = {.index = block->index,
                              .started = block->launch->moves,
                              .first_barrier = arrlenu(recorder->running->barriers)};
    arrput(recorder->running->blocks, recorded);
    recorder->own_bytes += sizeof recorded;
}

static void note_block_end(void *context, const Block *block) {
    RecordedLaunch *launch = ((Recorder *)context)->running;
    if (!launch) return;
    RecordedBlock *recorded =
        &launch->blocks[recorded_block(launch, block->index) - launch->blocks];
    recorded->ended = block->launch->moves;
    recorded->end_barrier = arrlenu(launch->barriers);
    recorded->finished = true;
}

// The last loop variable that counts; one that a `for` declares is the better guess.
static const Variable *choose_counter(const Block *block, uint32_t pc) {
    const Machine *machine = block->launch->machine;
    const Loop *loops = block->launch->config.kernel->loops;
    const Variable **variables = loop_variables(block, pc), *counter = NULL;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++) {
        bool is_in_heading = false;
        for (ptrdiff_t j = 0; j < arrlen(loops); j++)
            is_in_heading |= machine_place(machine, loops[j].site).line ==
                             machine_place(machine, variables[i]->declared).line;
        if (is_in_heading || (!counter && variables[i]->type->kind != TYPE_FLOAT))
            counter = variables[i];
    }
    arrfree(variables);
    return counter;
}

static void note_barrier(void *context, const Block *block) {
    Recorder *recorder = context;
    if (!recorder->running) return;
    unsigned thread = first_live_thread(block);
    RecordedBarrier barrier = {
        .moves = block->launch->moves, .block = block->index, .pc = thread_pc(block, thread)};
    const Instruction *instruction = &block->launch->config.kernel->code[barrier.pc];
    if (hmgeti(recorder->counters, instruction) < 0)
        hmput(recorder->counters, instruction, choose_counter(block, barrier.pc));
    barrier.counter = hmget(recorder->counters, instruction);
    if (barrier.counter) barrier.counter_bits = variable_value(block, thread, barrier.counter).bits;
    arrput(recorder->running->barriers, barrier);
    recorder->own_bytes += sizeof barrier;
}

static void note_host_access(void *context, const RangeAccess *access) {
    Recording *recording = ((Recorder *)context)->recording;
    if (!access_writes(access->kind)) return;
    bool is_call = access->operation && access->operation->stream != HOST_STREAM;
    HostWrite write = {access->object->id, access->site, access->offset, access->size,
                       is_call ? access->operation->name : NULL};
    size_t count = arrlenu(recording->host_writes);
    size_t earlier = recording->turns ? arrlast(recording->turns).host_writes : 0;
    HostWrite *last = count > earlier ? &recording->host_writes[count - 1] : NULL;
    if (last && last->object == write.object && last->site == write.site &&
        last->offset + last->size == write.offset)
        last->size += write.size;
    else if (count < MAX_HOST_WRITES)
        arrput(recording->host_writes, write);
}

// A launch that failed, or was cut short, leaves blocks that never ended.
static void close_launches(Recording *recording) {
    for (ptrdiff_t i = 0; i < arrlen(recording->launches); i++) {
        RecordedLaunch *launch = &recording->launches[i];
        if (!launch->blocks) arrput(launch->blocks, (RecordedBlock){0});
        for (ptrdiff_t j = 0; j < arrlen(launch->blocks); j++) {
            if (launch->blocks[j].finished) continue;
            launch->blocks[j].ended = launch->moves;
            launch->blocks[j].end_barrier = arrlenu(launch->barriers);
        }
    }
}

static void record_session(Recording *recording, const RecordOptions *options) {
    Recorder recorder = {.recording = recording,
                         .options = options,
                         .budget = options->history_bytes ? options->history_bytes
                                                          : DEFAULT_HISTORY_BYTES,
                         .interval = options->checkpoint_interval ? options->checkpoint_interval
                                                                  : CHECKPOINT_INTERVAL};
    recorder.thinning_size = recorder.budget / 4;
    Machine *machine = recording->original;
    machine->interrupt = options->progress.interrupt;
    Checks *checks = checks_attach(machine, &recording->findings, options->checks);
    machine_observe(machine, (Observer){.context = &recorder,
                                        .range_access = note_host_access,
                                        .block_begin = note_block_begin,
                                        .block_end = note_block_end,
                                        .barrier = note_barrier});
    if (options->prepare) options->prepare(options->context, machine);
    if (options->sampling) attach_sampler(&recorder, *options->sampling);

    SessionOptions session = options->session;
    session.hooks = (SessionHooks){.context = &recorder,
                                   .launch_issued = note_issue,
                                   .turn_begin = begin_turn,
                                   .turn_end = end_turn,
                                   .run = run_slice};
    recording->session = session_run(machine, &session);
    recording->outcome = session_outcome(recording->session);
    checks_free(checks);
    machine->take_blocks = NULL;
    machine_drop_observers(machine);
    arrfree(recorder.issued);
    arrfree(recorder.versions);
    hmfree(recorder.counters);
}

Recording *recording_make(const RecordOptions *options) {
    const Module *module = options->session.program->module;
    Recording *recording = allocate(1, sizeof *recording);
    recording->original = machine_create(module, options->machine);
    recording->stage = machine_create(module, options->machine);
    if (!recording->original || !recording->stage) {
        recording_free(recording);
        return NULL;
    }
    record_session(recording, options);
    close_launches(recording);
    recording->stage->find_host_place = recording->original->find_host_place;
    recording->stage->host_context = recording->original->host_context;
    return recording;
}
