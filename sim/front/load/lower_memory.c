// Addresses, loads, stores, atomics and copies.
#include "sim/front/load/lowering.h"

#include "sim/vm/machine.h"

// The machine's quick address arithmetic is exact below this.
enum { MAX_FOLDED = 1 << 24, WIDEST_REQUEST = 16 };

// pointer + index * scale + offset. An access does all of this in one instruction.
typedef struct {
    Row pointer, index;
    uint64_t scale; // 0 if there is no index
    int64_t offset;
    bool is_unsigned;
    bool is_static; // it points into a declared array, which is small
} Address;

static Row add_index(Lowering *lowering, Address address) {
    if (!address.scale) return address.pointer;
    return compute(lowering, address.is_unsigned ? OP_OFFSET_U : OP_OFFSET_S, address.pointer,
                   address.index, constant_row(lowering, (uint32_t)address.scale));
}

static Row add_offset(Lowering *lowering, Row pointer, int64_t offset) {
    if (!offset) return pointer;
    return compute(lowering, OP_ADD_64, pointer, constant_rows(lowering, (uint64_t)offset, 2), 0);
}

static void apply_index(Lowering *lowering, Address *address, LLVMValueRef index, uint64_t scale) {
    if (LLVMIsAConstantInt(index) || !scale) {
        if (scale)
            address->offset = (int64_t)(address->offset + LLVMConstIntGetSExtValue(index) * scale);
        return;
    }
    bool is_unsigned = opcode_of(index) == LLVMZExt;
    LLVMValueRef narrow =
        is_unsigned || opcode_of(index) == LLVMSExt ? LLVMGetOperand(index, 0) : index;
    if (width_of(lowering, narrow) > 32 || scale >= MAX_FOLDED) {
        Row bytes = compute(lowering, OP_MULTIPLY_64, extend(lowering, index, 2, true),
                            constant_rows(lowering, scale, 2), 0);
        address->pointer = compute(lowering, OP_ADD_64, address->pointer, bytes, 0);
        return;
    }
    Row row = extend(lowering, narrow, 1, !is_unsigned);
    if (address->scale && address->is_static && address->scale % scale == 0) {
        // tile[y][x] is tile[0][y * width + x]. In 32 bits, as a GPU computes it.
        row = compute(lowering, OP_MULTIPLY_ADD, address->index,
                      constant_row(lowering, address->scale / scale), row);
        is_unsigned = false;
    } else {
        address->pointer = add_index(lowering, *address);
    }
    address->index = row;
    address->scale = scale;
    address->is_unsigned = is_unsigned;
}

static Address find_address(Lowering *lowering, LLVMValueRef pointer) {
    while (LLVMIsAAddrSpaceCastInst(pointer)) pointer = LLVMGetOperand(pointer, 0);
    if (!LLVMIsAGetElementPtrInst(pointer))
        return (Address){.pointer = value_rows(lowering, pointer),
                         .is_static = LLVMIsAConstant(pointer) || LLVMIsAAllocaInst(pointer)};
    Address address = find_address(lowering, LLVMGetOperand(pointer, 0));
    LLVMTargetDataRef layout = lowering->loader->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        bool is_field = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
        unsigned field = is_field ? (unsigned)constant_operand(pointer, i) : 0;
        if (is_field) address.offset += (int64_t)member_offset(layout, type, field);
        if (i > 1) type = member_type(type, field);
        if (!is_field)
            apply_index(lowering, &address, LLVMGetOperand(pointer, i),
                        LLVMABISizeOfType(layout, type));
    }
    return address;
}

static Instruction access_at(Lowering *lowering, Opcode opcode, Address address) {
    if (address.offset <= -MAX_FOLDED || address.offset >= MAX_FOLDED) {
        address.pointer = add_offset(lowering, address.pointer, address.offset);
        address.offset = 0;
    }
    unsigned flags = address.scale ? HAS_INDEX | (address.is_unsigned ? UNSIGNED_INDEX : 0) : 0;
    UnitKind kind = lowering->rows[address.pointer].kind;
    if (kind == UNIT_CONSTANT || kind == UNIT_ARGUMENT) flags |= FIXED_OPERAND;
    return (Instruction){.opcode = opcode,
                         .flags = flags,
                         .a = address.pointer,
                         .b = address.index,
                         .scale = (uint32_t)address.scale,
                         .immediate = address.offset};
}

// The machine has no access of 3, 5, 6 or 7 bytes, which is what a run of bit-fields may need.
static void emit_by_bytes(Lowering *lowering, Instruction access, Row value) {
    unsigned size = access.size;
    access.size = access.alignment = 1;
    Row word = 0;
    for (unsigned i = 0; i < size; i++, access.immediate++) {
        Row shift = constant_row(lowering, 8 * (i % 4));
        if (access.opcode != OP_LOAD) {
            access.c = compute(lowering, OP_SHIFT_RIGHT_U, value + i / 4, shift, 0);
            emit(lowering, access);
            continue;
        }
        access.result = new_rows(lowering, UNIT_TEMPORARY, 1);
        emit(lowering, access);
        Row byte = compute(lowering, OP_SHIFT_LEFT, access.result, shift, 0);
        word = i % 4 ? compute(lowering, OP_OR, word, byte, 0) : byte;
        if (i % 4 == 3 || i + 1 == size) emit_moves(lowering, value + i / 4, word, 1);
    }
}

// One access for each field of the type. Returns the row after the value's.
static Row emit_accesses(Lowering *lowering, Instruction access, LLVMTypeRef type, Row value) {
    LLVMTargetDataRef layout = lowering->loader->layout;
    if (is_wide_integer(type))
        type = LLVMArrayType2(LLVMInt64TypeInContext(lowering->loader->context), 2);
    for (unsigned i = 0; is_aggregate(type) && i < member_count(type) && !lowering->loader->error;
         i++) {
        Instruction part = access;
        uint64_t offset = member_offset(layout, type, i), alignments = offset | access.alignment;
        part.immediate += (int64_t)offset;
        part.alignment = (uint8_t)(alignments & -alignments);
        value = emit_accesses(lowering, part, member_type(type, i), value);
    }
    if (is_aggregate(type)) return value;
    access.size = (uint16_t)LLVMStoreSizeOfType(layout, type);
    *(access.opcode == OP_LOAD ? &access.result : &access.c) = value;
    if (__builtin_popcount(access.size) == 1)
        emit(lowering, access);
    else
        emit_by_bytes(lowering, access, value);
    return value + rows_of_type(lowering, type);
}

// Whether this is known to be a relaxed atomic, which orders nothing by itself.
static bool is_relaxed(const Lowering *lowering, Row ordering) {
    WarpstepOrder order = WARPSTEP_ORDER_OF(lowering->rows[ordering].value);
    return lowering->rows[ordering].kind == UNIT_CONSTANT &&
           (order == WARPSTEP_RELAXED || order == WARPSTEP_CLASSIC);
}

typedef struct {
    WarpstepAtomic operation;
    unsigned size;
    LLVMValueRef pointer;
    Row value, expected, ordering;
} Atomic;

static Row emit_atomic(Lowering *lowering, LLVMValueRef instruction, Atomic atomic) {
    if (atomic.size > 8 || __builtin_popcount(atomic.size) != 1)
        refuse_construct(lowering->loader, lowering->site, "an atomic of %u bytes", atomic.size);
    Instruction access = access_at(lowering, OP_ATOMIC, find_address(lowering, atomic.pointer));
    // Most loops round a compare-exchange retry rather than wait, and are quicker to check
    // unmarked.
    if (atomic.operation != WARPSTEP_ATOMIC_COMPARE_EXCHANGE)
        access.flags |= polling_flag(lowering, instruction);
    access.variant = atomic.operation;
    access.size = access.alignment = (uint8_t)atomic.size;
    access.c = atomic.value;
    access.d = atomic.expected;
    access.ordering = atomic.ordering;
    access.result = new_rows(lowering, UNIT_TEMPORARY, atomic.size > 4 ? 2 : 1);
    lowering->kernel->orders_memory |= !is_relaxed(lowering, atomic.ordering);
    return emit(lowering, access)->result;
}

void emit_fence(Lowering *lowering, Row ordering) {
    lowering->kernel->orders_memory = true;
    note_fence(lowering->loader, lowering->location);
    emit(lowering, (Instruction){.opcode = OP_FENCE, .ordering = ordering});
}

// LLVM's own atomics, from the __atomic built-ins, are for the whole system.
static Row ordering_row(Lowering *lowering, LLVMAtomicOrdering ordering) {
    static const WarpstepOrder ORDERS[] = {
        [LLVMAtomicOrderingAcquire] = WARPSTEP_ACQUIRE,
        [LLVMAtomicOrderingRelease] = WARPSTEP_RELEASE,
        [LLVMAtomicOrderingAcquireRelease] = WARPSTEP_ACQUIRE_RELEASE,
        [LLVMAtomicOrderingSequentiallyConsistent] = WARPSTEP_SEQUENTIAL};
    return constant_row(lowering, WARPSTEP_ORDERING(ORDERS[ordering], WARPSTEP_SCOPE_SYSTEM));
}

static Row lower_atomic(Lowering *lowering, LLVMValueRef instruction, WarpstepAtomic operation,
                        LLVMValueRef pointer, LLVMValueRef value) {
    bool compares = operation == WARPSTEP_ATOMIC_COMPARE_EXCHANGE;
    Atomic atomic = {
        .operation = operation, .size = width_of(lowering, value) / 8, .pointer = pointer};
    atomic.value =
        value == instruction ? constant_rows(lowering, 0, 2) : value_rows(lowering, value);
    atomic.expected = compares ? operand_rows(lowering, instruction, 1) : 0;
    atomic.ordering = ordering_row(lowering, compares ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                                      : LLVMGetOrdering(instruction));
    return emit_atomic(lowering, instruction, atomic);
}

static bool lower_update(Lowering *lowering, LLVMValueRef instruction) {
    static const WarpstepAtomic OPERATIONS[] = {
        [LLVMAtomicRMWBinOpXchg] = WARPSTEP_ATOMIC_EXCHANGE,
        [LLVMAtomicRMWBinOpAdd] = WARPSTEP_ATOMIC_ADD,
        [LLVMAtomicRMWBinOpSub] = WARPSTEP_ATOMIC_SUBTRACT,
        [LLVMAtomicRMWBinOpAnd] = WARPSTEP_ATOMIC_AND,
        [LLVMAtomicRMWBinOpOr] = WARPSTEP_ATOMIC_OR,
        [LLVMAtomicRMWBinOpXor] = WARPSTEP_ATOMIC_XOR,
        [LLVMAtomicRMWBinOpMax] = WARPSTEP_ATOMIC_MAX_SIGNED,
        [LLVMAtomicRMWBinOpMin] = WARPSTEP_ATOMIC_MIN_SIGNED,
        [LLVMAtomicRMWBinOpUMax] = WARPSTEP_ATOMIC_MAX_UNSIGNED,
        [LLVMAtomicRMWBinOpUMin] = WARPSTEP_ATOMIC_MIN_UNSIGNED,
        [LLVMAtomicRMWBinOpFAdd] = WARPSTEP_ATOMIC_ADD_FLOAT,
        [LLVMAtomicRMWBinOpFMax] = WARPSTEP_ATOMIC_MAX_FLOAT,
        [LLVMAtomicRMWBinOpFMin] = WARPSTEP_ATOMIC_MIN_FLOAT};
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    if (operation >= COUNT_OF(OPERATIONS) || OPERATIONS[operation] == WARPSTEP_ATOMIC_LOAD)
        return false;
    bind_result(lowering, instruction,
                lower_atomic(lowering, instruction, OPERATIONS[operation],
                             LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)));
    return true;
}

// Its result is a struct: the old value, and whether that was the expected one.
static void lower_compare_exchange(Lowering *lowering, LLVMValueRef instruction) {
    LLVMValueRef value = LLVMGetOperand(instruction, 2);
    unsigned rows = rows_of_type(lowering, LLVMTypeOf(value));
    Row old = lower_atomic(lowering, instruction, WARPSTEP_ATOMIC_COMPARE_EXCHANGE,
                           LLVMGetOperand(instruction, 0), value);
    Row matched = compute(lowering, rows > 1 ? OP_EQUAL_64 : OP_EQUAL, old,
                          operand_rows(lowering, instruction, 1), 0);
    Row result = new_rows(lowering, UNIT_TEMPORARY, rows + 1);
    emit_moves(lowering, result, old, rows);
    emit_moves(lowering, result + rows, matched, 1);
    bind_result(lowering, instruction, result);
}

static void lower_access(Lowering *lowering, LLVMValueRef instruction) {
    bool is_load = LLVMIsALoadInst(instruction);
    LLVMValueRef pointer = LLVMGetOperand(instruction, is_load ? 0 : 1);
    LLVMValueRef value = is_load ? instruction : LLVMGetOperand(instruction, 0);
    Row rows;
    if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
        rows = lower_atomic(lowering, instruction,
                            is_load ? WARPSTEP_ATOMIC_LOAD : WARPSTEP_ATOMIC_STORE, pointer, value);
    } else {
        Instruction access =
            access_at(lowering, is_load ? OP_LOAD : OP_STORE, find_address(lowering, pointer));
        access.alignment = (uint8_t)SMALLER(LLVMGetAlignment(instruction), WIDEST_REQUEST);
        if (LLVMGetVolatile(instruction)) access.flags |= IS_VOLATILE;
        access.flags |= polling_flag(lowering, instruction);
        rows = is_load
                   ? new_rows(lowering, UNIT_TEMPORARY, rows_of_type(lowering, LLVMTypeOf(value)))
                   : value_rows(lowering, value);
        emit_accesses(lowering, access, LLVMTypeOf(value), rows);
    }
    if (is_load) bind_result(lowering, instruction, rows);
}

uint32_t local_object(Lowering *lowering, LLVMValueRef alloca) {
    const void *key = alloca;
    ptrdiff_t found = hmgeti(lowering->locals, key);
    if (found >= 0) return (uint32_t)lowering->locals[found].value;
    StaticObject object = {.symbol = "", .space = SPACE_LOCAL};
    object.size = LLVMABISizeOfType(lowering->loader->layout, LLVMGetAllocatedType(alloca));
    if (LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)))
        object.size *= constant_operand(alloca, 0);
    else
        refuse_construct(lowering->loader, lowering->site,
                         "a local array whose size is not a constant");
    object.offset = (uint32_t)round_up(lowering->local_bytes, SMALLER(LLVMGetAlignment(alloca), 8));
    // Too much is a finding when the kernel is launched, and not before.
    lowering->local_bytes = SMALLER(object.offset + object.size, MAX_OBJECT_BYTES);
    uint32_t index = add_static_object(lowering->loader, object);
    hmput(lowering->locals, key, index);
    return index;
}

static void lower_alloca(Lowering *lowering, LLVMValueRef alloca) {
    uint32_t object = local_object(lowering, alloca);
    if (lowering->is_kernel) {
        bind_result(lowering, alloca,
                    constant_rows(lowering, lowering->loader->module->objects[object].address, 2));
        return;
    }
    Row result = new_rows(lowering, UNIT_TEMPORARY, 2);
    emit(lowering,
         (Instruction){
             .opcode = OP_LOCAL_ADDRESS, .size = 2, .result = result, .immediate = object});
    bind_result(lowering, alloca, result);
}

bool lower_memory(Lowering *lowering, LLVMValueRef instruction) {
    switch (opcode_of(instruction)) {
    case LLVMAlloca: lower_alloca(lowering, instruction); return true;
    case LLVMLoad:
    case LLVMStore: lower_access(lowering, instruction); return true;
    case LLVMAtomicRMW: return lower_update(lowering, instruction);
    case LLVMAtomicCmpXchg: lower_compare_exchange(lowering, instruction); return true;
    case LLVMFence:
        emit_fence(lowering, ordering_row(lowering, LLVMGetOrdering(instruction)));
        return true;
    case LLVMGetElementPtr: { // tidy.c drops this if only accesses use it
        Address address = find_address(lowering, instruction);
        bind_result(lowering, instruction,
                    add_offset(lowering, add_index(lowering, address), address.offset));
        return true;
    }
    default: return false;
    }
}

static uint8_t stated_alignment(LLVMValueRef call, unsigned argument) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, argument + 1, kind);
    return attribute ? (uint8_t)SMALLER(LLVMGetEnumAttributeValue(attribute), WIDEST_REQUEST) : 1;
}

// Assigning a small struct is a few loads and stores, here as on a GPU.
static bool lower_small_copy(Lowering *lowering, LLVMValueRef call) {
    enum { WORD = 4, MOST_WORDS = 16 };
    uint64_t size = LLVMIsAConstantInt(LLVMGetOperand(call, 2)) ? constant_operand(call, 2) : 1;
    if (!size || size > MOST_WORDS * WORD ||
        (size | stated_alignment(call, 0) | stated_alignment(call, 1)) % WORD)
        return false;
    LLVMTypeRef words =
        LLVMArrayType2(LLVMInt32TypeInContext(lowering->loader->context), size / WORD);
    Row value = new_rows(lowering, UNIT_TEMPORARY, size / WORD);
    for (unsigned side = 2; side--;) {
        Address address = find_address(lowering, LLVMGetOperand(call, side));
        Instruction access = access_at(lowering, side ? OP_LOAD : OP_STORE, address);
        access.alignment = stated_alignment(call, side);
        emit_accesses(lowering, access, words, value);
    }
    return true;
}

static void lower_copy_or_fill(Lowering *lowering, LLVMValueRef call, Opcode opcode) {
    if (opcode != OP_COPY || !lower_small_copy(lowering, call))
        emit(lowering, (Instruction){.opcode = opcode,
                                     .alignment = stated_alignment(call, 0),
                                     .variant = stated_alignment(call, 1),
                                     .a = operand_rows(lowering, call, 0),
                                     .b = operand_rows(lowering, call, 1),
                                     .c = operand_rows(lowering, call, 2)});
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind)
        bind_result(lowering, call, operand_rows(lowering, call, 0));
}

static void lower_atomic_call(Lowering *lowering, LLVMValueRef call) {
    Atomic atomic = {.operation = constant_argument(lowering, call, 0),
                     .size = constant_argument(lowering, call, 1),
                     .pointer = LLVMGetOperand(call, 2),
                     .ordering = operand_rows(lowering, call, 5)};
    Row *values[] = {&atomic.value, &atomic.expected};
    for (unsigned i = 0; i < COUNT_OF(values); i++) {
        LLVMValueRef value = LLVMGetOperand(call, 3 + i);
        bool is_widened = opcode_of(value) == LLVMZExt && atomic.size <= 4;
        *values[i] = value_rows(lowering, is_widened ? LLVMGetOperand(value, 0) : value);
    }
    Row old = emit_atomic(lowering, call, atomic);
    bind_result(lowering, call, atomic.size > 4 ? old : compute(lowering, OP_WIDEN_U, old, 0, 0));
}

bool lower_memory_call(Lowering *lowering, LLVMValueRef call, const char *name) {
    const char *plain = starts_with(name, "llvm.") ? name + strlen("llvm.") : name;
    if (starts_with(plain, "memcpy") || starts_with(plain, "memmove"))
        lower_copy_or_fill(lowering, call, OP_COPY);
    else if (starts_with(plain, "memset"))
        lower_copy_or_fill(lowering, call, OP_FILL);
    else if (!strcmp(name, "__warpstep_atomic"))
        lower_atomic_call(lowering, call);
    else
        return false;
    return true;
}

static bool continues(const Instruction *first, const Instruction *next) {
    return next->opcode == first->opcode && next->site == first->site && next->a == first->a &&
           next->b == first->b && next->scale == first->scale &&
           next->immediate > first->immediate &&
           next->immediate < first->immediate + first->alignment;
}

// A float4 arrives as four loads, of which the first promises the alignment of the whole. A GPU
// makes one request of them; but it would fetch one field alone with no such demand.
void mark_wide_accesses(Lowering *lowering) {
    enum { MOST_PARTS = 4 * WIDEST_REQUEST };
    // The estimate merges accesses itself, by what the optimiser has proved of their alignment.
    if (lowering->loader->optimises) return;
    size_t count = arrlenu(lowering->drafts);
    for (size_t i = 0; i < count; i++) {
        Instruction *first = &lowering->drafts[i].instruction;
        if ((first->opcode != OP_LOAD && first->opcode != OP_STORE) ||
            first->alignment <= first->size)
            continue;
        bool is_wide = false;
        for (size_t j = i + 1; j < SMALLER(count, i + MOST_PARTS); j++) {
            Instruction *next = &lowering->drafts[j].instruction;
            if (!continues(first, next)) continue;
            next->flags |= CONTINUES_REQUEST;
            next->alignment = (uint8_t)SMALLER(next->alignment, next->size);
            is_wide = true;
        }
        if (!is_wide) first->alignment = (uint8_t)first->size;
    }
}
