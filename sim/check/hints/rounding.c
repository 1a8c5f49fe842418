// Rounding that shows in a result. A float has 24 bits, so a term that is added to a much larger
// sum loses its last digits. For each line that adds, this keeps what share of the terms was lost.
#include "sim/check/hints/hints.h"
#include "sim/vm/arithmetic.h"

// A plain sum of n like terms loses about n / 2^26 of them, so these are some 7,000 terms, and some
// 700 for atomics, whose loss also changes from run to run.
#define LOSS_IN_LOOPS 1e-4
#define LOSS_IN_ATOMICS 1e-5
enum { FEWEST_TERMS = 64 };

typedef struct {
    Site key;
    bool is_atomic, has_fractions;
    uint64_t terms;
    double total, lost; // of the terms' magnitudes
} Sum;

struct Rounding {
    Reporter *reporter;
    Sum *sums; // stb_ds map
    unsigned accesses;
};

static Sum *find_sum(Rounding *rounding, const Instruction *instruction) {
    if (hmgeti(rounding->sums, instruction->site) < 0)
        hmputs(rounding->sums,
               ((Sum){.key = instruction->site, .is_atomic = instruction->opcode == OP_ATOMIC}));
    return hmgetp(rounding->sums, instruction->site);
}

static void add_term(Sum *sum, float before, double term) {
    double exact = before + term, lost = fabs(exact - (float)exact);
    if (!isfinite(lost)) return;
    sum->terms++;
    sum->total += fabs(term);
    sum->lost += lost;
    sum->has_fractions |= term != rint(term);
}

static float float_in(const Actor *actor, Row row, unsigned lane) {
    return float_of_bits(warp_row(actor->warp, row)[lane]);
}

static void note_addition(Rounding *rounding, const Actor *actor) {
    const Instruction *check = actor->instruction, *add = check + 1;
    if (add->opcode != OP_ADD_F32 && add->opcode != OP_FUSED_F32) return;
    Sum *sum = find_sum(rounding, add);
    FOR_EACH_LANE (lane, actor->lanes) {
        double a = float_in(actor, add->a, lane), b = float_in(actor, add->b, lane);
        add_term(sum, float_in(actor, check->a, lane),
                 add->opcode == OP_FUSED_F32 ? a * b
                 : add->a == check->a        ? b
                                             : a);
    }
}

static void on_access(void *context, const Access *access) {
    Rounding *rounding = context;
    const Instruction *atomic = access->actor.instruction;
    if (atomic->opcode != OP_ATOMIC || atomic->variant != WARPSTEP_ATOMIC_ADD_FLOAT ||
        access->size != sizeof(float) || atomic->result == atomic->c)
        return;
    if (++rounding->accesses > ACCESS_BUDGET)
        listen_to_accesses(rounding->reporter->machine, rounding, NULL);
    Sum *sum = find_sum(rounding, atomic);
    FOR_EACH_LANE (lane, access->actor.lanes)
        add_term(sum, float_of_bits(access->found[0][lane]),
                 float_in(&access->actor, atomic->c, lane));
}

// The exact answer is a whole number, so an error of one unit below it changes the integer.
static void hint_at_truncation(Rounding *rounding, const Actor *actor) {
    const Instruction *check = actor->instruction;
    FOR_EACH_LANE (lane, actor->lanes) {
        double value = check->size > 1 ? double_of_bits(warp_read_64(actor->warp, check->a, lane))
                                       : float_in(actor, check->a, lane);
        if (fabs(value) < 2 || fabs(value - rint(value)) > fabs(value) * 1e-7) continue;
        Finding *hint = add_hint(rounding->reporter, FINDING_ROUNDING, check->site);
        if (!hint) return;
        hint->message =
            format_text("a result that should be exactly %.0f is cut to an integer, and "
                        "a GPU may get %.0f",
                        rint(value), rint(value) - copysign(1, value));
        LOCATE(rounding->reporter, hint, check->site, "the fraction is dropped here");
        hint->note = format_text("a GPU's pow and log may be wrong in their last places");
        hint->help = format_text("use integers, as in 1 << n or x * x; or round with lrintf");
    }
}

static void on_check(void *context, const Actor *actor) {
    if (actor->instruction->variant == WARPSTEP_CHECK_SUM) note_addition(context, actor);
    if (actor->instruction->variant == WARPSTEP_CHECK_TRUNCATED) hint_at_truncation(context, actor);
}

static void on_launch_begin(void *context, const Launch *launch) {
    Rounding *rounding = context;
    const Instruction *code = launch->config.kernel->code;
    bool adds = false;
    for (size_t pc = 0; rounding->accesses <= ACCESS_BUDGET && pc < arrlenu(code); pc++)
        adds |= code[pc].opcode == OP_ATOMIC && code[pc].variant == WARPSTEP_ATOMIC_ADD_FLOAT;
    listen_to_accesses(rounding->reporter->machine, rounding, adds ? on_access : NULL);
}

static void hint_at_sum(Reporter *reporter, const Sum *sum) {
    // Whole numbers are expected to add up exactly.
    double allowed = !sum->has_fractions ? 0 : sum->is_atomic ? LOSS_IN_ATOMICS : LOSS_IN_LOOPS;
    if (sum->terms < FEWEST_TERMS || sum->lost <= sum->total * allowed) return;
    Finding *hint = add_hint(reporter, FINDING_ROUNDING, sum->key);
    if (!hint) return;
    hint->message = format_text(
        "%s", sum->is_atomic
                  ? "this sum of floats is rounded, so it depends on the order of the threads"
                  : "this sum of floats grows so much larger than its terms that it loses digits");
    LOCATE(reporter, hint, sum->key, "a term loses 1 part in %.0f, on average",
           sum->total / sum->lost);
    hint->note = format_text("a float has about 7 digits, and whole numbers are exact up to 2^24");
    hint->help = format_text("keep the sum in %s, or add up short runs first and then their sums",
                             sum->has_fractions ? "a double" : "an integer or a double");
}

static void on_program_end(void *context, bool has_exited) {
    const Rounding *rounding = context;
    (void)has_exited;
    for (ptrdiff_t i = 0; i < hmlen(rounding->sums); i++)
        hint_at_sum(rounding->reporter, &rounding->sums[i]);
}

Rounding *watch_rounding(Machine *machine, Reporter *reporter) {
    Rounding *rounding = allocate(1, sizeof *rounding);
    rounding->reporter = reporter;
    machine_observe(machine, (Observer){.context = rounding,
                                        .launch_begin = on_launch_begin,
                                        .check = on_check,
                                        .program_end = on_program_end});
    return rounding;
}

void rounding_free(Rounding *rounding) {
    hmfree(rounding->sums);
    free(rounding);
}
