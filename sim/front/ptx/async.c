// PTX's asynchronous copies, and the mbarriers that wait for them.
#include "sim/front/ptx/translation.h"

#include "sim/include/warpstep/operations.h"

enum { BULK_ALIGNMENT = 16, PENDING_BITS = 20 };

static LLVMValueRef call_mbarrier(Ptx *ptx, WarpstepMbarrier operation, LLVMValueRef barrier,
                                  LLVMValueRef value) {
    return PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U64), "__warpstep_mbarrier",
                    ptx_number(ptx, 32, operation), barrier, ptx_to_bits(ptx, value, 64, false));
}

static LLVMValueRef count_at(Ptx *ptx, unsigned index) {
    return index < ptx->statement.operand_count ? ptx_read(ptx, index, PTX_U32)
                                                : ptx_number(ptx, 32, 1);
}

static void arrive(Ptx *ptx, WarpstepMbarrier operation) {
    LLVMValueRef barrier = ptx_read_address(ptx, 1, ptx_take_space(ptx), 0);
    LLVMValueRef count = count_at(ptx, 2);
    ptx_take(ptx, "noComplete");
    if (ptx_take(ptx, "expect_tx")) {
        call_mbarrier(ptx, WARPSTEP_MBARRIER_EXPECT_BYTES, barrier, count);
        count = ptx_number(ptx, 32, 1);
    }
    ptx_write(ptx, PTX_U64, call_mbarrier(ptx, operation, barrier, count));
}

// try_wait may take a time limit, which is only a hint.
static void test(Ptx *ptx) {
    bool by_parity = ptx_take(ptx, "parity");
    LLVMValueRef barrier = ptx_read_address(ptx, 1, ptx_take_space(ptx), 0);
    LLVMValueRef is_over =
        call_mbarrier(ptx, by_parity ? WARPSTEP_MBARRIER_TEST_PARITY : WARPSTEP_MBARRIER_TEST,
                      barrier, ptx_read(ptx, 2, PTX_U64));
    ptx_write(ptx, PTX_PREDICATE, ptx_compare_number(ptx, LLVMIntNE, is_over, 0));
}

static void mbarrier(Ptx *ptx) {
    static const WarpstepMbarrier WITHOUT_RESULT[] = {
        WARPSTEP_MBARRIER_INIT, WARPSTEP_MBARRIER_INVALIDATE, WARPSTEP_MBARRIER_EXPECT_BYTES,
        WARPSTEP_MBARRIER_TIE_BYTES};
    ptx_take_one_of(ptx, "release acquire relaxed");
    ptx_take_one_of(ptx, "cta cluster");
    int drops = ptx_take_one_of(ptx, "arrive arrive_drop");
    if (drops >= 0) {
        arrive(ptx, drops ? WARPSTEP_MBARRIER_DROP : WARPSTEP_MBARRIER_ARRIVE);
    } else if (ptx_take_one_of(ptx, "test_wait try_wait") >= 0) {
        test(ptx);
    } else if (ptx_take(ptx, "pending_count")) {
        ptx_write(
            ptx, PTX_U32,
            ptx_apply_number(ptx, LLVMAnd, ptx_read(ptx, 1, PTX_U32), (1 << PENDING_BITS) - 1));
    } else {
        WarpstepMbarrier operation =
            WITHOUT_RESULT[ptx_choose(ptx, "init inval expect_tx complete_tx")];
        call_mbarrier(ptx, operation, ptx_read_address(ptx, 0, ptx_take_space(ptx), 0),
                      count_at(ptx, 1));
    }
}

// Bulk copies have groups of their own. Counting both kinds together can only wait for more.
static bool commit_or_wait(Ptx *ptx) {
    enum {
        NEITHER = -1,
        COMMIT,
        WAIT_FOR_ALL,
        WAIT
    } kind = ptx_take_one_of(ptx, "commit_group wait_all wait_group");
    if (kind == NEITHER) return false;
    ptx_take(ptx, "read");
    if (kind != WAIT) PTX_CALL_VOID(ptx, "__warpstep_commit_copies", NULL);
    if (kind != COMMIT)
        PTX_CALL_VOID(ptx, "__warpstep_await_copies",
                      kind == WAIT ? ptx_read(ptx, 0, PTX_U32) : ptx_number(ptx, 32, 0));
    return true;
}

static void start_copy(Ptx *ptx, LLVMValueRef alignment, bool to_shared, bool from_shared,
                       LLVMValueRef source_size) {
    PTX_CALL_VOID(ptx, "__warpstep_copy_async", alignment, ptx_read_address(ptx, 0, to_shared, 0),
                  ptx_read_address(ptx, 1, from_shared, 0), ptx_read(ptx, 2, PTX_U32), source_size);
}

static void copy_in_bulk(Ptx *ptx) {
    bool to_shared = !starts_with(ptx->modifiers, ".global.");
    bool from_shared = !to_shared || !strstr(ptx->modifiers, ".global.");
    ptx_take_space(ptx);
    ptx_take_space(ptx);
    ptx_choose(ptx, to_shared ? "mbarrier::complete_tx::bytes" : "bulk_group");
    LLVMValueRef size = ptx_read(ptx, 2, PTX_U32);
    start_copy(ptx, ptx_number(ptx, 32, BULK_ALIGNMENT), to_shared, from_shared, size);
    if (to_shared)
        call_mbarrier(ptx, WARPSTEP_MBARRIER_TIE_BYTES, ptx_read_address(ptx, 3, true, 0), size);
}

// A fourth operand says how many bytes come from the source, or as a predicate that none do. The
// rest are zeros.
static void copy_one(Ptx *ptx, unsigned operands) {
    ptx_choose(ptx, "ca cg");
    ptx_take_one_of(ptx, "L2::64B L2::128B L2::256B");
    ptx_require(ptx, ptx_take_space(ptx) && ptx_take(ptx, "global") && operands >= 3);
    LLVMValueRef size = ptx_read(ptx, 2, PTX_U32), source_size = size;
    if (operands > 3) {
        LLVMValueRef slot = ptx_find_register(ptx, ptx->statement.operands[3].terms[0].name);
        bool is_predicate =
            slot && LLVMIsAAllocaInst(slot) && LLVMGetIntTypeWidth(LLVMGetAllocatedType(slot)) == 1;
        source_size = is_predicate ? ptx_select(ptx, ptx_read(ptx, 3, PTX_PREDICATE),
                                                ptx_number(ptx, 32, 0), size)
                                   : ptx_read(ptx, 3, PTX_U32);
    }
    start_copy(ptx, size, true, false, source_size);
}

static void copy(Ptx *ptx) {
    ptx_choose(ptx, "async");
    bool is_bulk = ptx_take(ptx, "bulk");
    unsigned operands = ptx->statement.operand_count - ptx_take(ptx, "L2::cache_hint");
    if (commit_or_wait(ptx)) return;
    if (ptx_take(ptx, "mbarrier.arrive")) {
        WarpstepMbarrier tie =
            ptx_take(ptx, "noinc") ? WARPSTEP_MBARRIER_TIE_ARRIVAL : WARPSTEP_MBARRIER_TIE;
        call_mbarrier(ptx, tie, ptx_read_address(ptx, 0, ptx_take_space(ptx), 0), count_at(ptx, 1));
    } else if (is_bulk && ptx_take(ptx, "prefetch")) {
        ptx_choose(ptx, "L2.global");
    } else if (is_bulk) {
        copy_in_bulk(ptx);
    } else {
        copy_one(ptx, operands);
    }
}

const PtxInstruction PTX_ASYNC[] = {
    {"cp", "*", 0, copy, 0},
    {"mbarrier", "b", 0, mbarrier, 0},
    {0},
};
