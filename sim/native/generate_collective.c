// Shuffles, votes and __syncwarp in generated code. The rarer collectives are the worker's.
#include "sim/native/generate.h"
#include "sim/vm/shuffle.h"

static const Shape UNIFORM = {.kind = SHAPE_LINEAR};

static bool is_generated(const Generator *generator, const Instruction *collective) {
    return collective->opcode == OP_COLLECTIVE && generator->plan->width > 1 &&
           collective->variant <= WARPSTEP_ACTIVE_MASK;
}

static Value wide_lanes(Generator *generator, Name lanes) {
    return resized(generator, (Value){lanes, generator->plan->width, UNIFORM}, 64);
}

static Value combined(Generator *generator, const char *operation, Value a, Value b) {
    a = as_vector(generator, a);
    a.name = write_value_of(generator, "%s <$ x i64> %s, %s", operation, a.name.text,
                            as_vector(generator, b).name.text);
    return a;
}

// For each lane, the lanes that it would wait for.
static Value find_parties(Generator *generator, const Instruction *collective) {
    if (collective->flags & AMONG_ACTIVE) return wide_lanes(generator, generator->lanes);
    Value present = {load_field(generator, "i64", "%group", offsetof(Group, present)), 64, UNIFORM};
    present.name =
        write_value_of(generator, "xor i64 %s, %s", present.name.text,
                       load_field(generator, "i64", "%group", offsetof(Group, exited)).text);
    Value masks = read_rows(generator, operand_of(collective, 0));
    if (!is_uniform(masks.shape)) return combined(generator, "and", masks, present);
    present.name = write_value_of(generator, "and i64 %s, %s", masks.name.text, present.name.text);
    return present;
}

// Each running lane is in its own party, and all of that party are running.
static Name all_have_arrived(Generator *generator, Value parties) {
    Value lanes = wide_lanes(generator, generator->lanes);
    if (!is_vector(parties))
        return write_value_of(generator, "icmp eq i64 %s, %s", parties.name.text, lanes.name.text);
    Value own = {write_value_of(generator, "shl <$ x i64> splat (i64 1), %%lane_numbers_64"),
                 64,
                 {.kind = SHAPE_VARYING}};
    Value here = combined(generator, "or", combined(generator, "and", parties, lanes), own);
    return in_no_lane(generator, write_value_of(generator, "icmp ne <$ x i64> %s, %s",
                                                here.name.text, parties.name.text));
}

// A source that is outside the lane's party gives 0.
static Value shuffle(Generator *generator, const Instruction *collective, Value parties) {
    Value operands[] = {constant_value(collective->variant, 32),
                        as_vector(generator, read_rows(generator, operand_of(collective, 2))),
                        read_rows(generator, operand_of(collective, 3))};
    Value sources = apply_formula(generator, "SOURCE_LANE", 32, operands), halves[2];
    Name is_there = write_value_of(
        generator, "trunc <$ x i64> %s to <$ x i1>",
        combined(generator, "lshr", parties, resized(generator, sources, 64)).name.text);
    for (unsigned i = 0; i < COUNT_OF(halves); i++) {
        Value given = read_rows(generator, (RowRange){collective->b + i, 1});
        halves[i] = apply_formula(generator, "PERMUTE", 32, (Value[]){given, sources, sources});
        halves[i].name =
            write_value_of(generator, "select <$ x i1> %s, <$ x i32> %s, <$ x i32> zeroinitializer",
                           is_there.text, halves[i].name.text);
    }
    return joined(generator, halves[0], halves[1]);
}

static Value ballot(Generator *generator, const Instruction *collective, Value parties) {
    Value values = as_vector(generator, read_rows(generator, operand_of(collective, 1)));
    Name votes =
        write_value_of(generator, "icmp ne <$ x i64> %s, zeroinitializer", values.name.text);
    votes = write_value_of(generator, "bitcast <$ x i1> %s to i$", votes.text);
    return combined(generator, "and", parties, wide_lanes(generator, votes));
}

void generate_collective(Generator *generator, const Instruction *collective) {
    Name incomplete = new_label(generator), complete = new_label(generator);
    Value parties = {0};
    if (is_generated(generator, collective))
        parties = find_parties(generator, collective);
    else
        spill_operands(generator, collective);
    write_line(generator, "br i1 %s, label %%%s, label %%%s, !prof !3",
               (parties.bits ? all_have_arrived(generator, parties) : call_worker(generator)).text,
               complete.text, incomplete.text);
    write_label(generator, incomplete);
    spill_operands(generator, collective);
    stop_lanes(generator);
    write_label(generator, complete);
    if (!parties.bits) {
        fetch_result(generator);
        return;
    }
    Value result = is_shuffle(collective->variant) ? shuffle(generator, collective, parties)
                   : collective->variant == WARPSTEP_BALLOT ? ballot(generator, collective, parties)
                                                            : as_vector(generator, parties);
    write_rows(generator, result_of(collective), result);
}
