#include "sim/replay/search.h"

// Progress is reported, and interruption noticed, after each stretch of this many moves.
enum { STRETCH_MOVES = 1 << 16 };

Watch watch_cell(const Array *array, uint64_t index, Position position) {
    Cell cell = array_cell(array, index);
    return (Watch){.object = array->object,
                   .offset = cell.offset,
                   .size = cell.type->size,
                   .is_shared = array->space == SPACE_SHARED,
                   .launch = position.launch,
                   .block = position.block};
}

static bool watch_overlaps(const Watch *watch, uint32_t object, uint64_t offset, uint64_t size) {
    return watch->object == object && offset < watch->offset + watch->size &&
           watch->offset < offset + size;
}

ptrdiff_t find_breakpoint(const Triggers *triggers, Place line) {
    for (ptrdiff_t i = 0; i < arrlen(triggers->breakpoints); i++)
        if (on_same_line(triggers->breakpoints[i], line)) return i;
    return -1;
}

ptrdiff_t find_watch(const Triggers *triggers, Watch cell) {
    for (ptrdiff_t i = 0; i < arrlen(triggers->watches); i++) {
        const Watch *watch = &triggers->watches[i];
        if (watch_overlaps(watch, cell.object, cell.offset, cell.size) &&
            (!cell.is_shared || (watch->launch == cell.launch && watch->block == cell.block)))
            return i;
    }
    return -1;
}

typedef struct {
    Recording *recording;
    const Triggers *triggers;
    Progress progress;
    Direction direction;
    Position from;
    bool includes_from;
    const Probe *probe; // may be NULL

    size_t launch;
    PlayedMove move;
    Stop *writes;            // of the move under way
    bool line_has_triggered; // by a shuffle, vote or atomic of the line under way
    Stop best;
} Search;

static void offer(Search *search, Stop stop) {
    int side = position_compare(stop.position, search->from) * search->direction;
    bool is_elsewhere_in_time =
        search->includes_from && stop.position.launch != search->from.launch;
    if (!is_elsewhere_in_time && (side < 0 || (side == 0 && !search->includes_from))) return;
    int order = position_compare(stop.position, search->best.position) * search->direction;
    if (search->best.kind == STOP_NOTHING || order < 0 || (order == 0 && search->includes_from))
        search->best = stop;
}

static void see_access(void *context, const Access *access) {
    Search *search = context;
    if (search->probe && search->probe->access)
        search->probe->access(search->probe->context, access);
    if (search->triggers->on_atomics && access->actor.instruction->opcode == OP_ATOMIC)
        search->line_has_triggered = true;
    if (!access_writes(access->kind)) return;
    const PlayedMove *move = &search->move;
    for (ptrdiff_t i = 0; i < arrlen(search->triggers->watches); i++) {
        const Watch *watch = &search->triggers->watches[i];
        if (watch->object != access->object->id ||
            (watch->is_shared && (watch->launch != search->launch || watch->block != move->block)))
            continue;
        FOR_EACH_LANE (lane, access->actor.lanes) {
            if (!watch_overlaps(watch, watch->object, access->offsets[lane], access->size))
                continue;
            unsigned later_lanes = count_lanes(move->lanes & ~first_lanes(lane + 1));
            Stop stop = {
                .kind = STOP_WRITE,
                .position = {search->launch, move->block, move->number, later_lanes, false},
                .index = (size_t)i,
                .thread = access->actor.warp->first_thread + (unsigned)lane,
                .site = access->actor.instruction->site};
            arrput(search->writes, stop);
        }
    }
}

static void see_exchange(void *context, const Exchange *exchange) {
    (void)exchange;
    Search *search = context;
    search->move.is_collective = true;
    search->line_has_triggered |= search->triggers->on_exchanges;
}

static void see_matrix(void *context, const MatrixUse *use) {
    (void)use;
    see_exchange(context, NULL);
}

// A breakpoint stops once the block has run its line. `next` may be NULL.
static void offer_breakpoints(Search *search, const PlayedMove *move, const PlayedMove *next) {
    const Machine *machine = search->recording->stage;
    const Kernel *kernel = search->recording->launches[search->launch].config.kernel;
    search->line_has_triggered |=
        find_breakpoint(search->triggers, move_place(machine, kernel, move)) >= 0;
    if (!search->line_has_triggered || (next && !move_ends_line(machine, kernel, move, next)))
        return;
    search->line_has_triggered = false;
    offer(search, (Stop){.kind = STOP_BREAKPOINT,
                         .position = {search->launch, move->block, move->number, 0, false}});
}

static void make_move(Search *search, Player *player) {
    const Probe *probe = search->probe;
    const PlayedMove *move = &search->move;
    const Warp *warp = player->launch->next.warp;
    bool is_probed = probe && (probe->block == EVERY_BLOCK || probe->block == move->block);
    LaneMask lanes = is_probed ? probe->before(probe->context, warp->block, move) : 0;
    player_run(player, move->number);
    if (lanes) lanes = probe->after(probe->context, warp->block, move, lanes);
    if (!lanes) return;
    unsigned lane = lowest_lane(lanes);
    unsigned later_lanes =
        move->is_collective ? 0 : count_lanes(move->lanes & ~first_lanes(lane + 1));
    offer(search,
          (Stop){.kind = STOP_PROBE,
                 .position = {search->launch, move->block, move->number, later_lanes, false},
                 .thread = warp->first_thread + lane});
}

// Looks at the moves after `start`, up to `end` or the end of a line that has triggered.
static void scan_stretch(Search *search, uint64_t start, uint64_t end) {
    Player player = player_start(search->recording, search->launch, start);
    const Triggers *triggers = search->triggers;
    search->line_has_triggered = false;
    bool probes_accesses = search->probe && search->probe->access;
    bool needs_accesses = triggers->watches || triggers->on_atomics || probes_accesses;
    player_observe(&player, (Observer){.context = search,
                                       .access = needs_accesses ? see_access : NULL,
                                       .wants_local_accesses = probes_accesses,
                                       .copy_landed = triggers->watches ? see_access : NULL,
                                       .exchange = see_exchange,
                                       .matrix = see_matrix});
    PlayedMove next;
    bool has_next = player_next(&player, &next);
    while (has_next && (next.number <= end || search->line_has_triggered)) {
        search->move = next;
        make_move(search, &player);
        for (ptrdiff_t i = 0; i < arrlen(search->writes); i++) {
            if (search->move.is_collective) search->writes[i].position.held_back = 0;
            offer(search, search->writes[i]);
        }
        arrfree(search->writes);
        has_next = player_next(&player, &next);
        offer_breakpoints(search, &search->move, has_next ? &next : NULL);
        const Stop *best = &search->best;
        if (search->direction == FORWARDS && best->kind != STOP_NOTHING &&
            best->position.launch == search->launch && best->position.moves <= search->move.number)
            break;
    }
    player_stop(&player);
}

// Whether the best stop so far is nearer than anything on the far side of `moves`.
static bool is_settled(const Search *search, uint64_t moves) {
    Position edge = {.launch = search->launch, .moves = moves, .at_start = true};
    return search->best.kind == STOP_INTERRUPTED ||
           (search->best.kind != STOP_NOTHING &&
            position_compare(search->best.position, edge) * search->direction < 0);
}

static void scan_launch(Search *search, size_t launch, uint64_t start, uint64_t end) {
    search->launch = launch;
    const Progress *progress = &search->progress;
    Label kernel = kernel_label(search->recording->launches[launch].config.kernel);
    for (uint64_t done = 0; start + done < end; done += STRETCH_MOVES) {
        uint64_t length = SMALLER(STRETCH_MOVES, end - start - done);
        uint64_t first = search->direction == FORWARDS ? start + done : end - done - length;
        if (is_settled(search, search->direction == FORWARDS ? first : first + length)) return;
        if (progress->report)
            progress->report(progress->context, label_format("Searching %s", kernel.text).text,
                             (double)done / (double)(end - start));
        if (progress->interrupt && *progress->interrupt) {
            search->best = (Stop){.kind = STOP_INTERRUPTED, .position = search->from};
            return;
        }
        scan_stretch(search, first, first + length);
    }
}

bool kernel_has_line(const Machine *machine, const Kernel *kernel, Place line) {
    for (ptrdiff_t pc = 0; pc < arrlen(kernel->code); pc++)
        if ((kernel->code[pc].flags & STARTS_LINE) &&
            on_same_line(machine_place(machine, kernel->code[pc].site), line))
            return true;
    return false;
}

static bool kernel_has_opcode(const Kernel *kernel, Opcode opcode) {
    for (ptrdiff_t pc = 0; pc < arrlen(kernel->code); pc++)
        if (kernel->code[pc].opcode == opcode) return true;
    return false;
}

static bool launch_may_trigger(const Recording *recording, size_t index, const Triggers *triggers) {
    const RecordedLaunch *launch = &recording->launches[index];
    static const Opcode EXCHANGES[] = {OP_COLLECTIVE, OP_MMA, OP_LOAD_MATRIX, OP_STORE_MATRIX};
    for (size_t i = 0; triggers->on_exchanges && i < COUNT_OF(EXCHANGES); i++)
        if (kernel_has_opcode(launch->config.kernel, EXCHANGES[i])) return true;
    if (triggers->on_atomics && kernel_has_opcode(launch->config.kernel, OP_ATOMIC)) return true;
    for (ptrdiff_t i = 0; i < arrlen(triggers->breakpoints); i++)
        if (kernel_has_line(recording->stage, launch->config.kernel, triggers->breakpoints[i]))
            return true;
    for (ptrdiff_t i = 0; i < arrlen(triggers->watches); i++) {
        const Watch *watch = &triggers->watches[i];
        if (watch->is_shared && watch->launch == index) return true;
        for (ptrdiff_t j = 0; j < arrlen(launch->turns); j++)
            if (turn_wrote(&recording->turns[launch->turns[j]], watch->object)) return true;
    }
    return false;
}

Stop search_stop(Recording *recording, Position from, Direction direction, const Triggers *triggers,
                 Progress progress) {
    Search search = {recording, triggers, progress, direction, from, .best.kind = STOP_NOTHING};
    for (size_t i = 0; i < arrlenu(recording->findings.list); i++) {
        Stop stop = {.kind = STOP_FINDING, .index = i};
        if (finding_position(recording, &recording->findings.list[i], &stop.position))
            offer(&search, stop);
    }
    size_t count = arrlenu(recording->launches);
    for (size_t launch = from.launch; launch < count; launch += (size_t)(ptrdiff_t)direction) {
        uint64_t start = 0, end = recording->launches[launch].moves;
        if (launch == from.launch && direction == FORWARDS) start = LARGER(from.moves, 1) - 1;
        if (launch == from.launch && direction == BACKWARDS) end = from.moves;
        if (launch_may_trigger(recording, launch, triggers))
            scan_launch(&search, launch, start, end);
    }
    if (search.best.kind == STOP_NOTHING)
        search.best.position = direction == FORWARDS ? launch_end_position(recording, count - 1)
                                                     : launch_start_position(recording, 0);
    return search.best;
}

Stop search_probe(Recording *recording, Position from, Direction direction, const Probe *probe,
                  Stop best, Progress progress) {
    Search search = {recording, &(Triggers){0}, progress,    direction,
                     from,      .probe = probe, .best = best};
    size_t count = arrlenu(recording->launches);
    for (size_t launch = from.launch; launch < count; launch += (size_t)(ptrdiff_t)direction) {
        const RecordedLaunch *recorded = &recording->launches[launch];
        uint64_t start = 0, end = recorded->moves;
        if (probe->block != EVERY_BLOCK) {
            const RecordedBlock *block = recorded_block(recorded, probe->block);
            if (launch != probe->launch || !block) continue;
            start = block->started;
            end = block->ended;
        }
        if (launch == from.launch && direction == FORWARDS)
            start = LARGER(start, LARGER(from.moves, 1) - 1);
        if (launch == from.launch && direction == BACKWARDS) end = SMALLER(end, from.moves);
        if (!probe->concerns || probe->concerns(probe->context, recorded->config.kernel))
            scan_launch(&search, launch, start, end);
    }
    return search.best;
}

// Among the host's writes between the turn and the one before it.
static bool find_host_write(const Recording *recording, size_t turn, Watch cell, Stop *stop) {
    size_t first = turn > 0 ? recording->turns[turn - 1].host_writes : 0;
    for (size_t i = recording->turns[turn].host_writes; i-- > first;) {
        const HostWrite *write = &recording->host_writes[i];
        if (!watch_overlaps(&cell, write->object, write->offset, write->size)) continue;
        *stop = (Stop){.kind = STOP_HOST_WRITE,
                       .position = launch_start_position(recording, recording->turns[turn].launch),
                       .index = i,
                       .site = write->site};
        return true;
    }
    return false;
}

Stop search_writer(Recording *recording, Position from, Watch cell, Progress progress) {
    Triggers triggers = {0};
    arrput(triggers.watches, cell);
    Search search = {recording, &triggers, progress, BACKWARDS, from, .includes_from = true};
    if (cell.is_shared) {
        uint64_t started = recorded_block(&recording->launches[from.launch], from.block)->started;
        scan_launch(&search, from.launch, started, from.moves);
    }
    // Launches may overlap, so it is turns that are in order of time.
    size_t latest = recorded_turn(recording, from.launch, from.moves);
    for (size_t i = latest + 1; !cell.is_shared && i-- > 0;) {
        const Turn *turn = &recording->turns[i];
        if (turn_wrote(turn, cell.object))
            scan_launch(&search, turn->launch, turn->started,
                        i == latest ? from.moves : turn->ended);
        if (search.best.kind != STOP_NOTHING || find_host_write(recording, i, cell, &search.best))
            break;
    }
    arrfree(triggers.watches);
    return search.best;
}
