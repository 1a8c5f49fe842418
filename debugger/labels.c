#include "debugger/labels.h"

enum { LONGEST_FLOAT = 7 };

Label short_value(const Scene *scene, Value value) {
    Label label = value_label_in(scene->launch, value);
    if (!value.defined || value.type->kind != TYPE_FLOAT) return label;
    for (int digits = LONGEST_FLOAT - 2; strlen(label.text) > LONGEST_FLOAT && digits > 1; digits--)
        label = label_format("%.*g", digits, value_number(value));
    return label;
}

Label thread_label(const Scene *scene, unsigned thread) {
    return position_label(scene->recorded->config.block, thread);
}

static size_t count_visits(const Scene *scene, size_t barrier, size_t first, size_t end) {
    size_t visits = 0;
    for (size_t i = first; i < end; i++)
        visits += scene->barriers[i].pc == scene->barriers[barrier].pc;
    return visits;
}

Label iteration_label(const Scene *scene) {
    size_t count = arrlenu(scene->barriers), now = scene_round_barrier(scene);
    if (now >= count || scene->position.at_start) return (Label){""};
    // An inner loop starts afresh after a barrier of the loop around it.
    size_t first = now, end = now + 1;
    while (first > 0 && scene->barriers[first - 1].counter == scene->barriers[now].counter) first--;
    while (end < count && scene->barriers[end].counter == scene->barriers[now].counter) end++;
    if (count_visits(scene, now, first, end) == 1) first = 0, end = count;
    size_t rounds = count_visits(scene, now, first, end);
    if (rounds == 1) return (Label){""};
    return label_format("iteration %zu/%zu", count_visits(scene, now, first, now + 1), rounds);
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
