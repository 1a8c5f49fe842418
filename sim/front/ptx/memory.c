// PTX's loads, stores, atomics and fences.
#include "sim/front/ptx/translation.h"

#include "sim/bytecode.h"
#include "sim/include/warpstep/operations.h"

// Programs keep an address in the shared space in 32 bits. So it is not a pointer (a slot, then a
// 32-bit offset) but the number of a static object, then an offset of OFFSET_BITS. In another block
// of the cluster, the top bit is set, and that block's rank takes the next four from the object.
enum { OFFSET_BITS = 18, RANK_BIT = 27, REMOTE_OBJECTS = 1 << (RANK_BIT - OFFSET_BITS) };
#define REMOTE 0x80000000U

static LLVMValueRef field(Ptx *ptx, LLVMValueRef value, unsigned first, uint64_t mask) {
    return ptx_apply_number(ptx, LLVMAnd, ptx_apply_number(ptx, LLVMLShr, value, first), mask);
}

static LLVMValueRef add_field(Ptx *ptx, LLVMValueRef value, LLVMValueRef added, unsigned first) {
    return ptx_apply(ptx, LLVMAdd, value, ptx_apply_number(ptx, LLVMShl, added, first));
}

LLVMValueRef ptx_pack_shared(Ptx *ptx, LLVMValueRef pointer) {
    LLVMValueRef slot = ptx_apply_number(ptx, LLVMLShr, pointer, 32);
    LLVMValueRef object = ptx_apply_number(
        ptx, LLVMUDiv, ptx_apply_number(ptx, LLVMSub, slot, FIRST_STATIC_SLOT), SLOT_SPACING);
    LLVMValueRef rank =
        ptx_apply_number(ptx, LLVMSub, field(ptx, pointer, WARPSTEP_RANK_SHIFT, 0xfff), 1);
    LLVMValueRef remote =
        add_field(ptx, field(ptx, pointer, 0, (1 << OFFSET_BITS) - 1), rank, RANK_BIT);
    // An object whose number does not fit gets an address that is out of every array's bounds.
    remote = ptx_select(
        ptx, ptx_compare_number(ptx, LLVMIntULT, object, REMOTE_OBJECTS),
        ptx_apply_number(ptx, LLVMOr, add_field(ptx, remote, object, OFFSET_BITS), REMOTE),
        ptx_number(ptx, 64, UINT32_MAX));
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntULT, rank, 16), remote,
                      field(ptx, add_field(ptx, pointer, object, OFFSET_BITS), 0, UINT32_MAX));
}

// A whole pointer, which a GPU also accepts here, is left as it is.
LLVMValueRef ptx_unpack_shared(Ptx *ptx, LLVMValueRef packed) {
    LLVMValueRef object = ptx_apply_number(ptx, LLVMLShr, packed, OFFSET_BITS);
    LLVMValueRef offset = field(ptx, packed, 0, (1 << OFFSET_BITS) - 1);
    if (strstr(ptx->statement.opcode, "::cluster")) {
        LLVMValueRef is_remote = ptx_compare_number(ptx, LLVMIntUGE, packed, REMOTE);
        LLVMValueRef rank = ptx_apply_number(ptx, LLVMAdd, field(ptx, packed, RANK_BIT, 15), 1);
        object = ptx_select(ptx, is_remote, field(ptx, object, 0, REMOTE_OBJECTS - 1), object);
        offset =
            ptx_select(ptx, is_remote, add_field(ptx, offset, rank, WARPSTEP_RANK_SHIFT), offset);
    }
    LLVMValueRef slot = ptx_apply_number(
        ptx, LLVMAdd, ptx_apply_number(ptx, LLVMMul, object, SLOT_SPACING), FIRST_STATIC_SLOT);
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntUGT, packed, UINT32_MAX), packed,
                      add_field(ptx, offset, slot, 32));
}

bool ptx_take_space(Ptx *ptx) {
    int space = ptx_take_one_of(ptx, "shared shared::cta shared::cluster global const local");
    return space >= 0 && space < 3;
}

static void convert_address(Ptx *ptx) {
    bool from_pointer = ptx_take(ptx, "to");
    LLVMValueRef address = ptx_read(ptx, 1, PTX_U64);
    if (ptx_take_space(ptx))
        address = from_pointer ? ptx_pack_shared(ptx, address) : ptx_unpack_shared(ptx, address);
    ptx_write(ptx, ptx->type, address);
}

LLVMValueRef ptx_read_address(Ptx *ptx, unsigned index, bool is_shared, unsigned offset) {
    const PtxOperand *operand = &ptx->statement.operands[index];
    ptx_require(ptx, operand->is_address);
    LLVMValueRef address = ptx_read_term(ptx, &operand->terms[0], PTX_U64);
    if (is_shared) address = ptx_unpack_shared(ptx, address);
    LLVMValueRef step = ptx_number(ptx, 64, offset);
    if (operand->term_count > 1)
        step = ptx_apply(ptx, LLVMAdd, step, ptx_read_term(ptx, &operand->terms[1], PTX_U64));
    address = ptx_from_bits(ptx, address, LLVMPointerTypeInContext(ptx->context, 0));
    return LLVMBuildGEP2(ptx->builder, LLVMInt8TypeInContext(ptx->context), address, &step, 1, "");
}

static int take_ordering(Ptx *ptx, WarpstepOrder otherwise) {
    static const WarpstepScope scopes[] = {WARPSTEP_SCOPE_DEVICE, WARPSTEP_SCOPE_BLOCK,
                                           WARPSTEP_SCOPE_DEVICE, WARPSTEP_SCOPE_DEVICE,
                                           WARPSTEP_SCOPE_DEVICE, WARPSTEP_SCOPE_SYSTEM};
    // Listed as WarpstepOrder has them, where PTX has no "consume".
    int order = ptx_take_one_of(ptx, "relaxed - acquire release acq_rel sc");
    WarpstepScope scope = scopes[1 + ptx_take_one_of(ptx, "cta cluster gl gpu sys")];
    return WARPSTEP_ORDERING(order < 0 ? (int)otherwise : order, scope);
}

static LLVMValueRef call_atomic(Ptx *ptx, WarpstepAtomic operation, LLVMValueRef address,
                                LLVMValueRef value, LLVMValueRef expected, int ordering) {
    LLVMValueRef old = PTX_CALL(
        ptx, ptx_llvm_type(ptx, PTX_U64), "__warpstep_atomic", ptx_number(ptx, 32, operation),
        ptx_number(ptx, 32, ptx->type.width / 8), address, ptx_to_bits(ptx, value, 64, false),
        ptx_to_bits(ptx, expected, 64, false), ptx_number(ptx, 32, ordering));
    return ptx_from_bits(ptx, old, ptx_llvm_type(ptx, ptx->type));
}

static void take_cache_hints(Ptx *ptx) {
    while (ptx_take_one_of(
               ptx,
               "weak nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged "
               "L1::evict_first L1::evict_last L1::no_allocate L2::64B L2::128B L2::256B") >= 0)
        continue;
}

// The loader takes a pointer that has been through the constant address space as one for __ldg.
static LLVMValueRef mark_read_only(Ptx *ptx, LLVMValueRef pointer) {
    enum { CONSTANT_SPACE = 4 };
    LLVMTypeRef types[] = {LLVMPointerTypeInContext(ptx->context, CONSTANT_SPACE),
                           LLVMTypeOf(pointer)};
    // A byte there and a byte back keep LLVM from folding the two casts away.
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef step = ptx_number(ptx, 64, i ? UINT64_MAX : 1);
        pointer = LLVMBuildAddrSpaceCast(ptx->builder, pointer, types[i], "");
        pointer =
            LLVMBuildGEP2(ptx->builder, LLVMInt8TypeInContext(ptx->context), pointer, &step, 1, "");
    }
    return pointer;
}

static void load_or_store(Ptx *ptx) {
    int stores = ptx->variant;
    // An access that goes past the multiprocessor's own cache serves for polling, as a volatile
    // does.
    bool is_volatile = ptx_take_one_of(ptx, "volatile cg cv wt") >= 0;
    bool is_read_only = ptx_take(ptx, "nc"), is_shared = ptx_take_space(ptx);
    take_cache_hints(ptx);
    int ordering = take_ordering(ptx, WARPSTEP_CLASSIC);
    bool is_atomic = WARPSTEP_ORDER_OF(ordering) != WARPSTEP_CLASSIC;
    unsigned count = 1U << (1 + ptx_take_one_of(ptx, "v2 v4")), size = ptx->type.width / 8;
    const PtxOperand *values = &ptx->statement.operands[stores];
    ptx_require(ptx, values->term_count == count && !values->is_address);

    // The addresses come first, for a load may overwrite the register that holds them.
    LLVMValueRef addresses[PTX_MAX_TERMS];
    for (unsigned i = 0; i < count; i++) {
        addresses[i] = ptx_read_address(ptx, !stores, is_shared, i * size);
        if (is_read_only) addresses[i] = mark_read_only(ptx, addresses[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef zero = ptx_number(ptx, 64, 0);
        LLVMValueRef value = stores ? ptx_read_term(ptx, &values->terms[i], ptx->type) : zero;
        if (is_atomic) {
            value = call_atomic(ptx, stores ? WARPSTEP_ATOMIC_STORE : WARPSTEP_ATOMIC_LOAD,
                                addresses[i], value, zero, ordering);
        } else {
            value = stores ? LLVMBuildStore(ptx->builder, value, addresses[i])
                           : LLVMBuildLoad2(ptx->builder, ptx_llvm_type(ptx, ptx->type),
                                            addresses[i], "");
            LLVMSetVolatile(value, is_volatile);
            LLVMSetAlignment(value, i == 0 ? count * size : size);
        }
        if (!stores) ptx_write_term(ptx, &values->terms[i], ptx->type, value);
    }
}

static WarpstepAtomic take_operation(Ptx *ptx) {
    // For an unsigned, a signed and a floating-point type.
#define ATOMIC(name) {WARPSTEP_ATOMIC_##name, WARPSTEP_ATOMIC_##name, WARPSTEP_ATOMIC_##name}
    static const WarpstepAtomic operations[][3] = {
        {WARPSTEP_ATOMIC_ADD, WARPSTEP_ATOMIC_ADD, WARPSTEP_ATOMIC_ADD_FLOAT},
        {WARPSTEP_ATOMIC_MIN_UNSIGNED, WARPSTEP_ATOMIC_MIN_SIGNED, WARPSTEP_ATOMIC_MIN_FLOAT},
        {WARPSTEP_ATOMIC_MAX_UNSIGNED, WARPSTEP_ATOMIC_MAX_SIGNED, WARPSTEP_ATOMIC_MAX_FLOAT},
        ATOMIC(INCREMENT),
        ATOMIC(DECREMENT),
        ATOMIC(AND),
        ATOMIC(OR),
        ATOMIC(XOR),
        ATOMIC(EXCHANGE),
        ATOMIC(COMPARE_EXCHANGE),
    };
    int column = ptx->type.kind == 'f' ? 2 : ptx->type.kind == 's';
    return operations[ptx_choose(ptx, "add min max inc dec and or xor exch cas")][column];
}

// `red` is `atom` without a result.
static void atomic(Ptx *ptx) {
    int has_result = ptx->variant;
    WarpstepAtomic operation = take_operation(ptx);
    unsigned last = has_result + 1 + (operation == WARPSTEP_ATOMIC_COMPARE_EXCHANGE);
    ptx_require(ptx, ptx->statement.operand_count == last + 1);
    LLVMValueRef address = ptx_read_address(ptx, has_result, ptx_take_space(ptx), 0);
    LLVMValueRef value = ptx_read(ptx, last, ptx->type);
    LLVMValueRef expected = operation == WARPSTEP_ATOMIC_COMPARE_EXCHANGE
                                ? ptx_read(ptx, last - 1, ptx->type)
                                : ptx_number(ptx, 64, 0);
    LLVMValueRef old =
        call_atomic(ptx, operation, address, value, expected, take_ordering(ptx, WARPSTEP_CLASSIC));
    if (has_result) ptx_write(ptx, ptx->type, old);
}

static void fence(Ptx *ptx) {
    int order = ptx->variant;
    // The machine has one view of memory, so there is nothing to order between its proxies.
    if (ptx_take(ptx, "proxy")) {
        ptx_choose(ptx, "async alias");
        ptx_take_space(ptx);
        return;
    }
    ptx_take(ptx, "mbarrier_init");
    PTX_CALL_VOID(ptx, "__warpstep_fence", ptx_number(ptx, 32, take_ordering(ptx, order)));
}

static void prefetch(Ptx *ptx) {
    ptx_take_space(ptx);
    ptx_choose(ptx, "L1 L2 L2::evict_last L2::evict_normal");
}

static void test_space(Ptx *ptx) {
    static const WarpstepSpace SPACES[] = {WARPSTEP_GLOBAL, WARPSTEP_CONSTANT, WARPSTEP_LOCAL,
                                           WARPSTEP_SHARED, WARPSTEP_SHARED,   WARPSTEP_REMOTE};
    WarpstepSpace wanted =
        SPACES[ptx_choose(ptx, "global const local shared shared::cta shared::cluster")];
    LLVMValueRef pointer =
        ptx_from_bits(ptx, ptx_read(ptx, 1, PTX_U64), LLVMPointerTypeInContext(ptx->context, 0));
    LLVMValueRef space = PTX_CALL(ptx, ptx_llvm_type(ptx, PTX_U32), "__warpstep_space_of", pointer);
    ptx_write(ptx, PTX_PREDICATE,
              wanted == WARPSTEP_REMOTE
                  ? ptx_compare_number(ptx, LLVMIntUGE, space, WARPSTEP_SHARED)
                  : ptx_compare_number(ptx, LLVMIntEQ, space, wanted));
}

const PtxInstruction PTX_MEMORY[] = {
    {"cvta", "u", 2, convert_address, 0},
    {"ld", "busf", 2, load_or_store, false},
    {"ldu", "busf", 2, load_or_store, false},
    {"st", "busf", 2, load_or_store, true},
    {"atom", "busf", 0, atomic, true},
    {"red", "busf", 0, atomic, false},
    {"membar", "", 0, fence, WARPSTEP_SEQUENTIAL},
    {"fence", "", 0, fence, WARPSTEP_ACQUIRE_RELEASE},
    {"prefetch", "", 1, prefetch, 0},
    {"prefetchu", "", 1, prefetch, 0},
    {"isspacep", "", 2, test_space, 0},
    {0},
};
