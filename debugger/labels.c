#include "debugger/labels.h"

static Label rounded_value(const Scene *scene, Value value, int longest) {
    Label label = value_label_in(scene->launch, value);
    if (!value.defined || value.type->kind != TYPE_FLOAT) return label;
    for (int digits = LARGER(longest - 2, 3); (int)strlen(label.text) > longest && digits > 1;
         digits--)
        label = label_format("%.*g", digits, value_number(value));
    return label;
}

Label short_value(const Scene *scene, Value value) { return rounded_value(scene, value, 7); }

// "0.84" and "-0.52" lose their noughts, and "0.0163" is ".016".
Label brief_value(const Scene *scene, Value value) {
    Label label = rounded_value(scene, value, 4);
    if (strlen(label.text) <= 4 || !value.defined || value.type->kind != TYPE_FLOAT) return label;
    double number = value_number(value);
    if (number >= 0.001 && number < 0.1)
        return label_format("%s", label_format("%.3f", number).text + 1);
    if (number <= -0.01 && number > -0.995)
        return label_format("-%s", label_format("%.2f", number).text + 2);
    return label;
}

Label variable_part_name(const Variable *variable, uint64_t part) {
    Array parts = array_of_type(variable->name, variable->type, variable->type->size);
    return array_cell_name(&parts, part);
}

Label thread_label(const Scene *scene, unsigned thread) {
    return position_label(scene->recorded->config.block, thread);
}

static size_t count_visits(const RecordedBarrier *barriers, size_t barrier, size_t first,
                           size_t end) {
    size_t visits = 0;
    for (size_t i = first; i < end; i++) visits += barriers[i].pc == barriers[barrier].pc;
    return visits;
}

size_t barrier_round(const RecordedBarrier *barriers, size_t index, size_t *rounds) {
    // An inner loop starts afresh after a barrier of the loop around it.
    size_t count = arrlenu(barriers), first = index, end = index + 1;
    while (first > 0 && barriers[first - 1].counter == barriers[index].counter) first--;
    while (end < count && barriers[end].counter == barriers[index].counter) end++;
    if (count_visits(barriers, index, first, end) == 1) first = 0, end = count;
    *rounds = count_visits(barriers, index, first, end);
    return count_visits(barriers, index, first, index + 1);
}

Label iteration_label(const Scene *scene) {
    size_t now = scene_round_barrier(scene), rounds;
    if (now >= arrlenu(scene->barriers) || scene->position.at_start) return (Label){""};
    size_t round = barrier_round(scene->barriers, now, &rounds);
    return rounds == 1 ? (Label){""} : label_format("iteration %zu/%zu", round, rounds);
}

void append_call_stack(char **text, const Block *block, unsigned thread, uint32_t pc) {
    enum { MOST_CALLS = 12 };
    Site *sites = thread_call_stack(block, thread, pc);
    size_t count = arrlenu(sites);
    for (size_t i = 0; count > 1 && i < SMALLER(count, MOST_CALLS); i++) {
        Place place = machine_place(block->launch->machine, sites[i]);
        const char *function = place.function ? place.function : "?";
        append_text(text, "%s%.*s:%d", i > 0 ? " ← " : "", (int)strcspn(function, "<"), function,
                    place.line);
    }
    if (count > MOST_CALLS) append_text(text, " ← %zu more", count - MOST_CALLS);
    arrfree(sites);
}

const char *collective_name(WarpstepCollective kind) {
    switch (kind) {
    case WARPSTEP_SYNC_WARP: return "__syncwarp";
    case WARPSTEP_SHUFFLE_INDEX: return "a shuffle by index";
    case WARPSTEP_SHUFFLE_UP: return "a shuffle up";
    case WARPSTEP_SHUFFLE_DOWN: return "a shuffle down";
    case WARPSTEP_SHUFFLE_XOR: return "a shuffle by xor";
    case WARPSTEP_BALLOT: return "a vote";
    case WARPSTEP_ACTIVE_MASK: return "__activemask";
    case WARPSTEP_MATCH_ANY:
    case WARPSTEP_MATCH_ALL: return "a match";
    default: return "a warp reduction";
    }
}

const char *atomic_name(const Instruction *instruction) {
    if (instruction->opcode == OP_MBARRIER) return "an mbarrier instruction";
    switch (instruction->variant) {
    case WARPSTEP_ATOMIC_LOAD: return "an atomic load";
    case WARPSTEP_ATOMIC_STORE: return "an atomic store";
    case WARPSTEP_ATOMIC_EXCHANGE: return "atomicExch";
    case WARPSTEP_ATOMIC_COMPARE_EXCHANGE: return "atomicCAS";
    case WARPSTEP_ATOMIC_ADD:
    case WARPSTEP_ATOMIC_ADD_FLOAT: return "atomicAdd";
    case WARPSTEP_ATOMIC_SUBTRACT: return "atomicSub";
    case WARPSTEP_ATOMIC_AND: return "atomicAnd";
    case WARPSTEP_ATOMIC_OR: return "atomicOr";
    case WARPSTEP_ATOMIC_XOR: return "atomicXor";
    case WARPSTEP_ATOMIC_INCREMENT: return "atomicInc";
    case WARPSTEP_ATOMIC_DECREMENT: return "atomicDec";
    case WARPSTEP_ATOMIC_MIN_SIGNED:
    case WARPSTEP_ATOMIC_MIN_UNSIGNED:
    case WARPSTEP_ATOMIC_MIN_FLOAT: return "atomicMin";
    default: return "atomicMax";
    }
}
