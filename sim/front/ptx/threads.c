// PTX's special registers, barriers and warp instructions.
//
// PTX's masks have 32 bits. With 64 lanes, each half of a warp therefore works on its own.
#include "sim/front/ptx/translation.h"

#include "sim/include/warpstep/operations.h"

static LLVMValueRef word(Ptx *ptx, unsigned index) { return ptx_read(ptx, index, PTX_U32); }

static LLVMValueRef special(Ptx *ptx, WarpstepSpecial which) {
    return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_special",
                    ptx_number(ptx, 32, which));
}

static LLVMValueRef lane_in_half(Ptx *ptx) {
    return ptx_apply_number(ptx, LLVMAnd, special(ptx, WARPSTEP_LANE), 31);
}

static LLVMValueRef lane_mask(Ptx *ptx, const char *relation) {
    bool has_self = strchr(relation, 'e'), has_lower = *relation == 'l',
         has_higher = *relation == 'g';
    uint32_t from_self = has_higher ? ~1U | has_self : has_lower ? ~1U | !has_self : 1;
    LLVMValueRef mask = ptx_apply(ptx, LLVMShl, ptx_number(ptx, 32, from_self), lane_in_half(ptx));
    return has_lower ? LLVMBuildNot(ptx->builder, mask, "") : mask;
}

LLVMValueRef ptx_special_register(Ptx *ptx, const char *name) {
    static const char *const specials[WARPSTEP_SPECIAL_COUNT] = {
        "%tid.x",  "%tid.y",  "%tid.z",  "%ctaid.x",  "%ctaid.y",          "%ctaid.z",
        "%ntid.x", "%ntid.y", "%ntid.z", "%nctaid.x", "%nctaid.y",         "%nctaid.z",
        "%laneid", "%warpid", "WARP_SZ", "%smid",     "%dynamic_smem_size"};
    static const char *const relations[] = {"eq", "lt", "le", "gt", "ge"};
    static const char *const clocks[] = {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"};
    for (int i = 0; i < WARPSTEP_SPECIAL_COUNT; i++)
        if (specials[i] && strcmp(name, specials[i]) == 0) return special(ptx, i);
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (strcmp(name, PTX_NAME("%%lanemask_%s", relations[i])) == 0)
            return lane_mask(ptx, relations[i]);
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (strcmp(name, clocks[i]) == 0)
            return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U64), "__warpstep_clock", NULL);
    return ptx_cluster_register(ptx, name);
}

static LLVMValueRef start_of_half(Ptx *ptx) {
    return ptx_to_bits(ptx, ptx_apply_number(ptx, LLVMAnd, special(ptx, WARPSTEP_LANE), 32), 64,
                       false);
}

static LLVMValueRef own_half(Ptx *ptx, LLVMValueRef lanes) {
    return ptx_to_bits(ptx, ptx_apply(ptx, LLVMLShr, lanes, start_of_half(ptx)), 32, false);
}

// The mask is always the last operand.
static LLVMValueRef meet(Ptx *ptx, WarpstepCollective collective, LLVMValueRef value,
                         LLVMValueRef source) {
    ptx_choose(ptx, "sync");
    LLVMValueRef mask = ptx_to_bits(ptx, word(ptx, ptx->statement.operand_count - 1), 64, false);
    return PTX_CALL(ptx, LLVMTypeOf(mask), "__warpstep_collective", ptx_number(ptx, 32, collective),
                    ptx_apply(ptx, LLVMShl, mask, start_of_half(ptx)),
                    ptx_to_bits(ptx, value, 64, false), source ? source : ptx_number(ptx, 32, 0),
                    ptx_number(ptx, 32, 32));
}

// Operand 3 holds a limit for the source lane and, above it, the bits that name a segment.
static void shuffle(Ptx *ptx) {
    static const LLVMOpcode steps[] = {LLVMSub, LLVMAdd, LLVMXor};
    enum { UP, DOWN, BUTTERFLY, INDEX } mode = ptx_choose(ptx, "up down bfly idx");
    LLVMValueRef lane = lane_in_half(ptx),
                 selector = ptx_apply_number(ptx, LLVMAnd, word(ptx, 2), 31);
    LLVMValueRef segment = ptx_apply_number(ptx, LLVMLShr, word(ptx, 3), 8);
    LLVMValueRef within =
        ptx_apply_number(ptx, LLVMAnd, LLVMBuildNot(ptx->builder, segment, ""), 31);
    LLVMValueRef first = ptx_apply(ptx, LLVMAnd, lane, segment);
    LLVMValueRef limit =
        ptx_apply(ptx, LLVMOr, first, ptx_apply(ptx, LLVMAnd, word(ptx, 3), within));
    LLVMValueRef source =
        mode == INDEX ? ptx_apply(ptx, LLVMOr, first, ptx_apply(ptx, LLVMAnd, selector, within))
                      : ptx_apply(ptx, steps[mode], lane, selector);
    LLVMValueRef in_range =
        LLVMBuildICmp(ptx->builder, mode == UP ? LLVMIntSGE : LLVMIntSLE, source, limit, "");
    LLVMValueRef value =
        meet(ptx, WARPSTEP_SHUFFLE_INDEX, word(ptx, 1), ptx_select(ptx, in_range, source, lane));
    ptx_write_pair(ptx, PTX_U32, value, in_range);
}

static void vote(Ptx *ptx) {
    enum { BALLOT, ANY, ALL, UNANIMOUS } mode = ptx_choose(ptx, "ballot any all uni");
    LLVMValueRef predicate = ptx_read(ptx, 1, PTX_PREDICATE);
    if (mode == ALL) predicate = LLVMBuildNot(ptx->builder, predicate, "");
    LLVMValueRef lanes = own_half(
        ptx, meet(ptx, mode == UNANIMOUS ? WARPSTEP_MATCH_ALL : WARPSTEP_BALLOT, predicate, NULL));
    if (mode != BALLOT)
        lanes = ptx_compare_number(ptx, mode == ALL ? LLVMIntEQ : LLVMIntNE, lanes, 0);
    ptx_write(ptx, ptx->type, lanes);
}

static void match(Ptx *ptx) {
    WarpstepCollective collective =
        ptx_choose(ptx, "any all") ? WARPSTEP_MATCH_ALL : WARPSTEP_MATCH_ANY;
    LLVMValueRef lanes = own_half(ptx, meet(ptx, collective, ptx_read(ptx, 1, ptx->type), NULL));
    ptx_write_pair(ptx, PTX_U32, lanes, ptx_compare_number(ptx, LLVMIntNE, lanes, 0));
}

static void reduce(Ptx *ptx) {
    static const WarpstepCollective reductions[][2] = {
        {WARPSTEP_REDUCE_ADD, WARPSTEP_REDUCE_ADD},
        {WARPSTEP_REDUCE_MIN_UNSIGNED, WARPSTEP_REDUCE_MIN_SIGNED},
        {WARPSTEP_REDUCE_MAX_UNSIGNED, WARPSTEP_REDUCE_MAX_SIGNED},
        {WARPSTEP_REDUCE_AND, WARPSTEP_REDUCE_AND},
        {WARPSTEP_REDUCE_OR, WARPSTEP_REDUCE_OR},
        {WARPSTEP_REDUCE_XOR, WARPSTEP_REDUCE_XOR},
    };
    WarpstepCollective collective =
        reductions[ptx_choose(ptx, "add min max and or xor")][ptx->type.kind == 's'];
    ptx_write(ptx, PTX_U32, meet(ptx, collective, word(ptx, 1), NULL));
}

static void active_mask(Ptx *ptx) {
    LLVMValueRef zero = ptx_number(ptx, 32, 0);
    LLVMValueRef lanes =
        PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U64), "__warpstep_collective_active",
                 ptx_number(ptx, 32, WARPSTEP_ACTIVE_MASK), ptx_number(ptx, 64, 0), zero, zero);
    ptx_write(ptx, PTX_U32, own_half(ptx, lanes));
}

static bool is_zero(LLVMValueRef value) { return LLVMIsAConstantInt(value) && LLVMIsNull(value); }

// The barrier's number is operand `first`, and a count of threads may follow it.
static LLVMValueRef named_barrier(Ptx *ptx, WarpstepBarrier kind, unsigned first, bool has_count,
                                  LLVMValueRef predicate) {
    return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_named_barrier",
                    ptx_number(ptx, 32, kind), word(ptx, first),
                    has_count ? word(ptx, first + 1) : ptx_number(ptx, 32, 0), predicate);
}

// Unlike __syncthreads(), PTX's barriers let warps meet from different lines.
static void barrier(Ptx *ptx) {
    unsigned operands = ptx->statement.operand_count;
    if (ptx_take(ptx, "warp")) {
        ptx_require(ptx, operands == 1);
        if (operands) meet(ptx, WARPSTEP_SYNC_WARP, ptx_number(ptx, 64, 0), NULL);
        return;
    }
    ptx_take(ptx, "aligned");
    if (ptx_take(ptx, "cluster")) {
        ptx_take_one_of(ptx, "release acquire relaxed");
        PTX_CALL_VOID(ptx, "__warpstep_cluster_barrier",
                      ptx_number(ptx, 32, ptx_choose(ptx, "arrive wait")));
        return;
    }
    ptx_take(ptx, "cta");
    WarpstepBarrier kind = ptx_choose(ptx, "arrive sync");
    ptx_require(ptx, operands == 2 || (operands == 1 && kind == WARPSTEP_BARRIER_WAIT));
    if (operands == 1 && is_zero(word(ptx, 0)))
        PTX_CALL_VOID(ptx, "__warpstep_barrier_on_any_line", NULL);
    else
        named_barrier(ptx, kind, 0, operands == 2, ptx_number(ptx, 32, 0));
}

static void counting_barrier(Ptx *ptx) {
    ptx_take(ptx, "cta");
    ptx_take(ptx, "aligned");
    ptx_choose(ptx, "red");
    enum { COUNT, ANY, ALL } mode = ptx_choose(ptx, "popc or and");
    bool has_count = ptx->statement.operand_count == 4;
    LLVMValueRef predicate = ptx_read(ptx, 2 + has_count, PTX_PREDICATE);
    if (mode == ALL) predicate = LLVMBuildNot(ptx->builder, predicate, "");
    predicate = ptx_to_bits(ptx, predicate, 32, false);
    LLVMValueRef count =
        !has_count && is_zero(word(ptx, 1))
            ? PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_barrier_count", predicate)
            : named_barrier(ptx, WARPSTEP_BARRIER_WAIT, 1, has_count, predicate);
    if (mode != COUNT)
        count = ptx_compare_number(ptx, mode == ALL ? LLVMIntEQ : LLVMIntNE, count, 0);
    ptx_write(ptx, ptx->type, count);
}

// The lowest lane of the mask is the one elected.
static void elect(Ptx *ptx) {
    LLVMValueRef lanes = own_half(ptx, meet(ptx, WARPSTEP_BALLOT, ptx_number(ptx, 32, 1), NULL));
    LLVMValueRef leader =
        ptx_apply_number(ptx, LLVMSub, PTX_CALL(ptx, LLVMTypeOf(lanes), "__ffs", lanes), 1);
    ptx_write_pair(ptx, PTX_U32, leader,
                   LLVMBuildICmp(ptx->builder, LLVMIntEQ, leader, lane_in_half(ptx), ""));
}

// Both are about overlapping a kernel with the one before it in its stream, which never happens
// here.
static void control_dependence(Ptx *ptx) { ptx_choose(ptx, "wait launch_dependents"); }

static void end_with(Ptx *ptx, const char *builtin) {
    PTX_CALL_VOID(ptx, builtin, NULL);
    LLVMBuildUnreachable(ptx->builder);
    LLVMPositionBuilderAtEnd(ptx->builder,
                             LLVMAppendBasicBlockInContext(ptx->context, ptx->function, ""));
}

static void exit_thread(Ptx *ptx) { end_with(ptx, "__warpstep_exit"); }
static void trap(Ptx *ptx) { end_with(ptx, "__warpstep_trap"); }

// A GPU may sleep for no time at all.
static void sleep_briefly(Ptx *ptx) { word(ptx, 0); }

const PtxInstruction PTX_THREADS[] = {
    {"shfl", "b", 5, shuffle, 0},
    {"vote", "bp", 3, vote, 0},
    {"match", "b", 3, match, 0},
    {"redux", "bus", 3, reduce, 0},
    {"activemask", "b", 1, active_mask, 0},
    {"bar", "", 0, barrier, 0},
    {"barrier", "", 0, barrier, 0},
    {"bar", "up", 0, counting_barrier, 0},
    {"barrier", "up", 0, counting_barrier, 0},
    {"elect", "", 2, elect, 0},
    {"griddepcontrol", "", 0, control_dependence, 0},
    {"exit", "", 0, exit_thread, 0},
    {"trap", "", 0, trap, 0},
    {"brkpt", "", 0, trap, 0},
    {"nanosleep", "u", 1, sleep_briefly, 0},
    {0},
};
